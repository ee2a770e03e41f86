package layout

import (
	"cmp"
	"slices"
)

const (
	// maxDepth bounds how often a page is divided. Deeper columns are read as a table.
	maxDepth = 8
	// maxGutters bounds the white channels that are followed down a page at once.
	maxGutters = 48
	// gutterWork bounds the spans that are looked at beyond one pass, for a page that has very many.
	gutterWork = 20_000
)

// strip is the spans between two horizontal cuts that touch no text, from the left.
type strip struct {
	Box
	spans []span
}

// gutter is a white channel through the strips from first up to end.
type gutter struct {
	interval
	first, end int
}

// columns reads each stretch of columns one column after the other, and the text that spans them in its place.
func (r reader) columns(spans []span, depth int) []block {
	if depth == maxDepth || len(spans) < 4 || r.ctx.Err() != nil {
		return r.flow(spans)
	}
	strips := stripsOf(spans)
	dividers := r.dividers(strips)
	if len(dividers) == 0 {
		return r.flow(spans)
	}
	var blocks []block
	done := 0
	for _, g := range dividers {
		blocks = append(blocks, r.columns(spansIn(strips[done:g.first]), depth+1)...)
		first, second := g.sides(strips[g.first:g.end])
		if 2*countOf(first, span.rtl) > len(first) && 2*countOf(second, span.rtl) > len(second) {
			first, second = second, first
		}
		blocks = appendFlow(append(blocks, r.columns(first, depth+1)...), r.columns(second, depth+1))
		done = g.end
	}
	return append(blocks, r.columns(spansIn(strips[done:]), depth+1)...)
}

// dividers gives gutters that part columns of text, from the top. The taller of two that overlap is taken.
func (r reader) dividers(strips []strip) []gutter {
	candidates := guttersOf(strips)
	height := func(g gutter) float64 { return strips[g.end-1].Bottom - strips[g.first].Top }
	slices.SortStableFunc(candidates, func(a, b gutter) int { return cmp.Compare(height(b), height(a)) })
	taken := make([]bool, len(strips))
	var found []gutter
	budget := gutterWork + len(spansIn(strips))
	take := func(g gutter) {
		found = append(found, g)
		for i := g.first; i < g.end; i++ {
			taken[i] = true
		}
	}
	for _, candidate := range candidates {
		if r.ctx.Err() != nil || budget < 0 {
			break
		}
		if slices.Contains(taken[candidate.first:candidate.end], true) {
			continue
		}
		for _, s := range strips[candidate.first:candidate.end] {
			budget -= len(s.spans)
		}
		for _, g := range r.sections(candidate, strips) {
			if r.partsColumns(g, strips[g.first:g.end]) {
				take(g)
				continue
			}
			for _, part := range runsOf(strips[g.first:g.end], func(run []strip, next strip) bool { return next.Top-last(run).Bottom < 1.8*r.body.size }) {
				if g.end = g.first + len(part); r.partsBlocks(g, part) {
					take(g)
				}
				g.first = g.end
			}
		}
	}
	slices.SortFunc(found, func(a, b gutter) int { return cmp.Compare(a.first, b.first) })
	return found
}

func stripsOf(spans []span) []strip {
	spans = slices.Clone(spans)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.Top, b.Top) })
	var strips []strip
	for _, s := range spans {
		if len(strips) == 0 || s.Top >= last(strips).Bottom {
			strips = append(strips, strip{Box: s.Box})
		}
		*last(strips) = strip{last(strips).With(s.Box), append(last(strips).spans, s)}
	}
	for _, s := range strips {
		slices.SortStableFunc(s.spans, func(a, b span) int { return cmp.Compare(a.Left, b.Left) })
	}
	return strips
}

func spansIn(strips []strip) (spans []span) {
	for _, s := range strips {
		spans = append(spans, s.spans...)
	}
	return spans
}

// guttersOf follows each white stretch down the strips for as long as it stays wide enough.
func guttersOf(strips []strip) []gutter {
	spans := spansIn(strips)
	whole := boxOf(spans)
	least := spanGap * sizeOf(spans)
	var open, closed []gutter
	finish := func(g gutter, end int) {
		if g.end = end; g.from > whole.Left && g.to < whole.Right {
			closed = append(closed, g)
		}
	}
	for i, s := range strips {
		white := s.white(whole, least)
		var next []gutter
		followed := make([]bool, len(white))
		for _, g := range open {
			before := len(next)
			first, end := touching(white, g.from, g.to)
			for j := first; j < end; j++ {
				if narrowed := (interval{max(g.from, white[j].from), min(g.to, white[j].to)}); narrowed.length() >= least {
					next = append(next, gutter{interval: narrowed, first: g.first})
					followed[j] = followed[j] || narrowed.length() > white[j].length()-least
				}
			}
			if len(next) == before {
				finish(g, i)
			}
		}
		for j, w := range white {
			if !followed[j] {
				next = append(next, gutter{interval: w, first: i})
			}
		}
		open = distinct(next, least)
	}
	for _, g := range open {
		finish(g, len(strips))
	}
	return closed
}

// distinct keeps the oldest of the gutters that have come to be the same. They come oldest first.
func distinct(gutters []gutter, within float64) []gutter {
	var kept []gutter
	for _, g := range gutters {
		if len(kept) < maxGutters && !slices.ContainsFunc(kept, func(o gutter) bool { return near(o.from, g.from, within) && near(o.to, g.to, within) }) {
			kept = append(kept, g)
		}
	}
	return kept
}

func (s strip) white(whole Box, least float64) []interval {
	var white []interval
	x := whole.Left
	for _, sp := range s.spans {
		if sp.Left-x >= least {
			white = append(white, interval{x, sp.Left})
		}
		x = max(x, sp.Right)
	}
	if whole.Right-x >= least {
		white = append(white, interval{x, whole.Right})
	}
	return white
}

func (g gutter) sides(strips []strip) (left, right []span) {
	for _, s := range strips {
		i := countOf(s.spans, func(sp span) bool { return sp.Left < g.to })
		left, right = append(left, s.spans[:i]...), append(right, s.spans[i:]...)
	}
	return left, right
}

func sizeOf(spans []span) float64 {
	sizes := make([]float64, len(spans))
	for i, s := range spans {
		sizes[i] = s.size
	}
	return median(sizes)
}
