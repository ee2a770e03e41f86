package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spanGap is the least distance between two columns. Monospaced text needs room for more than one space.
const (
	spanGap     = 0.75
	monoSpanGap = 1.1
)

// span is the words of one baseline, from the left, up to a wide gap or a rule.
// A ruled table takes part in the reading order as a span without words.
type span struct {
	Box
	words      []word
	base, size float64
	// bold and mono hold for all of the span.
	bold, mono bool
	ruled      []block
}

func spanOf(words []word) span {
	s := span{Box: words[0].box(), words: words, bold: true, mono: true}
	widest, anyBold := -1.0, false
	for _, w := range words {
		s.Box = s.With(w.box())
		if w.right-w.left > widest {
			widest, s.base, s.size = w.right-w.left, w.base, w.size
		}
		anyBold = anyBold || w.bold
		s.bold = s.bold && (w.bold || w.mono || w.script != 0)
		s.mono = s.mono && w.mono
	}
	s.bold = s.bold && anyBold
	if s.mono {
		return s
	}
	// Code within a line is often set smaller than the line.
	if i := slices.IndexFunc(words, func(w word) bool { return !w.mono && len(w.text) > 1 }); i >= 0 && s.size < words[i].size && s.size > 0.75*words[i].size {
		s.size = words[i].size
	}
	return s
}

// spansOf gives spans from the top.
func spansOf(words []word, dots []Box, lines rules) []span {
	words = withoutCopies(byBaseline(words, 0.2))
	seatScripts(words)
	words = append(words, bulletsAt(dots, byBaseline(words, 0.2))...)
	var spans []span
	rows := byBaseline(words, 0.2)
	markCrowdedCells(rows)
	for _, row := range rows {
		for _, run := range runsOf(row, func(run []word, w word) bool { return adjoin(*last(run), w, lines) }) {
			spans = append(spans, spanOf(run))
		}
	}
	return spans
}

func adjoin(a, b word, lines rules) bool {
	gap := spanGap
	if a.mono && b.mono {
		gap = monoSpanGap
	}
	return !b.startsCell && b.left-a.right < gap*min(max(a.size, b.size), 1.3*min(a.size, b.size)) && !lines.between(a, b)
}

// joined makes one span of several that stand on a line, from the left.
func joined(spans []span) span {
	if len(spans) == 1 {
		return spans[0]
	}
	var words []word
	for _, s := range spans {
		words = append(words, s.words...)
	}
	// A few words off the baseline belong within the line, but two lines that were drawn over each other stay whole.
	if countOf(spans, func(s span) bool { return len(s.words) > 3 }) < 2 {
		slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	}
	return spanOf(words)
}

func boxOf(spans []span) Box {
	box := spans[0].Box
	for _, s := range spans {
		box = box.With(s.Box)
	}
	return box
}

// text gives the words from the left.
func (s span) text() string {
	var out strings.Builder
	for i, w := range s.words {
		if i > 0 && spaceBetween(s.words[i-1], w) {
			out.WriteByte(' ')
		}
		out.WriteString(w.text)
	}
	return out.String()
}

func (s span) rtl() bool {
	return 2*countOf(s.words, func(w word) bool { return w.rtl }) > countOf(s.words, func(w word) bool { return hasLetter(w.text) })
}

// length counts words, and takes two characters for one in writing without spaces.
func (s span) length() (count int) {
	for i, w := range s.words {
		if unspaced(firstRune(w.text)) {
			count += utf8.RuneCountInString(w.text) / 2
		} else if i == 0 || spaceBetween(s.words[i-1], w) {
			count++
		}
	}
	return count
}

// long says that a span could be a full line of a narrow column.
func (s span) long() bool { return s.Width() >= 7*s.size && s.length() >= 3 }

func (s span) endsWith(signs string) bool {
	if len(s.words) == 0 {
		return false
	}
	if s.rtl() {
		return strings.ContainsRune(signs, lastRune(s.words[0].text))
	}
	return strings.ContainsRune(signs, lastRune(last(s.words).text))
}

// numeric says that a span is a number, an amount or a date, with at most a short unit.
func (s span) numeric() bool {
	var digits, letters int
	for _, w := range s.words {
		for _, r := range w.text {
			if unicode.IsDigit(r) {
				digits++
			} else if unicode.IsLetter(r) {
				letters++
			}
		}
	}
	return digits > 0 && letters <= 3
}

// continuesSentence says that a span starts with a letter that is not a capital.
func continuesSentence(s span) bool {
	if len(s.words) == 0 {
		return false
	}
	r := firstRune(s.words[0].text)
	return unicode.IsLetter(r) && !unicode.IsUpper(r) || s.rtl()
}

// line is the spans that stand side by side, from the left.
type line struct {
	Box
	spans      []span
	base, size float64
}

func (l line) all(test func(span) bool) bool { return every(l.spans, test) }
func (l line) ruled() bool                   { return l.spans[0].ruled != nil }
func isBold(s span) bool                     { return s.bold }
func isMono(s span) bool                     { return s.mono }

// linesOf allows for baselines that differ a little, as those of a label and a larger value do.
func linesOf(spans []span, drawn rules) []line {
	spans = slices.Clone(spans)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.base, b.base) })
	var lines []line
	for _, row := range runsOf(spans, func(row []span, s span) bool {
		return s.ruled == nil && row[0].ruled == nil && s.base-row[0].base <= 0.45*min(s.size, row[0].size)
	}) {
		slices.SortStableFunc(row, func(a, b span) int { return cmp.Compare(a.Left, b.Left) })
		l := line{Box: boxOf(row), base: row[0].base, size: row[0].size}
		for _, run := range runsOf(row, func(run []span, s span) bool { return adjoin(*last(last(run).words), s.words[0], drawn) }) {
			l.spans = append(l.spans, joined(run))
		}
		lines = append(lines, l)
	}
	return lines
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
