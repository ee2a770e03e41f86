package space

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Console is the space that keeps the owner's crawls when they choose none. Agents cannot enter it.
const Console = "console"

// maxNameChars keeps a name short enough for one line of a list.
const maxNameChars = 100

func invalid(format string, args ...any) error {
	return errcode.Errorf(errcode.InvalidArguments, format, args...)
}

// Normalize returns the one spelling of a space's name: lower case, with single
// spaces between its words. A name is text; nothing may use it as a path.
func Normalize(name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", invalid("name: a space's name must be valid UTF-8")
	}
	name = strings.Join(strings.Fields(norm.NFC.String(strings.ToLower(name))), " ")
	switch {
	case name == "":
		return "", invalid("name: give the space a name")
	case utf8.RuneCountInString(name) > maxNameChars:
		return "", invalid("name: a space's name may have at most %d characters", maxNameChars)
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", invalid("name: a space's name may not hold control characters")
	}
	return name, nil
}
