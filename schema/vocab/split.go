package vocab

import (
	"strings"
	"unicode"
)

// Split gives a name's words in lower case, parted at anything but a letter and
// where a capital follows a small letter. Unlike Key, it drops and respells none.
func Split(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
