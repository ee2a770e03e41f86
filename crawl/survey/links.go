// Package survey inspects a parsed page for a crawler: its links, where it forwards to, whether it needs a browser, what
// of it was not read, and whether it is a bot check instead of the content.
package survey

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Link is a reference as the page wrote it.
type Link struct {
	Ref string
	// Next marks rel=next.
	Next bool
	// Element is nil for a link from a header.
	Element *html.Node
	// Scripted marks a reference that a handler or a drop-down list leads to.
	Scripted bool
}

// Links yields the page's anchors, areas, frames, rel=next links and meta refresh, and the addresses that its handlers
// spell out, in order.
func Links(doc *dom.Document) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for n := doc.Root; n != nil; {
			if n.DataAtom == atom.Template && !dom.HasAttr(n, "shadowrootmode") {
				n = dom.After(n, doc.Root)
				continue
			}
			if link, ok := linkOf(n); ok && !yield(link) {
				return
			}
			if ref := scriptedRef(n); ref != "" && !yield(Link{Ref: ref, Element: n, Scripted: true}) {
				return
			}
			n = dom.Next(n, doc.Root)
		}
	}
}

func linkOf(n *html.Node) (link Link, ok bool) {
	link.Element = n
	switch n.DataAtom {
	case atom.A, atom.Area, atom.Link:
		link.Ref, ok = dom.LookupAttr(n, "href")
		link.Next = dom.HasToken(n, "rel", "next")
		return link, ok && (link.Next || n.DataAtom != atom.Link)
	case atom.Frame, atom.Iframe:
		link.Ref = dom.Attr(n, "src")
	case atom.Meta:
		if isRefresh(n) {
			_, link.Ref = parseRefresh(dom.Attr(n, "content"))
		}
	}
	return link, link.Ref != ""
}

// HeaderLinks yields the targets of a Refresh header and of Link headers with rel=next.
func HeaderLinks(header map[string][]string) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for _, value := range header["Refresh"] {
			if _, ref := parseRefresh(value); !yield(Link{Ref: ref}) {
				return
			}
		}
		for value := range strings.SplitSeq(strings.Join(header["Link"], ","), "<") {
			ref, params, _ := strings.Cut(value, ">")
			if strings.Contains(strings.ToLower(strings.ReplaceAll(params, `"`, "")), "rel=next") && !yield(Link{Ref: ref, Next: true}) {
				return
			}
		}
	}
}
