// Package site holds what the pages of one site have in common: which of them share a template, what text that
// template fixes, and where it keeps each field. All of it is plain data that jobs store, so its hashes can never change.
package site

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// maxLayoutParts bounds a layout. Ordinary pages have fewer than 200.
	maxLayoutParts = 1000
	// Two pages share a template if they have this share of their parts in common, in percent.
	minLikeness = 45
)

// A Layout is the set of a page's parts, such as "a table of the class specs, in a section". It leaves out the markup of
// running text, which differs within a template, and menus, which all templates share.
type Layout Set

// LayoutOf returns the layout of a page. It is never empty.
func LayoutOf(doc *dom.Document) Layout {
	parts := appendParts(append(make([]Hash, 0, 128), seed), doc.Body(), seed)
	layout := setOf(parts)
	return Layout(slices.Clone(layout[:min(len(layout), maxLayoutParts)]))
}

// appendParts adds the parts below n, which lies in the part outer.
func appendParts(parts []Hash, n *html.Node, outer Hash) []Hash {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type != html.ElementNode {
			continue
		}
		class, inner := dom.Attr(child, "class"), outer
		switch child.DataAtom {
		case atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Script, atom.Style, atom.Svg, atom.Select, atom.Noscript, atom.A, atom.Code:
			continue
		case atom.H1, atom.Table, atom.Form, atom.Article, atom.Main:
			inner = stepOf(child)
		default:
			if isMenu(class) {
				continue
			}
			if class != "" && dom.IsBlock(child) {
				inner = stepOf(child)
			}
		}
		if part := outer.with(inner); inner != outer && !slices.Contains(parts[max(0, len(parts)-8):], part) {
			parts = append(parts, part)
		}
		if child.DataAtom != atom.P && child.DataAtom != atom.Pre {
			parts = appendParts(parts, child, inner)
		}
	}
	return parts
}

func isMenu(class string) bool {
	return strings.HasPrefix(class, "nav") || strings.HasPrefix(class, "menu") || strings.HasPrefix(class, "footer") || strings.HasPrefix(class, "sidebar")
}

// Resembles reports whether two pages seem to have one template.
func (l Layout) Resembles(other Layout) bool {
	shared := 0
	for i, j := 0, 0; i < len(l) && j < len(other); {
		switch {
		case l[i] < other[j]:
			i++
		case l[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return shared > 0 && 100*shared >= minLikeness*(len(l)+len(other)-shared)
}
