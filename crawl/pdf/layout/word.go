package layout

import (
	"math"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// wordGap is the least distance that parts two words when no space was drawn.
	wordGap = 0.16
	// maxSkew, in radians, allows for the text layer of a crooked scan.
	maxSkew = 0.1
	// slant stands for every direction that is not a quarter turn.
	slant turn = -1
)

// word is a run of glyphs in one style with no space between them.
type word struct {
	text, link              string
	left, right, base, size float64
	// order is the word's place in the order of drawing.
	order int32
	// script is 1 for raised text and -1 for lowered text.
	script                  int8
	bold, mono, spaced, rtl bool
	// moved says that no space character comes before the word, on a page that has them.
	moved bool
	// leader marks a row of dots that leads the eye to a value.
	leader bool
	// startsCell says that the word begins a column although little room was left before it.
	startsCell bool
}

func (w word) box() Box { return Box{w.left, w.base - 0.7*w.size, w.right, w.base + 0.15*w.size} }

// spaceBetween takes two neighbours from left to right.
func spaceBetween(a, b word) bool {
	return b.spaced || a.leader || b.left-a.right > wordGap*max(a.size, b.size)
}

// accents maps the signs that TeX draws over a letter to their combining forms.
var accents = map[rune]rune{
	'`': 0x300, '´': 0x301, 'ˆ': 0x302, '˜': 0x303, '¯': 0x304, '˘': 0x306, '˙': 0x307,
	'¨': 0x308, '˚': 0x30A, '˝': 0x30B, 'ˇ': 0x30C, '¸': 0x327, '˛': 0x328,
}

// wordsOf gives the words of each direction, turned upright, and the rest as they were drawn.
func wordsOf(p Page) (upright [4][]word, slanted []word) {
	var current word
	var direction turn
	var text []rune
	finish := func() {
		switch current.text = spelt(text); {
		case current.text == "":
		case direction == slant:
			slanted = append(slanted, word{text: current.text, spaced: true})
		default:
			upright[direction] = append(upright[direction], current)
		}
		text = text[:0]
	}
	vertical := writtenDownwards(p.Glyphs)
	spacesDrawn := drawsSpaces(p.Glyphs)
	for i, g := range withLeadersJoined(fromTheRight(p.Glyphs)) {
		if !g.finite() || p.Cropped && !p.Bounds.HoldsMiddleOf(g.Box) {
			continue
		}
		next, t := placed(g, vertical)
		next.order = int32(i)
		sameLine := len(text) > 0 && t == direction && near(next.base, current.base, 0.5*current.size)
		switch {
		case len(text) > 0 && t == slant && direction == slant && !g.Spaced:
			text = append(text, g.Rune)
		case sameLine && accents[*last(text)] != 0 && unicode.IsLetter(g.Rune) && next.left < current.right-0.2*next.size && next.right > current.right-0.2*next.size:
			text = append(text[:len(text)-1], g.Rune, accents[*last(text)])
			current.right, current.base = next.right, next.base
		case sameLine && accents[g.Rune] != 0 && unicode.IsLetter(*last(text)) && near(next.box().midX(), current.right-0.3*next.size, 0.2*next.size):
			text = append(text, accents[g.Rune])
		case sameLine && !g.Spaced && (extends(current, next) || g.Rune >= 0x300 && unicode.Is(unicode.Mn, g.Rune)):
			text = append(text, g.Rune)
			current.left, current.right = min(current.left, next.left), max(current.right, next.right)
		default:
			// A drawn space tells only of the two glyphs that it stands between.
			next.spaced = g.Spaced && sameLine && next.left > current.left && !next.rtl && !current.rtl
			next.moved = spacesDrawn && (g.Gap || !g.Spaced)
			finish()
			current, direction, text = next, t, append(text, g.Rune)
		}
	}
	finish()
	return upright, slanted
}

// placed gives a glyph as a word without its text.
func placed(g Glyph, vertical bool) (word, turn) {
	quarters := math.Round(g.Angle / (math.Pi / 2))
	if !near(g.Angle, quarters*math.Pi/2, maxSkew) {
		return word{}, slant
	}
	t := turn(int(quarters) & 3)
	if vertical && t == 0 {
		t, g.X = 1, g.midX()-0.3*g.Size
	}
	box := t.box(g.Box)
	_, base := t.point(g.X, g.Y)
	// Fonts that are drawn by procedures may state a size that has nothing to do with their glyphs.
	if extent := max(box.Width(), box.Height()); !finite(g.Size) || g.Size < extent/5 && g.Rune != leaderRune {
		g.Size = extent
	}
	if !finite(base) {
		base = box.Bottom
	}
	return word{
		left: box.Left, right: box.Right, base: base, size: max(g.Size, 0.01), link: g.Link,
		bold: g.Bold, mono: g.Mono && !unspaced(g.Rune), rtl: rightToLeft(g.Rune), leader: g.Rune == leaderRune,
	}, t
}

func extends(w, next word) bool {
	if w.leader || next.leader || w.bold != next.bold || w.mono != next.mono || w.rtl != next.rtl || w.link != next.link ||
		!sameSize(w.size, next.size) || !near(w.base, next.base, 0.1*w.size) {
		return false
	}
	// The letters of a ligature share one box, so a glyph may overlap the word's end by its whole width.
	if w.rtl {
		return w.left-next.right < 1.5*wordGap*w.size && next.left < w.left+0.3*w.size
	}
	return next.left-w.right < wordGap*w.size && next.right > w.right-0.3*w.size && next.left > w.left-0.3*w.size
}

// spelt writes out ligatures and presentation forms, and marks a glyph that the file gives no meaning.
func spelt(runes []rune) string {
	if every(runes, func(r rune) bool { return ' ' <= r && r <= '~' }) {
		return string(runes)
	}
	var out []rune
	for i, r := range runes {
		switch {
		case r == leaderRune:
			out = append(out, '…')
		case r == 0xFEFF || r == 0x200B:
		case r == 'ı' && i+1 < len(runes) && unicode.Is(unicode.Mn, runes[i+1]):
			out = append(out, 'i')
		case 0xFB00 <= r && r <= 0xFDFF || 0xFE70 <= r && r <= 0xFEFC || 0x2F00 <= r && r <= 0x2FD5:
			out = append(out, []rune(norm.NFKC.String(string(r)))...)
		case unicode.IsControl(r):
			out = append(out, unicode.ReplacementChar)
		default:
			out = append(out, r)
		}
	}
	return norm.NFC.String(string(out))
}

// unspaced says that a character belongs to writing that has no spaces between its words.
func unspaced(r rune) bool {
	return r >= 0xE00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) ||
		0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF60)
}
