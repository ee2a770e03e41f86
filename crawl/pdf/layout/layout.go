// Package layout turns characters and lines that stand on pages into HTML in reading order, with paragraphs, headings,
// lists and tables. Every word is given once. Distances in the code are in ems, multiples of the size of the text,
// unless they say otherwise.
package layout

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"unicode/utf8"
)

// A page that is mostly an image, and has no more words than a stamp or a footer has, is taken for a scan.
const maxWordsOnScan = 12

// Glyph is a character other than a space. Coordinates are in points, and y runs down the page.
type Glyph struct {
	Rune rune
	Box
	// X and Y are any point of the baseline.
	X, Y float64
	// Angle is the direction of the baseline in radians, clockwise from the x axis.
	Angle, Size float64
	Bold, Mono  bool
	// Spaced says that a space comes before the glyph, and Gap that it is only a distance and no character.
	Spaced, Gap bool
	Link        string
}

// Page is what a page draws.
type Page struct {
	Bounds Box
	// Cropped says that whatever stands outside Bounds was cut off on purpose.
	Cropped bool
	// Glyphs may come in any order.
	Glyphs []Glyph
	// Rules are the page's horizontal and vertical lines.
	Rules []Box
	// Dots are the small round or square shapes, which may be bullets.
	Dots []Box
	// Picture is the area that images cover.
	Picture float64
	Damaged bool
}

// Document collects pages. Its zero value is ready for use.
type Document struct {
	pages []page
}

type page struct {
	// sheets has the text of each direction, the longest first.
	sheets []sheet
	// slanted is text at any other angle, such as a watermark.
	slanted []word
	notice  string
}

// sheet is the text of a page that runs in one direction, turned upright.
type sheet struct {
	bounds Box
	spans  []span
	rules  rules
	// head and foot are running text, kept where it first occurs.
	head, foot []span
}

// Add appends a page.
func (d *Document) Add(p Page) {
	upright, slanted := wordsOf(p)
	added, count := page{slanted: slanted}, len(slanted)
	turns := []turn{0, 1, 2, 3}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(len(upright[b]), len(upright[a])) })
	for _, t := range turns {
		if len(upright[t]) > 0 {
			count += len(upright[t])
			lines, dots := rulesOf(p.Rules, t), make([]Box, len(p.Dots))
			for i, dot := range p.Dots {
				dots[i] = t.box(dot)
			}
			added.sheets = append(added.sheets, sheet{bounds: t.box(p.Bounds), spans: spansOf(upright[t], dots, lines), rules: lines})
		}
	}
	switch {
	case p.Damaged:
		added.notice = "is damaged and could not be read"
	case count == 0:
		added.notice = "has no text layer; it may be a scanned image or blank"
	case count <= maxWordsOnScan && p.Picture > 0.7*p.Bounds.Width()*p.Bounds.Height():
		added.notice = "is mostly an image, which has no text layer"
	}
	d.pages = append(d.pages, added)
}

// Stop notes that the file has further pages.
func (d *Document) Stop() {
	d.pages = append(d.pages, page{notice: "and those after it were not read"})
}

// HTML gives the markup of a body, and whether it was cut at the limit of its size. It may be called once.
func (d *Document) HTML(ctx context.Context) (markup string, truncated bool, err error) {
	body := bodyOf(d.pages)
	liftRunningText(d.pages, body)
	var blocks []block
	for i, p := range d.pages {
		if err := ctx.Err(); err != nil {
			return "", false, err
		}
		blocks = appendFlow(blocks, p.blocks(ctx, i+1, body))
	}
	markup, truncated = write(blocks, body, hyphensOf(d.pages))
	return markup, truncated, ctx.Err()
}

func (p page) blocks(ctx context.Context, number int, body body) []block {
	var blocks []block
	if p.notice != "" {
		blocks = append(blocks, noticeOf(number, p.notice))
	}
	for i, s := range p.sheets {
		r := reader{ctx: ctx, body: body, rules: s.rules}
		blocks = append(blocks, r.running(s.head)...)
		main := r.columns(r.withGrids(s.spans), 0)
		if i > 0 {
			main = asides(main)
		}
		blocks = append(append(blocks, main...), r.running(s.foot)...)
	}
	if len(p.slanted) > 0 {
		blocks = append(blocks, block{lines: []span{{words: p.slanted}}, aside: true})
	}
	return blocks
}

// reader finds the blocks of one sheet.
type reader struct {
	ctx   context.Context
	body  body
	rules rules
}

// body describes a file's ordinary text.
type body struct {
	size float64
	// leading is the usual distance between the lines of a paragraph.
	leading float64
	// typed says that all the text is monospaced, so that the font does not mark code.
	typed bool
}

func bodyOf(pages []page) body {
	sizes, proportional, pitches := map[float64]int{}, map[float64]int{}, map[float64]int{}
	var all, mono int
	for s := range sheetsOf(pages) {
		for i, sp := range s.spans {
			for _, w := range sp.words {
				length := utf8.RuneCountInString(w.text)
				all += length
				if sizes[rounded(w.size, 0.25)] += length; w.mono {
					mono += length
				} else {
					proportional[rounded(w.size, 0.25)] += length
				}
			}
			for _, next := range s.spans[i+1 : min(i+8, len(s.spans))] {
				if next.overlapsAcross(sp.Box) && next.base > sp.base {
					if sp.long() && continuesSentence(next) {
						pitches[rounded((next.base-sp.base)/sp.size, 0.05)]++
					}
					break
				}
			}
		}
	}
	b := body{typed: mono*20 >= all*19, leading: min(max(commonest(pitches), 1.2), 2.5)}
	if b.size = commonest(proportional); b.typed {
		b.size = commonest(sizes)
	}
	return b
}

func sheetsOf(pages []page) iter.Seq[sheet] {
	return func(yield func(sheet) bool) {
		for _, p := range pages {
			for _, s := range p.sheets {
				if !yield(s) {
					return
				}
			}
		}
	}
}
