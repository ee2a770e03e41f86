package evidence

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minCards is how many like items make a list of other things. Two suffice when each has a name and a price.
const minCards = 3

// cardZones returns card if b is one of several like siblings that each present another thing, with firstCard for the first.
func (p *Page) cardZones(b *outline.Box) zone {
	if !p.isTeaser(b) {
		return 0
	}
	row := p.Outline().Cards(b)
	if row == nil {
		return 0
	}
	first, known := p.firstTeasers[row[0]]
	if !known {
		teasers := slices.DeleteFunc(slices.Clone(row), func(other *outline.Box) bool { return !p.isTeaser(other) })
		if len(teasers) >= minCards || len(teasers) == 2 && p.isPricedItem(teasers[1]) && (b.Attr("class") != "" || b.Within(0, atom.Li, atom.Article) != nil) {
			first = teasers[0]
		}
		p.firstTeasers[row[0]] = first
	}
	switch first {
	case nil:
		return 0
	case b:
		return card | firstCard
	}
	return card
}

// Bounds on a teaser: its text, and the link that names what it presents.
const maxTeaserBytes, minTeaserLinkBytes = 700, 4

// isTeaser reports whether b leads with a link to another page, links a heading
// or a picture, or gives a heading and a price.
func (p *Page) isTeaser(b *outline.Box) bool {
	o := p.Outline()
	if b.To-b.From < 2 || o.Size(b.From, b.To) > maxTeaserBytes || b.Tag() == atom.P || b.Holds(p.headline().at) {
		return false
	}
	picture := dom.Find(b.Node, atom.Img)
	if picture != nil && picture.Parent.DataAtom == atom.A && leadsAway(picture.Parent) && b.Tag() != atom.Tr {
		return true
	}
	for i := b.From; i < min(b.To, b.From+4); i++ {
		r := o.Runs[i]
		heading := r.Box.Within(3, atom.H2, atom.H3, atom.H4, atom.H5) != nil
		if link := r.Box.Within(4, atom.A); link != nil && len(r.Text) >= minTeaserLinkBytes && leadsAway(link.Node) {
			return i == b.From && !p.isLinkedLabel(i) || heading || r.NewLine && b.Tag() != atom.Tr && picture != nil
		}
		if heading {
			return p.isPricedItem(b)
		}
	}
	return false
}

// isLinkedLabel reports whether a run in a link is a label, as those of infoboxes that lead to a glossary are.
func (p *Page) isLinkedLabel(i int) bool {
	r := p.Outline().Runs[i]
	if len(r.Text) > maxLabelBytes {
		return false
	}
	if p.isLabel(i) {
		return true
	}
	cell := r.Box.Within(3, atom.Th, atom.Td, atom.Dt)
	if cell == nil || cell.From != i || cell.To != i+1 || cell.Next == nil {
		return false
	}
	key := vocab.Key(r.Text)
	return slices.ContainsFunc(p.wanted, func(f *shape.Field) bool { return f.PageTerm.Is(key) >= vocab.Synonym })
}

func (p *Page) isPricedItem(b *outline.Box) bool {
	runs := p.Outline().Runs[b.From:b.To]
	return !p.isLabel(b.From) && !vocab.Known(vocab.Key(runs[0].Text)) && slices.ContainsFunc(runs[1:], func(r outline.Run) bool {
		return len(r.Text) <= maxPriceBytes && len(value.Prices(r.Text, p.values.Locale)) > 0
	})
}

func leadsAway(link *html.Node) bool {
	return dom.HasAttr(link, "href") && !hasAnyPrefix(dom.Attr(link, "href"), "#", "javascript:", "tel:", "mailto:")
}
