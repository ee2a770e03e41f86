package evidence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxPriceBytes bounds the text in which a price is shown. In a longer one it is only mentioned.
const maxPriceBytes = 80

// A shownPrice is an amount of money on the page.
type shownPrice struct {
	at     int // its run
	text   string
	around string // the key of the words beside it
	amount float64
	mark   string // its currency
}

func (p *Page) readPrices() []shownPrice {
	o := p.Outline()
	var shown []shownPrice
	for i := 0; i < len(o.Runs); i++ {
		if r := o.Runs[i]; len(r.Text) > maxPriceBytes || !value.HasDigit(r.Text) {
			continue
		}
		from, to := p.priceRuns(i)
		text := p.priceText(from, to)
		end := 0
		prices := value.Prices(text, p.values.Locale)
		if amount := p.bareAmount(i, text); len(prices) == 0 && amount != "" {
			shown = append(shown, shownPrice{at: i, text: amount})
		}
		for n, price := range prices {
			before, after := text[end:price.Start], ""
			if n == 0 && before == "" && from > 0 && p.leadsIn(from) {
				before = o.Runs[from-1].Text
			}
			if end = price.End; n == len(prices)-1 {
				after = text[end:]
				if after == "" && to < len(o.Runs) && !o.Runs[to].NewLine && hasAnyPrefix(o.Runs[to].Text, "/", "per ", "off", "pro ") {
					after = o.Runs[to].Text
				}
				after = qualifier(after)
			}
			if price.Amount != "0" && before != "-" && before != "−" { // a sum that is taken off
				shown = append(shown, shownPrice{i, text[price.Start:price.End], vocab.Key(before + " " + after), value.Numeral{Value: price.Amount}.Float(), price.Currency})
			}
		}
		i = to - 1
	}
	return shown
}

// bareAmount recognises a price with no known currency mark by its class, or by a dash in place of its cents.
func (p *Page) bareAmount(i int, text string) string {
	amount, rest, _ := strings.Cut(text, " ")
	if strings.Trim(text, "0123456789.,:-–* ") == "" && !strings.ContainsAny(strings.TrimRight(text, "-–* "), "-–") {
		amount = text
	} else if !strings.ContainsAny(amount, ".,") || strings.ContainsAny(rest, "%/") || utf8.RuneCountInString(strings.TrimLeft(rest, "0123456789.,-– ")) > maxMarkRunes {
		return ""
	}
	if strings.Trim(amount, "0123456789.,:-–* ") != "" || strings.Trim(amount, "0.,:-–* ") == "" {
		return ""
	}
	if p.namesOf(p.Outline().Runs[i].Box).has(vocab.Words("price")) || strings.HasSuffix(text, ",-") || strings.HasSuffix(text, ":-") {
		return amount
	}
	return ""
}

// maxMarkRunes bounds a currency's abbreviation.
const maxMarkRunes = 4

// leadsIn reports whether the run before an amount says what that is.
func (p *Page) leadsIn(i int) bool {
	runs := p.Outline().Runs
	before := runs[i-1].Text
	if len(before) > maxLabelBytes || runs[i].NewLine && !strings.HasSuffix(before, ":") {
		return false
	}
	return !value.HasDigit(before) || strings.Count(before, " ") > 1 && !value.HasDigit(before[len(before)-1:]) && len(value.Prices(before, p.values.Locale)) == 0
}

// qualifier returns the word after an amount that says what it is: "off", "shipping", "per month".
func qualifier(after string) string {
	words := strings.Fields(strings.ReplaceAll(strings.TrimLeft(after, "* "), "/", "/ "))
	switch {
	case vocab.Words("before-tax").In(vocab.Key(after)) && !value.HasDigit(after):
		return "excl tax"
	case len(words) > 1 && slices.Contains([]string{"per", "pro", "a", "/"}, words[0]):
		unit, _, _ := strings.Cut(strings.TrimLeft(strings.Join(words[1:], " "), "0123456789., "), " ")
		return unit
	case len(words) == 0 || value.HasDigit(after):
		return ""
	}
	return words[0]
}

// priceRuns widens a run to take in a currency mark and cents that are set apart.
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
	for to < i+4 && near.Holds(to) && len(o.Runs[to].Text) <= maxPieceBytes && (!o.Runs[to].NewLine || p.namesOf(o.Runs[to].Box).has(vocab.Words("cents"))) {
		if value.HasDigit(o.Runs[to].Text) && !isCents(o.Runs[to].Text) || len(value.Prices(p.priceText(from, to), p.values.Locale)) > 0 &&
			(!isCents(o.Runs[to].Text) && !strings.ContainsAny(o.Runs[to].Text, ".,") || strings.HasPrefix(o.Runs[to].Text, "€")) {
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
	text = strings.TrimRight(strings.TrimLeft(text, ".,€"), " €*")
	return len(text) == 2 && strings.Trim(text, "0123456789") == ""
}

// priceText joins runs so that a raised "99" after "$19" reads as cents.
func (p *Page) priceText(from, to int) string {
	var text strings.Builder
	for i, r := range p.Outline().Runs[from:to] {
		before := text.String()
		switch {
		case i == 0:
		case isCents(r.Text) && strings.HasPrefix(r.Text, "€") && strings.Trim(before, "0123456789 ") == "": // "41€50"
			text.WriteString("," + strings.TrimPrefix(r.Text, "€") + " €")
			continue
		case isCents(r.Text) && value.HasDigit(r.Text[:1]) && value.HasDigit(before[len(before)-1:]):
			text.WriteByte('.')
		case isCents(r.Text) || r.Text == "." || r.Text == ",":
		default:
			text.WriteByte(' ')
		}
		text.WriteString(r.Text)
	}
	return text.String()
}
