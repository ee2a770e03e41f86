package vocab

import (
	"strings"
	"unicode"
)

// Split returns a name's words in lower case, split at anything but a letter and where a capital follows a small
// letter. Unlike Key, it does not drop or respell any word.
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
