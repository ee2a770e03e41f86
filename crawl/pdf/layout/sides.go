package layout

import (
	"slices"
	"sort"
)

// side is the text on one side of a gutter.
type side struct {
	Box
	// edge has each line's span that is nearest the gutter, from the top.
	edge []span
	// wrapped marks those that go on with a sentence from a full line above.
	wrapped []bool
	// full counts those of five words or more that fill the column.
	full int
}

func (r reader) sideOf(spans []span, left bool) side {
	s := side{Box: boxOf(spans)}
	var widths []float64
	for _, l := range linesOf(spans, r.rules) {
		// The wide spaces of justified text, and the one after a list's mark, do not end a line.
		runs := runsOf(l.spans, func(run []span, next span) bool {
			gap := next.Left - last(run).Right
			return gap < 1.5*next.size && len(run) == 1 && markerOf(run[0].text()) != noMarker
		})
		nearest := runs[0]
		if left {
			nearest = *last(runs)
		}
		s.edge = append(s.edge, joined(nearest))
		widths = append(widths, last(s.edge).Width())
	}
	slices.Sort(widths)
	width := widths[len(widths)*4/5]
	s.wrapped = make([]bool, len(s.edge))
	for i, sp := range s.edge {
		if !sp.long() || sp.Width() < 0.7*width {
			continue
		}
		if sp.length() >= 5 {
			s.full++
		}
		if i+1 < len(s.edge) {
			next := s.edge[i+1]
			s.wrapped[i+1] = continuesSentence(next) && !sp.endsWith(":") && next.overlapsAcross(sp.Box) && next.base-sp.base < 1.35*r.body.leading*sp.size
		}
	}
	return s
}

func (s side) prose() bool {
	wrapped := countOf(s.wrapped, func(w bool) bool { return w })
	return wrapped > 0 && 10*wrapped >= 3*len(s.edge) || wrapped >= 8 && 5*wrapped >= len(s.edge)
}

// sentences says that nearly every line is long, whatever it starts with.
func (s side) sentences() bool { return s.full >= 3 && 4*s.full >= 3*len(s.edge) }

// beside gives the index of the line whose baseline is nearest.
func (s side) beside(o span) int {
	i := sort.Search(len(s.edge), func(i int) bool { return s.edge[i].base >= o.base })
	if i == len(s.edge) || i > 0 && o.base-s.edge[i-1].base < s.edge[i].base-o.base {
		return i - 1
	}
	return i
}

// interrupts says that o's lines stand beside the middle of s's sentences, which the cells of a row do not.
func (s side) interrupts(o side) bool {
	count := countOf(o.edge, func(sp span) bool {
		i := s.beside(sp)
		return s.wrapped[i] && near(s.edge[i].base, sp.base, sp.size)
	})
	return count >= 3 && 3*count >= len(o.edge) || slices.ContainsFunc(o.edge, func(sp span) bool { return sp.ruled != nil })
}

// partsColumns tells columns that are read one after the other from those of a table or a form, which are read across.
func (r reader) partsColumns(g gutter, strips []strip) bool {
	leftSpans, rightSpans := g.sides(strips)
	if len(leftSpans) == 0 || len(rightSpans) == 0 {
		return false
	}
	left, right := r.sideOf(leftSpans, true), r.sideOf(rightSpans, false)
	if min(left.Bottom, right.Bottom) <= max(left.Top, right.Top) || 2*countOf(left.edge, isLabel) > len(left.edge) {
		return false
	}
	if slices.ContainsFunc(leftSpans, isRuled) || slices.ContainsFunc(rightSpans, isRuled) {
		return true
	}
	fewer, more := left, right
	if len(left.edge) > len(right.edge) {
		fewer, more = right, left
	}
	level := countOf(fewer.edge, func(s span) bool { return near(more.edge[more.beside(s)].base, s.base, 0.2*s.size) })
	size := sizeOf(leftSpans)
	wide := min(left.Width(), right.Width()) > 10*size
	inTurn := drawnInTurn(leftSpans, rightSpans)
	switch {
	case (left.prose() || left.sentences()) && (right.prose() || right.sentences()):
		return inTurn || !r.inRows(g, strips)
	case r.ruledAcross(strips) >= 3 && !left.prose() && !right.prose():
		return false
	case inTurn && wide && len(fewer.edge) >= 3 && 10*level < 8*len(fewer.edge):
		return true
	case r.inRows(g, strips) || !inTurn && 2*countOf(right.edge, span.numeric) > len(right.edge):
		return false
	case 10*level >= 8*len(fewer.edge) && (!inTurn || !wide):
		return false
	case left.prose() && (left.interrupts(right) || inTurn && wide), right.prose() && (right.interrupts(left) || inTurn && wide):
		return true
	case inTurn && wide && len(fewer.edge) >= 15 && near(left.Width(), right.Width(), 0.1*left.Width()):
		return 2*countOf(right.edge, span.numeric) < len(right.edge)
	}
	return len(fewer.edge) >= 3 && 2*level < len(fewer.edge) && inTurn
}

// partsBlocks recognises short blocks side by side, such as two addresses, or an address and some labelled values.
func (r reader) partsBlocks(g gutter, strips []strip) bool {
	leftSpans, rightSpans := g.sides(strips)
	if len(leftSpans) < 2 || len(rightSpans) < 2 || slices.ContainsFunc(spansIn(strips), isRuled) || g.length() < 2*sizeOf(leftSpans) {
		return false
	}
	left, right := r.sideOf(leftSpans, true), r.sideOf(rightSpans, false)
	uneven, inTurn := len(left.edge) != len(right.edge), drawnInTurn(leftSpans, rightSpans)
	if 2*countOf(left.edge, isLabel) > len(left.edge) {
		return false
	}
	if len(right.edge) > 1 && 3*countOf(right.edge, startsWithLabel) > 2*len(right.edge) {
		return uneven || inTurn
	}
	// A column of a table may have gaps or numbers, and has its rows in common with the others.
	solid := func(s side, spans []span) bool {
		return len(spans) == len(s.edge) && len(spans) <= 8 && s.Height() < 1.15*r.body.leading*sizeOf(spans)*float64(len(spans)) &&
			3*countOf(spans, span.numeric) <= len(spans)
	}
	return uneven && inTurn && solid(left, leftSpans) && solid(right, rightSpans) && left.edge[0].bold == right.edge[0].bold && !every(leftSpans, isBold)
}

func isRuled(s span) bool { return s.ruled != nil }

// drawnInTurn says that one side was drawn wholly before the other. That is weak evidence, since some tables are too.
func drawnInTurn(a, b []span) bool {
	// Only what stands side by side tells.
	boxA, boxB := boxOf(a), boxOf(b)
	beside := func(spans []span, other Box) []span {
		return slices.DeleteFunc(slices.Clone(spans), func(s span) bool { return isRuled(s) || s.Bottom < other.Top || s.Top > other.Bottom })
	}
	if a, b = beside(a, boxB), beside(b, boxA); len(a) == 0 || len(b) == 0 {
		return false
	}
	middle := func(spans []span) int32 { return spans[len(spans)/2].words[0].order }
	if middle(a) > middle(b) {
		a, b = b, a
	}
	start := slices.MinFunc(b, func(x, y span) int { return int(x.words[0].order - y.words[0].order) }).words[0].order
	return 10*countOf(a, func(s span) bool { return s.words[0].order > start }) <= len(a)
}

// inRows says that rules or gaps across both sides part the text into rows whose cells start or centre together.
func (r reader) inRows(g gutter, strips []strip) bool {
	whole := boxOf(spansIn(strips))
	size := sizeOf(spansIn(strips))
	tight := (r.body.leading - 0.85) * size
	rows := runsOf(strips, func(row []strip, next strip) bool {
		return next.Top-last(row).Bottom < tight+0.2*size && !r.rules.under(last(row).Box, next.Box, whole)
	})
	var level, uneven, byCell int
	for _, row := range rows {
		if left, right := g.sides(row); len(left) > 0 && len(right) > 0 {
			a, b := boxOf(left), boxOf(right)
			if near(a.Top, b.Top, 0.3*size) || near(a.midY(), b.midY(), 0.3*size) {
				if level++; min(len(left), len(right)) > 1 && drawnInTurn(left, right) {
					byCell++
				}
				if !near(a.Height(), b.Height(), size/2) {
					uneven++
				}
			}
		}
	}
	return level >= 2 && 4*level >= 3*len(rows) && (uneven > 0 && level >= 3 || byCell >= 2 || r.ruledAcross(strips) >= 2)
}

func (r reader) ruledAcross(strips []strip) (count int) {
	whole := boxOf(spansIn(strips))
	for i := 1; i < len(strips); i++ {
		if r.rules.under(strips[i-1].Box, strips[i].Box, whole) {
			count++
		}
	}
	return count
}
