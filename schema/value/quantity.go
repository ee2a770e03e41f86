package value

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// number reads the value of a numeric field: a duration, an amount of money, a year, a measure or a count.
func (r Reader) number(t *vocab.Term, text string) (json.Number, bool) {
	if len(text) > maxTypedBytes {
		return "", false
	}
	text = fold(text).text
	if unit := timeUnit(t); unit != 0 {
		if d, ok := ParseDuration(text, r.Locale); ok {
			return floatNumber(float64(d) / float64(unit)), !t.NeedsRange
		}
		if strings.Trim(text, "0123456789") != "" {
			return "", false
		}
	}
	if t.Kind == vocab.Money {
		if vocab.Words("free")[vocab.Key(text)] {
			return "0", !t.NeedsRange
		}
		whole, found := priceIn(t, text, r.Locale)
		f, ok := whole.endFor(t, text)
		if strings.HasSuffix(t.Key, "cent") {
			return shifted(f.amount, 2), found && ok
		}
		return f.inUnitOf(t), found && ok
	}
	if d, ok := FindDate(text, r.Locale); ok && (d.End-d.Start > len(text)/2 || d.Start == 0 && wantsYear(t)) {
		d, ok = d.endFor(t)
		return json.Number(strconv.Itoa(d.Year)), ok && wantsYear(t) && d.Year != 0
	}
	return r.quantity(t, withDecimalFractions(text))
}

func (r Reader) quantity(t *vocab.Term, text string) (json.Number, bool) {
	figures := figureScan{text: text, locale: r.Locale, letters: letteringOf(t, text)}.figures()
	if len(figures) == 0 {
		return "", false
	}
	whole := figures[0]
	if t.Concept.ID == "servings" { // "One 9-inch pie; 8 servings"
		whole = figures[max(0, slices.IndexFunc(figures, func(f figure) bool {
			return strings.HasPrefix(text[f.end:], " serving") && !strings.ContainsAny(text[max(0, f.start-1):f.start], "-–") && !strings.HasSuffix(text[:f.start], "to ")
		}))]
	}
	f, ok := whole.endFor(t, text)
	if !ok {
		return "", false
	}
	measure := text
	if f.power != 0 && f.mark == "" || f.power > 0 || whole.high != nil && t.Bound != vocab.Unbound { // the unit may be written once, after the range
		measure = text[f.end:]
		if f.high != nil && !IsUnit(wordAt(strings.TrimLeft(measure, " "))) {
			measure = text[f.high.end:]
		}
		measure, r.Locale = string(f.amount)+measure, r.Locale.Machine()
	}
	if amount, applies, ok := inWantedUnit(t, measure, numeralsIn(measure, r.Locale)); applies {
		return floatNumber(amount), ok
	}
	return f.inUnitOf(t), true
}

// letteringOf judges by a field's name whether "5M" is five million. A count may also be named in the text.
func letteringOf(t *vocab.Term, text string) lettering {
	switch last := t.Key[strings.LastIndexByte(t.Key, ' ')+1:]; {
	case vocab.Words("tally").In(t.Key):
		return inCount
	case vocab.Words("measured").In(t.Key) || last != t.Key && IsUnit(last) && !listed(last, "km mi mile"):
		return inMeasure
	case strings.Contains(text, " ") && vocab.Words("tally").In(vocab.Key(text)):
		return inCount
	}
	return inNumber
}

// inUnitOf returns the amount in the unit that a field's name has, as "revenue_millions" and "fare_pence" do.
func (f *figure) inUnitOf(t *vocab.Term) json.Number {
	if f.power == 0 {
		return f.amount
	}
	for word := range strings.FieldsSeq(t.Key) {
		if meaning, size := amountWords()["multiplier"].at(word, Locale{}); size == len(word) && meaning != unknown && f.power > 0 {
			return shifted(f.amount, -int(floatOf(json.Number(meaning))))
		}
		if amountWords()["minor"].size(word) == len(word) && f.power < 0 {
			return shifted(f.amount, 2)
		}
	}
	return f.amount
}

func wantsYear(t *vocab.Term) bool {
	return strings.Contains(t.Key, "year") || t.Concept.ID == "founded" || t.Concept.ID == "built"
}

// timeUnit returns the unit in which a numeric field counts time, or 0. Minutes are the default.
func timeUnit(t *vocab.Term) time.Duration {
	words := t.Key
	if t.Kind == vocab.Duration {
		words += " " + t.Hint
	}
	for word := range strings.FieldsSeq(words) {
		if unit := UnitOf(word); unit != 0 && len(word) > 2 && (t.Kind == vocab.Duration || listed(word, "minute second hour")) {
			return unit
		}
	}
	if t.Kind == vocab.Duration {
		return time.Minute
	}
	return 0
}

func floatNumber(f float64) json.Number {
	return json.Number(strconv.FormatFloat(math.Round(f*1e6)/1e6, 'f', -1, 64))
}
