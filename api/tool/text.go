package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// DefaultMaxChars is how much text a read returns unless asked for more or less.
const DefaultMaxChars = 12_000

// maxWindowBytes keeps a window within the reply limit, although a reply holds
// it twice and escaping may lengthen it.
const maxWindowBytes = 1800 << 10

const fenceStart, fenceEnd = "<untrusted-page-data>\n", "\n</untrusted-page-data>"

var fenceTag = regexp.MustCompile(`(?i)<(\s*/?\s*untrusted)`)

// Untrusted wraps text in a tag that marks it as data from the web. That tag is escaped inside the text.
func Untrusted(text string) string { return fenceStart + escapeFence(text) + fenceEnd }

func escapeFence(text string) string { return fenceTag.ReplaceAllString(text, "&lt;$1") }

// Window returns up to maxChars characters of text from offset on, and the
// offset of the rest, which is nil at the end. A maxChars of 0 means DefaultMaxChars.
func Window(text string, offset, maxChars int) (part string, next *int) {
	if maxChars == 0 {
		maxChars = DefaultMaxChars
	}
	start, seen, size := len(text), 0, 0
	for at, char := range text {
		if seen == offset {
			start = at
		}
		if seen >= offset {
			if size += encodedSize(char); seen-offset == maxChars || size > maxWindowBytes {
				return text[start:at], &seen
			}
		}
		seen++
	}
	return text[start:], nil
}

// encodedSize is the most bytes that char takes inside a JSON string.
func encodedSize(char rune) int {
	switch {
	case char == '\n' || char == '"' || char == '\\':
		return 2
	case char < ' ' || char == '<' || char == '>' || char == '&' || char == '\u2028' || char == '\u2029':
		return 6
	}
	return utf8.RuneLen(char)
}

// EscapedSize is the most bytes that text takes inside a JSON string.
func EscapedSize(text []byte) (size int) {
	for _, char := range string(text) {
		size += encodedSize(char)
	}
	return size
}

// More tells a model how to get the rest of a Window; it is empty at the end.
func More(next *int) string {
	if next == nil {
		return ""
	}
	return fmt.Sprintf("\nThere is more: call again with offset %d.", *next)
}

// JSON writes value compactly, leaving <, > and & readable.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Counts returns an extra line that lists counts by name, or "" if there are none.
func Counts(heading string, counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return "\n" + heading + ": " + strings.Join(parts, ", ") + "."
}
