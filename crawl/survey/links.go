// Package survey inspects a parsed page for a crawler: its links, whether it needs a browser, and whether it is a bot
// check instead of the content.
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
}

// Links yields the page's anchors, areas, frames, rel=next links and meta refresh, in order.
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
		if strings.EqualFold(dom.Attr(n, "http-equiv"), "refresh") {
			link.Ref = refreshTarget(dom.Attr(n, "content"))
		}
	}
	return link, link.Ref != ""
}

// HeaderLinks yields the targets of a Refresh header and of Link headers with rel=next.
func HeaderLinks(header map[string][]string) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for _, value := range header["Refresh"] {
			if !yield(Link{Ref: refreshTarget(value)}) {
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

// refreshTarget reads "5; url='/next'", in which all but the number and the URL is optional.
func refreshTarget(content string) string {
	target := strings.TrimLeft(strings.TrimLeft(strings.TrimSpace(content), "0123456789."), " \t;,")
	if name, value, found := strings.Cut(target, "="); found && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = strings.TrimSpace(value)
	}
	if target != "" && (target[0] == '\'' || target[0] == '"') {
		target, _, _ = strings.Cut(target[1:], target[:1])
	}
	return target
}
