package catalog

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/api/tool"
)

const (
	// hrefChars is the length at which a link's address is cut in the text. The data has all of it.
	hrefChars = 120
	// tellingLetters is the length from which a word that an address shares with a text is no accident.
	tellingLetters = 4
)

// shownAddress gives what a link's address adds to the page's own and to the link's name, which may be nothing.
func (w itemWriter) shownAddress(address, name string) string {
	short := w.relative(address)
	if slices.Contains([]string{"", "#", "#!"}, short) || repeatsName(short, name) {
		return ""
	}
	if cut, next := tool.Window(short, 0, hrefChars); next != nil {
		return cut + "…"
	}
	return short
}

// relative leaves out the start that an address shares with the page's: the origin, the path, or the query too.
func (w itemWriter) relative(address string) string {
	path, _, hasQuery := strings.Cut(w.document, "?")
	if rest, ok := strings.CutPrefix(address, w.document); ok && (rest == "" || rest[0] == '#' || hasQuery && rest[0] == '&') {
		return rest
	}
	if query, ok := strings.CutPrefix(address, path+"?"); ok {
		return "?" + query
	}
	if rest, ok := strings.CutPrefix(address, w.origin+"/"); ok {
		return "/" + rest
	}
	return address
}

// repeatsName reports whether an address has just the words of a link's name, as /opening-hours or ?id=opening_hours
// has for "Opening hours". A fragment never does, since its "#" says that the link stays on the page.
func repeatsName(address, name string) bool {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		return slices.Contains([]string{strings.TrimSuffix(address, "/"), strings.TrimSuffix(rest, "/")}, strings.TrimSuffix(name, "/"))
	}
	if address[0] == '?' {
		_, address, _ = strings.Cut(address, "=")
	} else if address[0] != '/' {
		return false
	}
	return name != "" && slices.Equal(addressWords(address), plainWords(name))
}

// addressTells reports whether an address has a word of a link's context that its name does not. It must end in that
// word or have most of the others too, since an earlier word may be in every row, as in /order/7 and /order/8.
func addressTells(address, name, context string) bool {
	has, named, all := addressWords(address), plainWords(name), plainWords(context)
	shared := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return !slices.Contains(has, word) })
	return slices.ContainsFunc(shared, func(word string) bool {
		isTelling := len(word) >= tellingLetters && strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains(named, word)
		return isTelling && (2*len(shared) > len(all) || word == has[len(has)-1])
	})
}

func addressWords(address string) []string {
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return plainWords(address)
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
