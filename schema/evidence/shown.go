package evidence

import (
	"slices"
	"strings"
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
		if len(prices) == 0 {
			if amount := p.bareAmount(i, to, text); amount != "" {
				shown = append(shown, shownPrice{at: i, text: amount})
			}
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
func (p *Page) bareAmount(i, to int, text string) string {
	isNamed := p.namesOf(p.Outline().Runs[i].Box).has(vocab.Words("price"))
	if strings.Trim(text, "0123456789.,:-–* ") != "" && (isNamed || p.namesOf(p.Outline().Around(i, to)).has(vocab.Words("price"))) && value.IsBareAmount(text, p.values.Locale) {
		return text // "85p", "1.2 Cr"
	}
	amount, rest, _ := strings.Cut(text, " ")
	if strings.Trim(text, "0123456789.,:-–* ") == "" && !strings.ContainsAny(strings.TrimRight(text, "-–* "), "-–") {
		amount = text
	} else if !strings.ContainsAny(amount, ".,") || strings.ContainsAny(rest, "%/") || utf8.RuneCountInString(strings.TrimLeft(rest, "0123456789.,-– ")) > maxMarkRunes {
		return ""
	}
	if strings.Trim(amount, "0123456789.,:-–* ") != "" || strings.Trim(amount, "0.,:-–* ") == "" {
		return ""
	}
	if isNamed || strings.HasSuffix(text, ",-") || strings.HasSuffix(text, ":-") {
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
