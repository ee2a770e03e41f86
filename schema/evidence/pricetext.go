package evidence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// priceRuns widens a run to take in the parts of its price that are set apart.
func (p *Page) priceRuns(i int) (from, to int) {
	o := p.Outline()
	const maxPieceBytes = 5
	from, to = i, i+1
	near := o.Runs[i].Box
	for level := 0; level < 2 && near.Parent != nil; level++ {
		near = near.Parent
	}
	if near.Holds(i-1) && endsWithCurrency(o.Runs[i-1].Text) {
		from--
	}
	for to < i+4 && near.Holds(to) && len(o.Runs[to].Text) <= maxPieceBytes && (!o.Runs[to].NewLine || p.isCentsBlock(i, to)) {
		text, piece := p.priceText(from, to), o.Runs[to].Text
		if len(value.Prices(text, p.values.Locale)) == 0 {
			if value.HasDigit(piece) && !isCents(piece) || !p.mayJoin(i, to) && utf8.RuneCountInString(piece) == 1 && unicode.IsLetter(firstRune(piece)) && !value.IsCurrencyMark(piece) {
				break
			}
		} else if !isCents(piece) && !strings.ContainsAny(piece, ".,") || strings.HasPrefix(piece, "€") || value.HasDigit(piece) && !isCents(piece) || !strings.ContainsRune("0123456789.,", lastRune(text)) {
			break
		}
		to++
	}
	return from, p.priceEnd(i, from, to, near)
}

// isCentsBlock reports whether run i, on a line of its own, holds the cents of an amount.
func (p *Page) isCentsBlock(amount, i int) bool {
	o := p.Outline()
	if p.namesOf(o.Runs[i].Box).has(vocab.Words("cents")) {
		return true
	}
	around := o.Around(amount, i+1)
	return strings.HasPrefix(o.Runs[i].Text, "€") && isCents(o.Runs[i].Text) && around.Span == outline.Span{From: amount, To: i + 1} &&
		p.namesOf(around).has(vocab.Words("price"))
}

// priceEnd goes on past Runs[from:to] for as long as the last price there does: to a multiplier, to cents after
// the currency's sign, or to the other end of a range.
func (p *Page) priceEnd(amount, from, to int, near *outline.Box) int {
	const maxIdleRuns, maxRuns, maxPieceBytes = 4, 12, 24
	o, own := p.Outline(), -1
	for end := to; end < min(to+maxIdleRuns, amount+maxRuns) && near.Holds(end) && !o.Runs[end].NewLine && len(o.Runs[end].Text) <= maxPieceBytes; end++ {
		before, text := p.priceText(from, end), p.priceText(from, end+1)
		if own < 0 {
			own = len(before)
		}
		prices := value.Prices(text, p.values.Locale)
		if n := len(prices) - 1; n >= 0 && prices[n].Start < own && prices[n].End > len(before) && p.mayJoin(amount, end) {
			to = end + 1
		}
	}
	return to
}

// mayJoin reports whether the markup lets run i be part of an amount. A lone letter or two digits may as well be a size
// or a count, so those must be raised, or end an element that they share with the amount.
func (p *Page) mayJoin(amount, i int) bool {
	o := p.Outline()
	piece, around := o.Runs[i], o.Around(amount, i+1)
	if p.zonesOf(piece.Box)&former != p.zonesOf(o.Runs[amount].Box)&former || piece.Box.Hidden != o.Runs[amount].Box.Hidden {
		return false
	}
	if len(piece.Text) > 2 || value.IsCurrencyMark(piece.Text) || piece.Box.Within(1, atom.Sup) != nil || !value.HasDigit(o.Runs[i-1].Text) && i-amount > 2 {
		return true
	}
	for b := o.Runs[amount].Box; b != around; b = b.Parent {
		if price := vocab.Words("price"); p.namesOf(b).has(price) && !p.namesOf(around).has(price) && !p.namesOf(piece.Box).has(price) {
			return false
		}
	}
	return around.To == i+1 || !piece.Spaced && !unicode.IsLetter(firstRune(o.Runs[i+1].Text)) || !piece.Spaced && p.namesOf(around).has(vocab.Words("price"))
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// endsWithCurrency recognises "EUR" and "Only $", whose amount is in the next run.
func endsWithCurrency(text string) bool {
	return value.IsCurrencyMark(text) || len(text) <= maxLabelBytes && unicode.Is(unicode.Sc, lastRune(text)) && !value.HasDigit(text)
}

func isCents(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, ".,€"), " €*")
	return len(text) == 2 && strings.Trim(text, "0123456789") == ""
}

// priceText joins the runs of a price. Two digits after a number are its cents, however they are set apart.
func (p *Page) priceText(from, to int) string {
	runs := p.Outline().Runs[from:to]
	if len(runs) == 1 {
		return runs[0].Text
	}
	var text strings.Builder
	for i, r := range runs {
		last, first := lastRune(text.String()), firstRune(r.Text)
		if raised, ok := r.Raised(text.String()); ok {
			text.WriteString(raised)
			continue
		}
		switch touches := !r.Spaced && !r.NewLine; {
		case i == 0:
		case isCents(r.Text) && unicode.IsDigit(first) && unicode.IsDigit(last):
			text.WriteString(dom.Superscript(r.Text))
			continue
		case r.Text == "." || r.Text == ",", isCents(r.Text) && (last == '.' || last == ',' || unicode.IsDigit(last) || touches && len(r.Text) == 2):
		case touches && (unicode.IsDigit(last) && unicode.IsLetter(first) || unicode.In(last, unicode.Han, unicode.Hangul) && unicode.IsDigit(first)): // "5m", "1億2,000万"
		default:
			text.WriteByte(' ')
		}
		text.WriteString(r.Text)
	}
	return text.String()
}
