package layout

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// text is a piece of a line. Its characters are half an em wide and its spaces a little over a quarter.
type text struct {
	x, y       float64
	s          string
	size       float64
	bold, mono bool
	link       string
}

func at(x, y float64, s string) text { return text{x: x, y: y, s: s, size: 10} }

func (t text) sized(size float64) text { t.size = size; return t }
func (t text) inBold() text            { t.bold = true; return t }
func (t text) inMono() text            { t.mono = true; return t }
func (t text) linked(to string) text   { t.link = to; return t }

// flushRight makes the text end where it would have started.
func (t text) flushRight() text {
	t.x -= last(t.glyphs()).Right - t.x
	return t
}

func (t text) glyphs() (glyphs []Glyph) {
	x, spaced := t.x, false
	for _, r := range t.s {
		width := t.size / 2
		if r == ' ' && !t.mono {
			width = 0.28 * t.size
		}
		if r != ' ' {
			glyphs = append(glyphs, Glyph{
				Rune: r, Box: Box{x, t.y - 0.8*t.size, x + width, t.y + 0.2*t.size}, X: x, Y: t.y,
				Size: t.size, Bold: t.bold, Mono: t.mono, Spaced: spaced, Link: t.link,
			})
		}
		x, spaced = x+width, r == ' '
	}
	return glyphs
}

// down sets lines under one another. An empty one leaves its place free.
func down(x, y, pitch float64, lines ...string) (texts []text) {
	for i, l := range lines {
		texts = append(texts, at(x, y+float64(i)*pitch, l))
	}
	return texts
}

// rowsAt sets rows whose cells are parted by bars. A negative x is the right edge of a column, and a star makes a row bold.
func rowsAt(xs []float64, y, pitch float64, rows ...string) (texts []text) {
	for i, r := range rows {
		r, bold := strings.CutPrefix(r, "*")
		for j, c := range strings.Split(r, "|") {
			t := at(math.Abs(xs[j]), y+float64(i)*pitch, c)
			if t.bold = bold; xs[j] < 0 && c != "" {
				t = t.flushRight()
			}
			texts = append(texts, t)
		}
	}
	return texts
}

func pageOf(groups ...[]text) Page {
	p := Page{Bounds: Box{0, 0, 612, 792}}
	for _, texts := range groups {
		for _, t := range texts {
			p.Glyphs = append(p.Glyphs, t.glyphs()...)
		}
	}
	return p
}

func one(texts ...text) []text { return texts }

func withGrid(p Page, xs, ys []float64) Page {
	for _, x := range xs {
		p.Rules = append(p.Rules, Box{x, ys[0], x, *last(ys)})
	}
	for _, y := range ys {
		p.Rules = append(p.Rules, Box{xs[0], y, *last(xs), y})
	}
	return p
}

func markupOf(t testing.TB, pages ...Page) string {
	var doc Document
	for _, p := range pages {
		doc.Add(p)
	}
	markup, truncated, err := doc.HTML(t.Context())
	require.NoError(t, err)
	require.False(t, truncated)
	return markup
}

// brief writes a table as [a|b][c|d], with a star before each header cell.
func brief(markup string) string {
	return strings.NewReplacer("\n<", "<", ">\n", ">").Replace(strings.NewReplacer(
		"<tr><td>", "[", "<tr><th>", "[*", "</td></tr>\n", "]", "</th></tr>\n", "]",
		"</td><td>", "|", "</th><td>", "|", "</th><th>", "|*", "<table>\n", "{", "</table>\n", "}",
	).Replace(markup))
}
