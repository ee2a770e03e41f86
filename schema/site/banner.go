package site

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
)

// NamesPage reports whether a varying heading is the page's own title, so that a fixed heading above it is a banner. It is
// if the title element has its words. Otherwise it must not be a link, or head one of several posts or cards.
func NamesPage(o *outline.Outline, heading *outline.Box, title string) bool {
	const maxLevels, several = 3, 3
	if IsInTitle(o, heading, title) {
		return true
	}
	if o.Runs[heading.From].Box.Within(maxLevels, atom.A) != nil {
		return false
	}
	for b, level := heading.Parent, 0; b != nil && b.Parent != nil && level < maxLevels; b, level = b.Parent, level+1 {
		alike := 0
		for sibling := range b.Parent.Children() {
			if stepOf(sibling.Node) == stepOf(b.Node) && hasTag(o, sibling, heading.Tag()) {
				alike++
			}
		}
		if alike >= several {
			return false
		}
	}
	return true
}

// IsInTitle reports whether the title element has a heading's words.
func IsInTitle(o *outline.Outline, heading *outline.Box, title string) bool {
	return strings.Contains(strings.ToLower(title), strings.ToLower(o.Title(heading)))
}

func hasTag(o *outline.Outline, b *outline.Box, tag atom.Atom) bool {
	for _, inner := range o.Boxes[b.Index:b.End] {
		if inner.Tag() == tag {
			return true
		}
	}
	return false
}
