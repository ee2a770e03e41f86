// Package controls takes control characters out of text from pages, since a terminal would obey them.
package controls

import (
	"fmt"
	"strings"
	"unicode"
)

// Replace puts U+FFFD in place of each C0 and C1 control character and each byte that is not UTF-8. Tabs stay, and
// every line break becomes a line feed.
func Replace(text string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case char == '\r':
			return '\n'
		case unicode.IsControl(char) && char != '\n' && char != '\t':
			return unicode.ReplacementChar
		}
		return char
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// EscapeJSON escapes DEL and the C1 controls, which JSON may hold as they are. The values stay the same.
func EscapeJSON(encoded string) string {
	var escaped strings.Builder
	for _, char := range encoded {
		if char > '~' && unicode.IsControl(char) {
			fmt.Fprintf(&escaped, `\u%04x`, char)
		} else {
			escaped.WriteRune(char)
		}
	}
	return escaped.String()
}
