package space

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxNameChars keeps a name fit for a line of a list.
const maxNameChars = 100

// Error is a refusal that an agent or the owner can act on.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

// ErrorCode is the code that a caller sees.
func (e *Error) ErrorCode() string { return e.Code }

func invalid(format string, args ...any) error {
	return &Error{"invalid_arguments", fmt.Sprintf(format, args...)}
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
