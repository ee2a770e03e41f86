package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// grid records whether a box's children are cards.
type grid uint8

const (
	unexamined grid = iota
	plain
	cards
)

// minCards is how many like items make a list of other things. Two suffice when each has a name and a price.
const minCards = 3

// isCard reports whether b is one of several siblings that each present another thing.
func (p *Page) isCard(b *box) bool {
	parent := b.parent
	if parent.grid == unexamined {
		parent.grid = plain
		kinds := map[string]int{}
		for sibling := parent.child; sibling != nil && parent.grid == plain; sibling = sibling.next {
			if !p.isTeaser(sibling) {
				continue
			}
			sibling.firstTeaser = len(kinds) == 0
			class, _, _ := strings.Cut(dom.Attr(sibling.node, "class"), " ")
			key := sibling.node.Data + "." + strings.TrimRight(class, "0123456789")
			if kinds[key]++; kinds[key] == minCards || kinds[key] == 2 && p.isPricedItem(sibling) && (class != "" || sibling.within(0, atom.Li, atom.Article) != nil) {
				parent.grid = cards
			}
		}
	}
	return parent.grid == cards && p.isTeaser(b)
}

// Bounds on a teaser: its text, and the link that names what it presents.
const maxTeaserBytes, minTeaserLinkBytes = 700, 4

// isTeaser reports whether b leads with a link to another page, links a heading
// or a picture, or gives a heading and a price.
func (p *Page) isTeaser(b *box) bool {
	o := p.outline()
	if b.to-b.from < 2 || o.size(b.from, b.to) > maxTeaserBytes || b.tag() == atom.P || b.holds(p.headline().at) {
		return false
	}
	picture := dom.Find(b.node, atom.Img)
	if picture != nil && picture.Parent.DataAtom == atom.A && leadsAway(picture.Parent) && b.tag() != atom.Tr {
		return true
	}
	for i := b.from; i < min(b.to, b.from+4); i++ {
		r := o.runs[i]
		heading := r.box.within(3, atom.H2, atom.H3, atom.H4, atom.H5) != nil
		if link := r.box.within(4, atom.A); link != nil && len(r.text) >= minTeaserLinkBytes && leadsAway(link.node) {
			return i == b.from || heading || r.newLine && b.tag() != atom.Tr && picture != nil
		}
		if heading {
			return p.isPricedItem(b)
		}
	}
	return false
}

func (p *Page) isPricedItem(b *box) bool {
	runs := p.outline().runs[b.from:b.to]
	return !p.isLabel(b.from) && !vocab.Known(vocab.Key(runs[0].text)) && slices.ContainsFunc(runs[1:], func(r run) bool {
		return len(r.text) <= maxPriceBytes && len(value.Prices(r.text, p.values.Locale)) > 0
	})
}

func leadsAway(link *html.Node) bool {
	return !hasAnyPrefix(dom.Attr(link, "href"), "#", "javascript:", "tel:", "mailto:")
}
