package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// minListedPrices is how many prices in series make a page look like a listing.
const minListedPrices = 12

// fromPrices offers the amounts that are shown near the headline, for a price, its currency or the price before a sale.
func fromPrices(s *search) {
	concept := s.term.Concept.ID
	if concept != "price" && concept != "currency" && concept != "list-price" {
		return
	}
	serial := s.serialPrices()
	for i, price := range s.prices() {
		b := s.outline().runs[price.at].box
		earlier := s.zonesOf(b)&former != 0 || vocab.Words("former").In(price.around)
		if vocab.Words("not-price").In(price.around) || earlier != (concept == "list-price") {
			continue
		}
		score := 0.6 + s.priceMarks(b) - 0.04*float64(min(strings.Count(price.around, " "), 6))
		if vocab.Words("instalment").In(price.around) || vocab.Words("before-tax").In(price.around) {
			score -= 0.07
		}
		if concept == "price" && s.isUndercut(i) {
			score -= 0.09
		}
		if distance := float64(price.at - s.headline().at); distance > 0 {
			score -= 0.22 * distance / (distance + 70)
		}
		if len(serial) >= minListedPrices && price.at-s.headline().at > 2*maxCaptionRuns {
			score -= 0.15 // on a page full of other prices, only one beside the headline stands out
		}
		if serial[price.at] && concept != "currency" {
			score -= 0.32
		}
		s.offerAt(price.at, "price", score, price.text)
	}
}

// isUndercut reports whether a somewhat lower price follows at once. A style
// sheet, which is not read, then most likely strikes the first one out.
func (s *search) isUndercut(i int) bool {
	prices, runs := s.prices(), s.outline().runs
	if i+1 == len(prices) {
		return false
	}
	price, next := prices[i], prices[i+1]
	return next.at-price.at <= 4 && next.mark == price.mark && next.amount < price.amount && next.amount > 0.3*price.amount &&
		(next.around == "" || vocab.Words("current").In(next.around)) && !vocab.Words("current").In(price.around) &&
		s.zonesOf(runs[next.at].box) == s.zonesOf(runs[price.at].box) && s.priceMarks(runs[next.at].box) >= s.priceMarks(runs[price.at].box)
}

// priceMarks is what the markup around an amount says for or against its being the price.
func (s *search) priceMarks(b *box) (marks float64) {
	named, current := false, false
	for level := 0; level < 4 && b != nil && !b.holds(s.headline().at); level, b = level+1, b.parent {
		names := s.namesOf(b)
		if names.has(vocab.Words("not-price")) && level < 2 {
			return -0.3
		}
		if names.has(vocab.Words("extra-price")) && s.outline().size(b.from, b.to) < maxTeaserBytes/2 || b.tag() == atom.A && leadsAway(b.node) {
			marks = -0.2
		}
		named = named || names.has(vocab.Words("price"))
		current = current || level < 3 && (b.tag() == atom.Ins || names.has(vocab.Words("current")))
	}
	if named {
		marks += 0.17
	}
	if current {
		marks += 0.07
	}
	return marks
}

// markupKeyOf describes how a price is marked up and where, so that those of a list come out equal.
func (p *Page) markupKeyOf(price shownPrice) string {
	b := p.outline().runs[price.at].box
	markup := []byte{byte(p.zonesOf(b) &^ firstCard)}
	for level := 0; level < 3 && b != nil; level, b = level+1, b.parent {
		markup = append(append(markup, b.node.Data...), dom.Attr(b.node, "class")...)
	}
	return string(markup)
}

// serialPrices returns the runs of the prices that are one of several different ones, with the same markup.
func (p *Page) serialPrices() map[int]bool {
	byMarkup := map[string][]shownPrice{}
	for _, price := range p.prices() {
		if price.isCurrent() {
			markup := p.markupKeyOf(price)
			byMarkup[markup] = append(byMarkup[markup], price)
		}
	}
	serial := map[int]bool{}
	for _, prices := range byMarkup {
		if len(prices) >= minCards && slices.ContainsFunc(prices, func(other shownPrice) bool { return other.text != prices[0].text }) {
			for _, price := range prices {
				serial[price.at] = true
			}
		}
	}
	return serial
}

func (p shownPrice) isCurrent() bool {
	return !vocab.Words("not-price").In(p.around) && !vocab.Words("former").In(p.around)
}

// listsWantedProducts reports whether one product is wanted from a page that
// shows the prices of several, and nothing that marks one as its own.
func (p *Page) listsWantedProducts() bool {
	priced := false
	for _, f := range p.wanted {
		if id := f.PageTerm.Concept.ID; f.IsScalar() && (id == "price" || id == "sku") {
			if _, found := p.Find(f); found {
				return false
			}
			priced = priced || id == "price"
		}
	}
	if !priced {
		return false
	}
	serial, listed := p.serialPrices(), 0
	for _, price := range p.prices() {
		if z := p.zonesOf(p.outline().runs[price.at].box); (z&card != 0 || serial[price.at]) && z&(related|chrome|sidebar) == 0 {
			listed++
		}
	}
	return listed > 1
}
