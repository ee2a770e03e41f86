package evidence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxPriceBytes bounds the text in which a price is shown. In a longer one it is only mentioned.
const maxPriceBytes = 80

// minListedPrices is how many prices in series make a page look like a listing.
const minListedPrices = 12

// A shownPrice is an amount of money on the page.
type shownPrice struct {
	at     int // its run
	text   string
	around string // the key of the words beside it
}

func (p *Page) readPrices() []shownPrice {
	o := p.outline()
	var shown []shownPrice
	for i := 0; i < len(o.runs); i++ {
		if r := o.runs[i]; len(r.text) > maxPriceBytes || !value.HasDigit(r.text) {
			continue
		}
		from, to := p.priceRuns(i)
		text := p.priceText(from, to)
		end := 0
		prices := value.Prices(text, p.values.Locale)
		if len(prices) == 0 && strings.Trim(text, "0123456789.,") == "" && p.namesOf(o.runs[i].box).has(vocab.Words("price")) && strings.Trim(text, "0.,") != "" {
			shown = append(shown, shownPrice{at: i, text: text})
		}
		for n, price := range prices {
			before, after := text[end:price.Start], ""
			if n == 0 && before == "" && from > 0 && len(o.runs[from-1].text) <= maxLabelBytes && !value.HasDigit(o.runs[from-1].text) &&
				(!o.runs[from].newLine || strings.HasSuffix(o.runs[from-1].text, ":")) {
				before = o.runs[from-1].text
			}
			if end = price.End; n == len(prices)-1 {
				after = qualifier(text[end:])
			}
			if price.Amount != "0" {
				shown = append(shown, shownPrice{i, text[price.Start:price.End], vocab.Key(before + " " + after)})
			}
		}
		i = to - 1
	}
	return shown
}

// qualifier returns the word after an amount that says what it is: "off", "shipping", "per month".
func qualifier(after string) string {
	words := strings.Fields(after)
	switch {
	case len(words) == 0 || value.HasDigit(after):
		return ""
	case len(words) > 1 && (words[0] == "per" || words[0] == "a" || words[0] == "/"):
		return words[1]
	}
	return words[0]
}

// priceRuns widens a run to take in a currency mark and cents that are set apart.
func (p *Page) priceRuns(i int) (from, to int) {
	o := p.outline()
	const maxPieceBytes = 5
	from, to = i, i+1
	near := o.runs[i].box
	for level := 0; level < 2 && near.parent != nil; level++ {
		near = near.parent
	}
	if near.holds(i-1) && endsWithCurrency(o.runs[i-1].text) {
		from--
	}
	for to < i+4 && near.holds(to) && len(o.runs[to].text) <= maxPieceBytes && !o.runs[to].newLine {
		if value.HasDigit(o.runs[to].text) && !isCents(o.runs[to].text) || len(value.Prices(p.priceText(from, to), p.values.Locale)) > 0 && !isCents(o.runs[to].text) && !strings.ContainsAny(o.runs[to].text, ".,") {
			break
		}
		to++
	}
	return from, to
}

// endsWithCurrency recognises "EUR" and "Only $", whose amount is in the next run.
func endsWithCurrency(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return value.IsCurrencyMark(text) || len(text) <= maxLabelBytes && unicode.Is(unicode.Sc, last) && !value.HasDigit(text)
}

func isCents(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, ".,"), " €*")
	return len(text) == 2 && strings.Trim(text, "0123456789") == ""
}

// priceText joins runs so that a raised "99" after "$19" reads as cents.
func (p *Page) priceText(from, to int) string {
	var text strings.Builder
	for i, r := range p.outline().runs[from:to] {
		before := text.String()
		switch {
		case i == 0:
		case isCents(r.text) && value.HasDigit(r.text[:1]) && value.HasDigit(before[len(before)-1:]):
			text.WriteByte('.')
		case isCents(r.text) || r.text == "." || r.text == ",":
		default:
			text.WriteByte(' ')
		}
		text.WriteString(r.text)
	}
	return text.String()
}

// fromPrices offers the amounts that are shown near the headline, for a price, its currency or the price before a sale.
func fromPrices(s *search) {
	concept := s.term.Concept.ID
	if concept != "price" && concept != "currency" && concept != "list-price" {
		return
	}
	serial := s.serialPrices()
	for _, price := range s.prices() {
		b := s.outline().runs[price.at].box
		earlier := s.zonesOf(b)&former != 0 || vocab.Words("former").In(price.around)
		if vocab.Words("not-price").In(price.around) || earlier != (concept == "list-price") {
			continue
		}
		score := 0.6 + s.priceMarks(b) - 0.04*float64(min(strings.Count(price.around, " "), 6))
		if vocab.Words("instalment").In(price.around) {
			score -= 0.07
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

// priceMarks is what the markup around an amount says for or against its being the price.
func (s *search) priceMarks(b *box) (marks float64) {
	named, current := false, false
	for level := 0; level < 4 && b != nil && !b.holds(s.headline().at); level, b = level+1, b.parent {
		names := s.namesOf(b)
		if names.has(vocab.Words("not-price")) && level < 2 {
			return -0.3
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

// dressOf describes how a price is marked up and where, so that those of a list come out equal.
func (p *Page) dressOf(price shownPrice) string {
	b := p.outline().runs[price.at].box
	dress := []byte{byte(p.zonesOf(b) &^ firstCard)}
	for level := 0; level < 3 && b != nil; level, b = level+1, b.parent {
		dress = append(append(dress, b.node.Data...), dom.Attr(b.node, "class")...)
	}
	return string(dress)
}

// serialPrices returns the runs of the prices that are one of several different ones, dressed alike.
func (p *Page) serialPrices() map[int]bool {
	byDress := map[string][]shownPrice{}
	for _, price := range p.prices() {
		if price.isCurrent() {
			dress := p.dressOf(price)
			byDress[dress] = append(byDress[dress], price)
		}
	}
	serial := map[int]bool{}
	for _, prices := range byDress {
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
