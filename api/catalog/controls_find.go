package catalog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/render/control"
)

// matchesFind reports whether each word of find occurs in the control's role, name, type, value, link path, hint or
// context. In the last two, and in a name that is only a number, a number or a symbol must stand by itself, so that
// "April 2" finds one day of April 2026.
func matchesFind(c control.Control, find string) bool {
	if find == "" {
		return true
	}
	value, _ := c.Value.(string)
	own, around := []string{c.Role, c.Type, value, pathOf(c.Href)}, []string{c.Hint, c.Context}
	if c.Context != "" && !strings.ContainsFunc(c.Name, isNotDigit) {
		around = append(around, c.Name)
	} else {
		own = append(own, c.Name)
	}
	ownText, aroundText := strings.ToLower(strings.Join(own, " ")), strings.ToLower(strings.Join(around, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(find)), func(word string) bool {
		return !strings.Contains(ownText, word) && !standsIn(aroundText, word)
	})
}

// standsIn reports whether text has a word, a whole number, or a symbol with a space on each side.
func standsIn(text, word string) bool {
	switch {
	case !strings.ContainsFunc(word, isNotDigit):
		return slices.Contains(strings.FieldsFunc(text, isNotDigit), word)
	case len(plainWords(word)) == 0:
		return slices.Contains(strings.Fields(text), word)
	}
	return strings.Contains(text, word)
}

func isNotDigit(r rune) bool { return !unicode.IsDigit(r) }

func hasWords(text, words string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(word string) bool { return !strings.Contains(text, word) })
}

func pathOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}
