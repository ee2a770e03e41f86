package catalog

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
)

// broughtLines gives the words that an input brought, less the lines that the rest of its receipt already says.
func broughtLines(receipt browse.Receipt) []string {
	if receipt.Text == "" {
		return nil
	}
	var lines []string
	value, _ := receipt.Value.(string)
	names := namesOfNew(*receipt.Outline)
	for line := range strings.SplitSeq(receipt.Text, "\n") {
		if !isMadeOf(line, names) && !strings.Contains(value, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"New text:"}, lines...)
}

// namesOfNew gives the names that a receipt lists as new, the longest first.
func namesOfNew(outline control.Outline) (names []string) {
	shown, _ := newItems(outline)
	for _, item := range shown {
		if item.Name != "" {
			names = append(names, item.Name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

// isMadeOf reports whether a line is a part of one of the names, or is only names with spaces or bars between them.
func isMadeOf(line string, names []string) bool {
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(" "+name+" ", " "+line+" ") }) {
		return true
	}
	for line != "" {
		at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(line, name) })
		if at < 0 {
			return false
		}
		line = strings.TrimLeft(line[len(names[at]):], " |")
	}
	return true
}
