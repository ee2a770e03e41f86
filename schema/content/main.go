package content

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

// shortestPost is the least prose, in bytes, that counts as content by itself. A shorter post is treated as a question
// or a link, and the comments below it are then kept as content.
const shortestPost = 800

// mainContent finds a page's main content: an article, a manual's page, a thread, a listing or a product. It removes
// only what a rule identifies as not being content, and keeps the rest.
func mainContent(doc *dom.Document, excluded func(*html.Node) bool) markdown.Source {
	o := survey(doc, excluded)
	title := o.dropClutter(o.discussion || o.proseBesideComments() < shortestPost)
	root := o.findLandmark()
	if root == 0 {
		root = o.narrow(title)
	}
	o.dropTeasers(root, title)
	o.dropLeadingMenus(root, title)
	o.dropFrame(root, title)
	o.dropStockPhrases(root, title)
	if isSingleItem(doc) && !o.discussion {
		o.dropTrailingCards(root)
	}
	source := o.source(root)
	if title > 0 && title < root && !o.holds(title, root) {
		source.Roots = []*html.Node{o.boxes[title].node, o.boxes[root].node}
	}
	return source
}

// findLandmark returns the element that the page declares as its main content, if that is credible, or 0.
func (o *outline) findLandmark() int {
	best := 0
	for i, b := range o.within(0) {
		if b.hint&landmark != 0 && b.weight()*3 > o.boxes[0].weight() && (best == 0 || b.weight()*10 > o.boxes[best].weight()*9) {
			best = i
		}
	}
	return best
}

// dropLeadingMenus drops the rows of links that come before the page's title.
func (o *outline) dropLeadingMenus(root, title int) {
	const fewestLinks = 3
	for _, b := range o.within(root) {
		if b.end <= title && b.links >= fewestLinks && b.mostlyLinks() && b.prose+b.exhibits+b.headings == 0 && dom.IsBlock(b.node) &&
			b.weight()*2 < o.boxes[root].weight() {
			b.dropped = true
		}
	}
}

// dropFrame drops a site header and footer that have no identifying markup. It finds the block that holds the title and
// most of the page, and drops the parts without sentences before it and the links after it.
func (o *outline) dropFrame(root, title int) {
	if title == 0 || !o.holds(root, title) || o.boxes[root].inMain || o.boxes[title].node.DataAtom != atom.H1 {
		return
	}
	core := title
	for core != root && o.boxes[core].weight()*3 < o.boxes[root].weight()*2 {
		core = o.boxes[core].parent
	}
	for ; core != root; core = o.boxes[core].parent {
		for i, b := range o.children(o.boxes[core].parent) {
			if b.exhibits == 0 && (i < core && b.prose*2 < b.text && b.links > 1 || i > core && b.mostlyLinks() && b.images == 0 && b.links > 2) {
				b.dropped = true
			}
		}
	}
}

// narrow descends from the body for as long as one child holds the title and nearly all there is
// to read. It stops on a plain container, never inside a list or a table of data.
func (o *outline) narrow(title int) int {
	root := 0
	for at := o.dominantChild(0, title); at != 0; at = o.dominantChild(at, title) {
		switch b := &o.boxes[at]; b.node.DataAtom {
		case atom.Div, atom.Section, atom.Article, atom.Main, atom.Form, atom.Center:
			root = at
		case atom.Td:
			if b.headings == 0 {
				return root
			}
			root = at
		case atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.A:
			return root
		}
	}
	return root
}

// dominantChild returns the child of parent that holds the title and nearly all of parent's content, or 0.
func (o *outline) dominantChild(parent, title int) int {
	const share = 0.88
	whole := &o.boxes[parent]
	for i, b := range o.children(parent) {
		if b.text > 0 && float64(b.weight()) >= share*float64(whole.weight()) && b.exhibits == whole.exhibits &&
			b.own.prose*2 < b.prose && b.hint&comments == 0 && (title == 0 || o.holds(i, title)) {
			return i
		}
	}
	return 0
}
