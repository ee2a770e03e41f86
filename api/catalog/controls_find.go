package catalog

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/render/control"
)

// matchesFind reports whether each word of find occurs in the control's role, name, type, value, context or link path.
func matchesFind(c control.Control, find string) bool {
	if find == "" {
		return true
	}
	value, _ := c.Value.(string)
	return hasWords(strings.Join([]string{c.Role, c.Name, c.Type, value, c.Context, pathOf(c.Href)}, " "), find)
}

func hasWords(text, words string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(word string) bool { return !strings.Contains(text, word) })
}

func pathOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}
