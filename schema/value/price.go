package value

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Price is an amount with its currency mark, or a range of two, found at text[Start:End]. That stretch has all that
// the amount follows from, so it reads the same by itself.
type Price struct {
	Amount     json.Number // the low end of a range; "" when the text could mean two amounts
	Currency   string      // ISO 4217; "" when the mark is shared, as "kr" is, and the locale does not settle it
	Start, End int
}

// Prices finds the amounts in text that carry a currency mark, in order.
func Prices(text string, l Locale) []Price {
	if !HasDigit(text) || strings.Trim(text, "0123456789 .,:/-()#%") == "" {
		return nil
	}
	var found []Price
	plain := fold(text)
	for _, f := range (figureScan{text: plain.text, locale: l, isPrice: true}).figures() {
		if !f.isPrice() {
			continue
		}
		if f.high != nil && boundBefore(plain.text, f.start) == "between" {
			_, size := amountWords()["bound"].ending(strings.TrimRight(plain.text[:f.start], " "), l)
			f.start = len(strings.TrimRight(plain.text[:f.start], " ")) - size
		}
		found = append(found, Price{f.amount, f.currency, plain.origin(f.start), plain.origin(f.last().end)})
	}
	return found
}

func (f figure) isPrice() bool { return f.mark != "" && !strings.HasPrefix(string(f.amount), "-") }

// IsBareAmount reports whether text is an amount and little else, so that a label or a class can make a price of it.
func IsBareAmount(text string, l Locale) bool {
	_, ok := bareAmount(fold(text).text, l)
	return ok
}

// priceIn returns the first amount of a folded text that has a currency mark, or else a bare one. A field for the
// price that is paid passes over a former price or a saving.
func priceIn(t *vocab.Term, text string, l Locale) (figure, bool) {
	figures := figureScan{text: text, locale: l, isPrice: true}.figures()
	if len(figures) > 1 && t.Concept.ID == "price" {
		if i := slices.IndexFunc(figures, func(f figure) bool {
			_, size := amountWords()["not-paid"].ending(strings.TrimRight(text[:f.start], " :"), l)
			return size == 0 && f.isPrice()
		}); i >= 0 {
			return figures[i], true
		}
	}
	if i := slices.IndexFunc(figures, figure.isPrice); i >= 0 {
		return figures[i], true
	}
	return bareAmount(text, l)
}

func bareAmount(text string, l Locale) (figure, bool) {
	figures := figureScan{text: text, locale: l, letters: inMoney, isPrice: true, isMoney: true}.figures()
	if len(figures) != 1 || strings.HasPrefix(string(figures[0].amount), "-") {
		return figure{}, false
	}
	const marks = " *.,:-–$€£"
	f := figures[0]
	before, after := strings.Trim(text[:f.start], marks), strings.Trim(text[f.last().end:], marks+raisedDigits)
	if f.last().power == 0 {
		return f, before == "" && after == "" && (f.high == nil || 10*floatOf(f.amount) > floatOf(f.high.amount))
	}
	if f.last().lettered && strings.HasSuffix(text[:f.last().end], "m") { // metres
		return f, false
	}
	return f, (before == "" || boundBefore(text, f.start) != "") && (after == "" || after[0] == '/' || after == "+" || amountWords()["terms"].size(after) > 0)
}

// writtenPrice returns the price in text as it is written. Where one end of a range cannot be read without the other, a
// field for that end gets its number, and any other the whole range.
func (r Reader) writtenPrice(t *vocab.Term, text string) (string, bool) {
	plain := fold(text)
	whole, found := priceIn(t, plain.text, r.Locale)
	f, ok := whole.endFor(t, plain.text)
	switch {
	case !found || !ok && f.amount != "":
		return "", false
	case f.borrows && f.power != 0 && t.Bound != vocab.Unbound:
		return string(f.amount), true
	case f.borrows && f.power != 0 || f.amount == "":
		return text[plain.origin(whole.start):plain.origin(whole.last().end)], true
	}
	return lowered(text[plain.origin(f.start):plain.origin(f.end)]), true
}
