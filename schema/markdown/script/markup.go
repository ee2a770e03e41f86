package script

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// TextOf returns the text of a raised or lowered element, or "" if it holds more than text. short is false for
// small print, which is too long to be a script.
func TextOf(n *html.Node) (text string, short bool) {
	const longest, mostNodes = 80, 40 // bytes; nodes
	count := 0
	for c := n.FirstChild; c != nil; c = dom.Next(c, n) {
		if count++; count > mostNodes || c.DataAtom == atom.Img || c.DataAtom == atom.Math || c.DataAtom == atom.Br || dom.IsBlock(c) {
			return "", false
		}
	}
	return dom.ShortText(n, longest)
}

// IsNoteMarker reports whether a raised element's markup says that it refers to a note: by its names, or by a link to
// a place in a page that it holds or is all of.
func IsNoteMarker(n *html.Node) bool {
	isJump := func(c *html.Node) bool { return c.DataAtom == atom.A && strings.Contains(dom.Attr(c, "href"), "#") }
	return NamesNote(n) || isJump(n) || dom.FindFunc(n, isJump) != nil || n.PrevSibling == nil && n.Parent != nil && isJump(n.Parent)
}

// NamesNote reports whether an element's role or class is that of a note's marker.
func NamesNote(n *html.Node) bool {
	for _, a := range n.Attr {
		switch a.Key {
		case "data-footnote-ref":
			return true
		case "class", "role", "rel", "epub:type":
			if strings.Contains(a.Val, "note") && !strings.Contains(a.Val, "back") || strings.Contains(a.Val, "fnref") ||
				n.DataAtom != atom.A && (strings.Contains(a.Val, "reference") || strings.Contains(a.Val, "citation")) {
				return true
			}
		}
	}
	return false
}

// TextAfter returns the start of the text that follows n on its line.
func TextAfter(n *html.Node) string {
	const farthest = 8 // nodes
	for range farthest {
		for n.NextSibling == nil {
			if n = n.Parent; n == nil || dom.IsBlock(n) {
				return ""
			}
		}
		for n = n.NextSibling; n.Type != html.TextNode; n = n.FirstChild {
			if dom.IsBlock(n) || n.DataAtom == atom.Br || n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
				return ""
			}
			if n.FirstChild == nil {
				break
			}
		}
		if n.Type == html.TextNode {
			return n.Data
		}
	}
	return ""
}
