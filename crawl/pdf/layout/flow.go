package layout

import (
	"regexp"
	"slices"
)

type kind int8

const (
	paragraph kind = iota
	code
	tabular
	notice
)

// block is a part of the output. Headings and items of lists are paragraphs until they are written.
type block struct {
	kind  kind
	lines []span
	// breaks holds the indexes of the lines that were started on purpose, not by wrapping.
	breaks []int
	table  *table
	// indent is the distance from the column's left edge, in points.
	indent float64
	// open says that the last line fills its column, so that the text may go on in the next.
	open bool
	// aside marks what a paragraph or table may go on past, such as a running header.
	aside bool
}

func (b block) size() float64 {
	if b.kind == tabular {
		return sizeOf(b.table.rows[0].spans())
	}
	return b.lines[0].size
}

func asides(blocks []block) []block {
	for i := range blocks {
		blocks[i].aside = true
	}
	return blocks
}

var sectionNumber = regexp.MustCompile(`^(\d+|[A-Z])(\.\d+)*\.?$`)

// flow reads one column from the top.
func (r reader) flow(spans []span) []block {
	if len(spans) == 0 {
		return nil
	}
	column := boxOf(spans)
	lines := linesOf(spans, r.rules)
	for i := range lines {
		lines[i].spans = r.withMarksAttached(lines[i].spans)
	}
	var blocks []block
	var text []span
	add := func(found ...block) {
		blocks, text = append(append(blocks, r.paragraphs(text, column)...), found...), nil
	}
	ruledOut := 0
	tableAt := func(lines []line) (t *table, length int) {
		if ruledOut--; ruledOut > 0 {
			return nil, 0
		}
		if t, length = r.tableAt(lines); t == nil {
			ruledOut = length
		}
		return t, length
	}
	for len(lines) > 0 && r.ctx.Err() == nil {
		l, used := lines[0], 1
		if l.ruled() {
			add(l.spans[0].ruled...)
		} else if led := ledTable(lines); len(led.rows) > 0 {
			add(led.blocks()...)
			used = len(led.rows)
		} else if t, length := tableAt(lines); t != nil {
			add(r.tableBlocks(t)...)
			used = length
		} else if parts := r.partsOf(l); len(parts) > 1 {
			add(parts...)
		} else {
			text = append(text, joined(l.spans))
		}
		lines = lines[used:]
	}
	add()
	return blocks
}

// withMarksAttached joins a bullet or a number to the text that it stands before, and a colon to its label.
func (r reader) withMarksAttached(spans []span) []span {
	if len(spans) < 2 {
		return spans
	}
	if spans[0].rtl() && markerOf(last(spans).text()) == bullet {
		return append(spans[:len(spans)-2], joined(spans[len(spans)-2:]))
	}
	mark, next := spans[0].text(), spans[1]
	marker := markerOf(mark)
	heading := sectionNumber.MatchString(mark) && spans[0].size > 1.12*r.body.size && next.size > 1.12*r.body.size
	if len(spans[0].words) <= 3 && next.Left-spans[0].Right < 4*next.size && spans[0].length() <= 1 &&
		(marker == bullet || len(spans) == 2 && (marker != noMarker && !next.numeric() || heading || spans[0].words[0].script != 0)) {
		spans = append([]span{joined(spans[:2])}, spans[2:]...)
	}
	var kept []span
	for _, s := range spans {
		if len(kept) > 0 && s.words[0].text == ":" && len(last(kept).words) < 10 {
			colon := s.words[0]
			colon.left, colon.right, colon.spaced = last(kept).Right, last(kept).Right, false
			*last(kept) = spanOf(append(slices.Clip(last(kept).words), colon))
			if len(s.words) == 1 {
				continue
			}
			s = spanOf(s.words[1:])
		}
		kept = append(kept, s)
	}
	return kept
}

// partsOf gives a paragraph for each labelled value on a line that is in no table, or nothing if it has none.
func (r reader) partsOf(l line) []block {
	if r.isCode(l) {
		return nil
	}
	var parts []block
	for _, run := range runsOf(l.spans, func(run []span, next span) bool {
		unlike := startsWithLabel(next) || startsWithLabel(run[0]) || !sameSize(next.size, run[0].size)
		return next.Left-last(run).Right < 3*next.size || isLabel(*last(run)) || !unlike
	}) {
		parts = append(parts, block{lines: []span{joined(run)}})
	}
	return parts
}

// running gives the one line of a header or footer.
func (r reader) running(spans []span) []block {
	if len(spans) == 0 {
		return nil
	}
	if slices.ContainsFunc(spans, startsWithLabel) && !r.isCode(line{spans: spans}) {
		return asides(r.partsOf(line{spans: spans}))
	}
	return []block{{lines: []span{joined(spans)}, aside: true}}
}

func (r reader) isCode(l line) bool { return !r.body.typed && l.all(isMono) }

// appendFlow adds the blocks of the next column or page, and joins a paragraph, listing or table that goes on there.
func appendFlow(blocks, next []block) []block {
	const maxPassed = 12
	start := slices.IndexFunc(next, func(b block) bool { return !b.aside })
	if start < 0 {
		return append(blocks, next...)
	}
	rest := next[start]
	for i := len(blocks) - 1; i >= max(0, len(blocks)-maxPassed); i-- {
		b := &blocks[i]
		footnote := b.kind == paragraph && b.lines[0].size < 0.93*rest.size()
		if b.aside || footnote {
			continue
		}
		if b.absorb(rest) {
			next = slices.Delete(next, start, start+1)
		}
		break
	}
	return append(blocks, next...)
}

func (b *block) absorb(rest block) bool {
	if b.kind != rest.kind {
		return false
	}
	if b.kind == tabular {
		return b.table.absorb(rest.table)
	}
	end, start := *last(b.lines), rest.lines[0]
	if b.kind != paragraph || !b.open || !sameSize(end.size, start.size) || end.bold != start.bold ||
		!continuesSentence(start) && !end.endsWith(hyphenSigns+",") || end.endsWith(sentenceEnds) || markerOf(start.text()) != noMarker {
		return false
	}
	for _, i := range rest.breaks {
		b.breaks = append(b.breaks, len(b.lines)+i)
	}
	b.lines, b.open = append(b.lines, rest.lines...), rest.open
	return true
}
