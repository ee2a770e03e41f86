package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// fromTheRight orders the letters of each right-to-left word by their places, since files store them either way.
func fromTheRight(glyphs []Glyph) []Glyph {
	if !slices.ContainsFunc(glyphs, func(g Glyph) bool { return rightToLeft(g.Rune) }) {
		return glyphs
	}
	glyphs = slices.Clone(glyphs)
	for _, run := range runsOf(glyphs, func(run []Glyph, g Glyph) bool {
		return rightToLeft(run[0].Rune) && rightToLeft(g.Rune) && !g.Spaced && near(g.Angle, 0, maxSkew) && near(g.Y, run[0].Y, g.Size/2)
	}) {
		spaced := run[0].Spaced
		run[0].Spaced = false
		slices.SortStableFunc(run, func(a, b Glyph) int { return cmp.Compare(b.Right, a.Right) })
		run[0].Spaced = spaced
		// The two letters of the ligature lam-alef share a box, and PDFium may have turned them.
		for i := 1; i < len(run); i++ {
			if run[i].Rune == 'ل' && run[i].Box == run[i-1].Box && strings.ContainsRune("اأإآ", run[i-1].Rune) {
				run[i].Rune, run[i-1].Rune = run[i-1].Rune, run[i].Rune
			}
		}
	}
	return glyphs
}

// writtenDownwards recognises Chinese or Japanese that is set in vertical lines.
func writtenDownwards(glyphs []Glyph) bool {
	down := 0
	for i := 1; i < len(glyphs); i++ {
		a, b := &glyphs[i-1], &glyphs[i]
		if unspaced(b.Rune) && near(a.midX(), b.midX(), 0.2*b.Size) && near(b.midY()-a.midY(), b.Size, 0.15*b.Size) {
			down++
		}
	}
	return 2*down > len(glyphs)
}

func rightToLeft(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana) && !unicode.IsDigit(r)
}

// inReadingOrder gives a line's words, each with spaced set if a space comes before it.
func inReadingOrder(s span) []word {
	words := slices.Clone(s.words)
	for i := range words {
		words[i].spaced = i > 0 && spaceBetween(s.words[i-1], s.words[i])
	}
	if !slices.ContainsFunc(words, func(w word) bool { return w.rtl }) {
		return words
	}
	// Each run that goes against the line's direction is turned, with the punctuation within it.
	rtl := s.rtl()
	if rtl {
		reverse(words)
		turnBrackets(words)
	}
	latin := func(w word) bool { return !w.rtl && hasLetter(w.text) }
	against := func(w word) bool {
		return w.rtl != rtl && (hasLetter(w.text) || rtl && strings.ContainsFunc(w.text, unicode.IsDigit))
	}
	for start := 0; start < len(words); start++ {
		if !against(words[start]) {
			continue
		}
		end, next := start, start+1
		for ; next < len(words) && (against(words[next]) || !hasLetter(words[next].text)); next++ {
			if against(words[next]) {
				end = next
			}
		}
		run := words[start : end+1]
		if !rtl || slices.ContainsFunc(run, latin) {
			reverse(run)
		} else {
			// Numbers follow one another from the right, but each is read from the left.
			for _, number := range runsOf(run, func(_ []word, w word) bool { return !w.spaced }) {
				reverse(number)
			}
		}
		start = next - 1
	}
	return words
}

// turnBrackets mends brackets that close before they open. Files differ in whether they name a mirrored one by its
// shape or by its meaning.
func turnBrackets(words []word) {
	has := func(sign string) int {
		return slices.IndexFunc(words, func(w word) bool { return strings.Contains(w.text, sign) })
	}
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}} {
		if closes := has(pair[1]); closes >= 0 && closes < has(pair[0]) {
			swap := strings.NewReplacer(pair[0], pair[1], pair[1], pair[0])
			for i := range words {
				words[i].text = swap.Replace(words[i].text)
			}
		}
	}
}

// reverse keeps each space between the same two words.
func reverse(words []word) {
	first := words[0].spaced
	for i := 1; i < len(words); i++ {
		words[i-1].spaced = words[i].spaced
	}
	last(words).spaced = first
	slices.Reverse(words)
}
