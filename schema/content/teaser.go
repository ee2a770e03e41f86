package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// dropTeasers drops what advertises other pages from within the content.
func (o *outline) dropTeasers(root, title int) {
	const longestHeading = 50 // bytes
	whole := o.boxes[root].tally
	for i, b := range o.within(root) {
		if i == title || !isCaption(b) || b.text > longestHeading {
			continue
		}
		heading := strings.ToLower(dom.Text(b.node))
		if !announcesOtherPages(heading, true) {
			continue
		}
		first, last := o.sectionOf(i, root)
		if first <= title && title < o.boxes[last].end {
			continue
		}
		section := o.boxes[last].tally
		if announcesOtherPages(heading, section.images > 1) && section.weight()*2 < whole.weight() && section.exhibits == 0 && section.links > 1 &&
			(section.linked*5 > section.text || section.images > 1) {
			o.boxes[first].dropped, o.boxes[last].dropped = true, true
		}
	}
	o.recount()
}

// isCaption reports whether b is a heading, or a block of bare text that may serve as one.
func isCaption(b *box) bool {
	return b.own.headings > 0 || b.text > 0 && b.links == 0 && b.own.text == b.text && (b.node.DataAtom == atom.Div || b.node.DataAtom == atom.P)
}

// sectionOf returns the first and last box of a heading's section. Both are the box that the heading opens, if there is
// one; otherwise they are the heading and the box after it.
func (o *outline) sectionOf(heading, root int) (first, last int) {
	const trimmings = 20 // bytes beside a heading, such as a "See all" link
	first = heading
	for p := o.boxes[first].parent; p > root && o.boxes[p].text <= o.boxes[heading].text+trimmings; p = o.boxes[p].parent {
		first = p
	}
	parent := o.boxes[first].parent
	if parent > root && first == parent+1 {
		return parent, parent
	}
	const mostSpacers = 4
	for next, skipped := o.boxes[first].end, 0; next < o.boxes[parent].end && skipped < mostSpacers; next, skipped = o.boxes[next].end, skipped+1 {
		if b := &o.boxes[next]; b.text > 0 && !b.dropped {
			return first, next
		}
	}
	return first, first
}

// dropTrailingCards drops rows of picture links that follow an article or a product. Call it only for such pages: on
// others the cards may be the main listing.
func (o *outline) dropTrailingCards(root int) {
	const shortestItem = 500 // bytes of prose
	whole := o.boxes[root].tally
	if whole.prose < shortestItem {
		return
	}
	var read int32
	for i, b := range o.within(root) {
		read += b.own.prose
		if read*2 > whole.prose && b.weight()*3 < whole.weight() && b.exhibits == 0 && o.isCardRow(i) {
			b.dropped = true
		}
	}
}

func (o *outline) isCardRow(row int) bool {
	const (
		fewestCards = 2
		longestCard = 400 // bytes
	)
	cards := 0
	for _, b := range o.children(row) {
		switch {
		case b.text == 0:
		case b.images == 0, b.linked == 0, b.text > longestCard:
			return false
		default:
			cards++
		}
	}
	return cards >= fewestCards
}

// isSingleItem reports whether the page declares that it is about one article or one product.
func isSingleItem(doc *dom.Document) bool {
	for n := range dom.Children(doc.Head()) {
		switch dom.Attr(n, "property") {
		case "article:published_time", "product:price:amount", "og:price:amount":
			return true
		case "og:type":
			if dom.Attr(n, "content") == "product" {
				return true
			}
		}
	}
	return declares(doc, `"Product"`, `"ProductGroup"`, `"NewsArticle"`, `"BlogPosting"`, `"Recipe"`) && !declares(doc, `"ItemList"`, `"CollectionPage"`, `"Blog"`)
}

// declares reports whether JSON-LD in the page's head gives one of the types.
func declares(doc *dom.Document, types ...string) bool {
	for n := range dom.Children(doc.Head()) {
		if n.DataAtom == atom.Script && dom.Attr(n, "type") == "application/ld+json" && containsAny(dom.RawText(n), types...) {
			return true
		}
	}
	return false
}
