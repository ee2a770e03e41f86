package content

import (
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

// mainContent finds what a page is for, be it an article, a manual's page, a thread, a listing or
// a product. It removes what it has a reason to remove, and keeps the rest.
func mainContent(doc *dom.Document, unwanted func(*html.Node) bool) markdown.Source {
	o := measure(doc, unwanted)
	title := o.dropClutter()
	root := o.findLandmark()
	if root == 0 {
		root = o.narrow(root, title)
	}
	o.dropTeasers(root, title)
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

// narrow descends from root for as long as one child holds the title and nearly all there is to read.
func (o *outline) narrow(root, title int) int {
	for {
		next, whole := root, &o.boxes[root]
		for i, b := range o.children(root) {
			if b.weight()*100 >= whole.weight()*80 && b.exhibits == whole.exhibits && b.own.prose*2 < b.prose && (!o.holds(root, title) || title == 0 || o.holds(i, title)) {
				next = i
			}
		}
		if next == root {
			return root
		}
		root = next
	}
}

// dropTeasers drops the sections that a heading introduces as other pages: "You may also like".
func (o *outline) dropTeasers(root, title int) {
	const longestHeading = 50 // bytes
	whole := o.boxes[root].weight()
	for i, b := range o.within(root) {
		if b.own.headings == 0 || b.text > longestHeading || i == title || !announcesOtherPages(dom.Text(b.node)) {
			continue
		}
		section := i
		for section > root && o.boxes[section].text == b.text {
			section = o.boxes[section].parent
		}
		if s := &o.boxes[section]; section > root && !o.holds(section, title) && s.weight()*2 < whole && s.exhibits == 0 && s.linked*5 > s.text {
			s.dropped = true
		}
	}
}
