package scope

import (
	"encoding/hex"
	"errors"
	"html"
	"regexp"
	"strings"
	"sync"
)

// Mask stands in for a value that is withheld from an agent. An address that holds it is not the page's own.
const Mask = "[secret]"

// ErrMasked is the reason for refusing such an address.
var ErrMasked = errors.New("holds " + Mask + ", which stands for a masked value, so it is not a real address. " +
	"In the browser, click the link by its number, or use nav to go back or reload; for a job, start from an address with no mask")

// byteEscape matches a byte as a URL escapes it, any number of times, or as JSON does.
var byteEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:%(?:25)*|\\u00)[[:xdigit:]]{2}`) })

// formKey matches a name in a query such as user[secret], as forms send them.
var formKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[?&][^\s=?&#/\[\]]+(?:\[[^\s=&\[\]]*\])+=`) })

// HoldsMask reports whether text has the Mask in any letter case, plain or as a URL, JSON, HTML or Markdown escapes it.
// A form's key in a query does not count.
func HoldsMask(text string) bool {
	text = byteEscape().ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := hex.DecodeString(escape[len(escape)-2:]) // the pattern matched two hex digits
		return string(decoded)
	})
	// A URL's parser drops tabs and line breaks.
	text = strings.NewReplacer(`\`, "", "\t", "", "\r", "", "\n", "").Replace(html.UnescapeString(text))
	return strings.Contains(strings.ToLower(formKey().ReplaceAllLiteralString(text, " ")), Mask)
}
