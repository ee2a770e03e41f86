package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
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
		b := s.Outline().Runs[price.at].Box
		earlier := s.zonesOf(b)&former != 0 || vocab.Words("former").In(price.around)
		if vocab.Words("not-price").In(price.around) || earlier != (concept == "list-price") {
			continue
		}
		distance, marks := max(0, price.at-s.headline().at), s.priceMarks(b)
		features := weigh.Of("source.price").By("price.words", min(strings.Count(price.around, " "), 6), 1).By("price.far", distance, distance+70).
			If(marks&notOther == 0, "price.named-other").If(marks&notExtra == 0, "price.extra").
			If(marks&namedPrice != 0, "price.named").If(marks&namedCurrent != 0, "price.current").
			If(vocab.Words("instalment").In(price.around) || vocab.Words("before-tax").In(price.around), "price.part").
			If(concept == "price" && s.isUndercut(i), "doubt.undercut-price").
			If(len(serial) >= minListedPrices && distance > 2*maxCaptionRuns, "price.among-many").
			If(serial[price.at] && concept != "currency", "doubt.serial-price")
		s.offerAt(price.at, "price", features, price.text)
	}
}

// isUndercut reports whether a somewhat lower price follows at once. A style
// sheet, which is not read, then most likely strikes the first one out.
func (s *search) isUndercut(i int) bool {
	prices, runs := s.prices(), s.Outline().Runs
	if i+1 == len(prices) {
		return false
	}
	price, next := prices[i], prices[i+1]
	return next.at-price.at <= 4 && next.mark == price.mark && next.amount < price.amount && next.amount > 0.3*price.amount &&
		(next.around == "" || vocab.Words("current").In(next.around)) && !vocab.Words("current").In(price.around) &&
		s.zonesOf(runs[next.at].Box) == s.zonesOf(runs[price.at].Box) && s.priceMarks(runs[next.at].Box) >= s.priceMarks(runs[price.at].Box)
}

// priceMarks is what the markup around an amount says for its being the price. As numbers, the greater say more.
type priceMarks uint8

const (
	namedCurrent priceMarks = 1 << iota
	namedPrice
	notExtra
	notOther
)

func (s *search) priceMarks(b *outline.Box) priceMarks {
	marks := notOther | notExtra
	for level := 0; level < 4 && b != nil && !b.Holds(s.headline().at); level, b = level+1, b.Parent {
		names := s.namesOf(b)
		if names.has(vocab.Words("not-price")) && level < 2 {
			return notExtra
		}
		if names.has(vocab.Words("extra-price")) && s.Outline().Size(b.From, b.To) < maxTeaserBytes/2 || b.Tag() == atom.A && leadsAway(b.Node) {
			marks &^= notExtra
		}
		if names.has(vocab.Words("price")) {
			marks |= namedPrice
		}
		if level < 3 && (b.Tag() == atom.Ins || names.has(vocab.Words("current"))) {
			marks |= namedCurrent
		}
	}
	return marks
}

// markupKeyOf describes how a price is marked up and where, so that those of a list come out equal.
func (p *Page) markupKeyOf(price shownPrice) string {
	b := p.Outline().Runs[price.at].Box
	markup := []byte{byte(p.zonesOf(b) &^ firstCard)}
	for level := 0; level < 3 && b != nil; level, b = level+1, b.Parent {
		markup = append(append(markup, b.Node.Data...), b.Attr("class")...)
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
		if z := p.zonesOf(p.Outline().Runs[price.at].Box); (z&card != 0 || serial[price.at]) && z&(related|chrome|sidebar) == 0 {
			listed++
		}
	}
	return listed > 1
}
