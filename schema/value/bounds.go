package value

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxRateBytes bounds what follows the first amount of a range, as "/yr" and " USD per year" do.
const maxRateBytes = 20

// joinerIn returns "to" or "and" if the gap between two figures may join them in a range, or else "".
func joinerIn(gap string) string {
	if gap = strings.TrimSpace(gap); len(gap) > maxRateBytes+maxEndingBytes {
		return ""
	}
	meaning, size := amountWords()["range"].ending(gap, Locale{})
	rate := strings.TrimSpace(gap[:len(gap)-size])
	if rate == "" || len(rate) <= maxRateBytes && (rate[0] == '/' || amountWords()["terms"].size(rate) > 0 || amountWords()["currency"].size(rate) > 0 || IsUnit(rate)) {
		return meaning
	}
	return ""
}

// boundBefore returns what the words before text[i] make of an amount there: "from", "to", "between", "now" or "".
func boundBefore(text string, i int) string {
	meaning, _ := amountWords()["bound"].ending(strings.TrimRight(text[:i], " .:"), Locale{})
	return meaning
}

// join makes a range of two figures if the text does, and lends each the multiplier and the mark that only the other has.
func (s figureScan) join(low *figure, high figure) bool {
	gap := s.text[low.end:high.start]
	if strings.HasPrefix(string(high.amount), "-") && strings.TrimSpace(gap) == "" { // "85€-110€"
		gap, high.amount, high.written, high.start = gap+"-", high.amount[1:], high.written[1:], high.start+len(string(firstRune(s.text[high.start:])))
	}
	joiner := joinerIn(gap)
	if low.high != nil || high.amount == "" || joiner == "" {
		return false
	}
	opening := boundBefore(s.text, low.start)
	if joiner == "and" && opening != "between" {
		return false
	}
	first, ascends := *low, floatOf(low.written) < floatOf(high.written)
	switch {
	case first.power == 0 && high.power != 0 && ascends && (high.power > 0 || first.mark == ""):
		first.amount, first.power, first.borrows = shifted(first.amount, high.power), high.power, true
	case first.power > 0 && high.power == 0 && ascends && floatOf(high.amount) < floatOf(first.amount) && high.mark == "" && endsAmount(s.text[high.end:]):
		high.amount, high.power, high.borrows = shifted(high.amount, first.power), first.power, true
	}
	from, to := floatOf(first.amount), floatOf(high.amount)
	rest := s.text[skipSpaces(s.text, high.end):]
	switch {
	case from >= to && !IsUnit(wordAt(strings.TrimSpace(gap))) || first.currency != "" && high.currency != "" && first.currency != high.currency && first.mark != high.mark:
		return false
	case first.mark != "" && high.mark == "": // not "$5 - 20% off" or "$19 - 24 pack"
		if strings.HasPrefix(rest, "%") || !endsAmount(rest) && (high.power == 0 || high.lettered && strings.Contains(gap, " ")) {
			return false
		}
		high.mark, high.currency, high.borrows = first.mark, first.currency, true
	case first.mark == "" && high.mark != "": // not "Size 2 - 30 €"
		if opening == "" && (10*from <= to && (first.start > 0 || strings.Contains(gap, " ")) || strings.HasPrefix(s.text[high.start:], high.mark)) {
			return false
		}
		first.mark, first.currency, first.borrows = high.mark, high.currency, true
	}
	if first.power == 0 && high.power > 0 && to > 1000*from && from > 0 { // "$900-1.2M" leaves out a multiplier of its own
		first.amount = ""
	}
	first.high = &high
	*low = first
	return true
}

// endFor returns the end of a range that a field means, or a lone figure. A field for the most has no value in "from $5",
// and one for the least has none in "up to $5".
func (f *figure) endFor(t *vocab.Term, text string) (*figure, bool) {
	switch {
	case f.high != nil && t.Bound == vocab.High:
		return f.high, true
	case f.high != nil:
		return f, f.amount != ""
	case t.Bound == vocab.High && (boundBefore(text, f.start) == "from" || strings.HasPrefix(text[f.end:], "+")),
		t.Bound == vocab.Low && boundBefore(text, f.start) == "to":
		return f, false
	}
	return f, f.amount != "" && !t.NeedsRange
}
