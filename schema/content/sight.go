package content

import (
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
	"github.com/swarmtab/swarmtab/schema/markdown/tabs"
)

// A sight tells which elements of one page are to be read at all.
type sight struct {
	excluded func(*html.Node) bool
	tabs     tabs.Pairs
}

func newSight(doc *dom.Document, excluded func(*html.Node) bool) sight {
	return sight{excluded, tabs.Find(doc.Root)}
}

// unseen reports whether n is hidden from a reader. A closed tab or accordion does not count, since a click opens it.
func (s sight) unseen(n *html.Node) bool {
	return dom.Hidden(n) && (!dom.IsBlock(n) || !isPanel(n)) && s.tabs.TabOf[n] == nil
}

func (s sight) unwanted(n *html.Node) bool { return s.unseen(n) || s.excluded(n) }

// source returns all that is wanted of some elements.
func (s sight) source(doc *dom.Document, roots ...*html.Node) markdown.Source {
	return markdown.Source{Doc: doc, Roots: roots, Omit: s.unwanted, Excluded: s.excluded, Tabs: s.tabs}
}
