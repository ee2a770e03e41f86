package value

import (
	"cmp"
	"encoding/json"
	"strings"
)

// A figure is a number with its multipliers, its cents and its currency mark, found at text[start:end].
type figure struct {
	amount     json.Number // "" if the text could mean two amounts
	written    json.Number // before its multipliers
	power      int         // of ten, by which written was multiplied
	lettered   bool        // its multiplier is a letter
	mark       string
	currency   string
	start, end int

	borrows bool    // it has its multiplier or its mark from the other end of its range
	high    *figure // the other end of the range that it opens
}

// last returns the high end of a range, or else f.
func (f *figure) last() *figure { return cmp.Or(f.high, f) }

// A figureScan finds the figures of a folded text.
type figureScan struct {
	text    string
	locale  Locale
	letters lettering // for a figure with no currency mark
	isPrice bool      // amounts are in thousands rather than thousandths
	isMoney bool      // the text is known to be an amount of money
}

// figures returns the figures in order, with each range as one.
func (s figureScan) figures() []figure {
	l := s.locale
	if s.isPrice {
		l = forMoney(s.text, l)
	}
	var found []figure
	before := figure{}
	for numerals := numeralsIn(s.text, l); len(numerals) > 0; {
		f, used := s.figureAt(numerals, before)
		for numerals = numerals[used:]; len(numerals) > 0 && numerals[0].Start < f.end; {
			numerals = numerals[1:]
		}
		if before = f; len(found) == 0 || !s.join(&found[len(found)-1], f) {
			found = append(found, f)
		}
	}
	return found
}

// figureAt reads the figure that begins with the first of the numerals. Each currency mark belongs to only one figure.
func (s figureScan) figureAt(numerals []Numeral, before figure) (f figure, used int) {
	n, l := numerals[0], s.locale
	gap := s.text[before.end:n.Start]
	mark, markStart := markBefore(gap)
	trailing, _ := markAfter(s.text, n.End)
	l.currency = cmp.Or(currencyOf(cmp.Or(mark, trailing), l), before.currency)
	read := func(letters lettering) {
		f = figure{amount: n.Value, written: n.Value, start: n.Start, end: n.End}
		used = f.multiply(s.text, numerals, l, letters)
	}
	read(inMoney)
	if decimalMark := decimalMarkOf(l.currency); s.isPrice && (f.power > 0 || decimalMark != 0) { // "€1.250 million" has three decimals
		exact := Locale{Decimal: cmp.Or(decimalMark, l.Decimal)}
		if again := numeralsIn(s.text[n.Start:n.End], exact); len(again) == 1 {
			n.Value = again[0].Value
			read(inMoney)
		}
	}
	// A letter needs a currency mark of its own, or that of the range's first figure. "5m € 12" is a length and a price.
	if after, end := markAfter(s.text, f.end); f.end > n.End && mark == "" && (after == "" || f.lettered && digitAt(s.text, skipSpaces(s.text, end))) &&
		(before.mark == "" || joinerIn(gap) == "") {
		read(s.letters)
	}
	if f.mark = mark; mark != "" {
		f.start = before.end + markStart
	}
	if f.end == n.End && (mark != "" || !f.addCentsAfterMark(s.text, l)) {
		whole := f
		if f.addCents(s.text); !s.isMoney && mark == "" {
			if after, _ := markAfter(s.text, f.end); after == "" {
				f = whole // "10¹²" is no price
			}
		}
	}
	if f.end == n.End && mark == "" && trailing == "" && !s.isMoney {
		f.addPower(s.text)
	}
	s.addMark(&f, l)
	return f, used
}

// addMark gives f the mark that follows it, unless it has one, and its currency.
func (s figureScan) addMark(f *figure, l Locale) {
	start := skipSpaces(s.text, f.end)
	if meaning, size := amountWords()["scaled-currency"].at(s.text[start:], l); size > 0 && f.mark == "" && f.power == 0 {
		power, mark, _ := strings.Cut(meaning, "/")
		f.power = int(floatOf(json.Number(power)))
		f.amount, f.mark, f.end = shifted(f.amount, f.power), mark, start+size
	}
	if f.mark == "" {
		if f.power > 0 {
			start += amountWords()["of"].size(s.text[start:]) // "2 millones de euros"
		}
		if mark, end := markAfter(s.text, start); mark != "" {
			f.mark, f.end = mark, end
		} else {
			f.addMinorUnit(s.text, l, s.isMoney)
		}
	}
	if f.mark == "" {
		return
	}
	f.currency = currencyOf(f.mark, l)
	if code, end := markAfter(s.text, f.end); code != "" && code == currencyOf(code, l) && !digitAt(s.text, skipSpaces(s.text, end)) {
		f.currency = code // "$5 CAD"
	}
}

// ScaledSpans returns where text has amounts with a multiplier, such as "1.2 million" and "$85 - 110K".
func ScaledSpans(text string, l Locale) (spans [][2]int) {
	plain := fold(text)
	if !hasMultiplier(plain.text, l) {
		return nil
	}
	for _, f := range (figureScan{text: plain.text, locale: l, letters: inCount}).figures() {
		if last := f.last(); last.power > 0 || last.amount == "" {
			spans = append(spans, [2]int{plain.origin(f.start), plain.origin(last.end)})
		}
	}
	return spans
}

// hasMultiplier is a cheap test that most texts fail.
func hasMultiplier(text string, l Locale) bool {
	for i := range len(text) {
		if isDigit(text[i]) && !digitAt(text, i+1) {
			if _, ok := multiplierAt(text, i+1, l, inMoney); ok {
				return true
			}
		}
	}
	return false
}
