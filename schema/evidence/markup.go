package evidence

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// readMarkup returns the top-level things of the page's microdata and RDFa.
func readMarkup(root *html.Node) []*Thing {
	var things []*Thing
	var walk func(n *html.Node, owner *Thing)
	walk = func(n *html.Node, owner *Thing) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type != html.ElementNode {
				continue
			}
			names, thing := markupOf(child)
			if owner != nil {
				for name := range strings.FieldsSeq(names) {
					owner.props = append(owner.props, prop{name: localName(name), text: statedValue(child), node: child, thing: thing})
				}
			}
			if thing != nil && (owner == nil || names == "") {
				things = append(things, thing)
			}
			walk(child, cmp.Or(thing, owner))
		}
	}
	walk(root, nil)
	return things
}

// markupOf returns the property names that n carries and the thing that it opens, if any.
func markupOf(n *html.Node) (names string, thing *Thing) {
	for _, a := range n.Attr {
		switch a.Key {
		case "itemprop":
			names = a.Val
		case "property":
			if !strings.HasPrefix(a.Val, "og:") {
				names = cmp.Or(names, a.Val)
			}
		case "itemscope", "itemtype", "typeof":
			if thing == nil {
				thing = &Thing{syntax: "microdata", node: n}
			}
			if a.Key == "typeof" {
				thing.syntax = "rdfa"
			}
			if a.Key != "itemscope" {
				for name := range strings.FieldsSeq(a.Val) {
					thing.types = append(thing.types, localName(strings.TrimSuffix(name, "/")))
				}
			}
		}
	}
	return names, thing
}

// statedValue returns the value that an element states in an attribute, in place of its text.
func statedValue(n *html.Node) string {
	if content := dom.Attr(n, "content"); content != "" {
		return content
	}
	switch n.DataAtom {
	case atom.Time:
		return dom.Attr(n, "datetime")
	case atom.Data, atom.Meter, atom.Input:
		return dom.Attr(n, "value")
	case atom.Link:
		return dom.Attr(n, "href")
	case atom.Abbr:
		if title := dom.Attr(n, "title"); dom.HasAttr(n, "itemprop") {
			if d, ok := value.FindDate(title, value.Locale{}); ok && !d.Ambiguous && d.End-d.Start == len(title) {
				return title
			}
		}
	}
	return ""
}

// addressOf returns the URL of the link or image at or below n, or else its text.
func addressOf(n *html.Node, kind vocab.Kind) string {
	for at := n; at != nil; at = dom.Next(at, n) {
		if at.DataAtom == atom.A && kind != vocab.Image {
			return dom.Attr(at, "href")
		}
		if at.DataAtom == atom.Img && kind == vocab.Image {
			return dom.ImageRef(at)
		}
	}
	return cmp.Or(dom.Attr(n, "href"), dom.Attr(n, "src"), dom.Text(n))
}

// wholeItem returns the list item or row in which n is the only such property, since the
// quantity of an ingredient often stands outside the marked-up name. Otherwise it returns n.
func wholeItem(n *html.Node) *html.Node {
	for item, level := n.Parent, 0; item != nil && level < 3; item, level = item.Parent, level+1 {
		if (item.DataAtom == atom.Li || item.DataAtom == atom.Tr) &&
			dom.FindFunc(item, func(other *html.Node) bool {
				return other != n && dom.Attr(other, "itemprop") == dom.Attr(n, "itemprop")
			}) == nil {
			return item
		}
	}
	return n
}
