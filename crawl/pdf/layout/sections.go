package layout

import "slices"

// sections cuts off what only happens to leave a gutter free: a heading between two sets of columns, a note under
// columns that have ended together, or a row of names above them.
func (r reader) sections(g gutter, strips []strip) []gutter {
	oneSided := func(i int) bool { return strips[i].Right <= g.from || strips[i].Left >= g.to }
	// The short last line of a paragraph across the page is set closer to that than to the columns.
	if i := g.first; i > 0 && i+1 < g.end && oneSided(i) && strips[i].Top-strips[i-1].Bottom < strips[i+1].Top-strips[i].Bottom-0.3*r.body.size &&
		strips[i].Top-strips[i-1].Bottom < (r.body.leading-0.6)*r.body.size {
		g.first++
	}
	var cuts []gutter
	edges := g.tableEdges(strips)
	start, leftEnd, rightEnd := g.first, -1e9, 1e9
	for i := g.first; i < g.end; i++ {
		if i > start {
			head := strips[i].spans[0]
			gap := (strips[i].Top - strips[i-1].Bottom) / r.body.size
			level := near(leftEnd, rightEnd, 2*r.body.leading*r.body.size)
			heading := (head.bold || head.size > 1.15*r.body.size) && (i+1 == g.end || !oneSided(i+1) && strips[i+1].Top-strips[i].Bottom < 2.5*r.body.size)
			tail := g.end-i <= 3 && (i+1 == g.end || oneSided(i+1)) && oneSided(g.end-1)
			if level && oneSided(i) && gap > r.body.leading-0.3 && (heading || tail) && i-start > 1 || gap > 2 && r.standsApart(g, strips, i) || edges[i] {
				cuts, start = append(cuts, gutter{g.interval, start, i}), i
			}
		}
		if strips[i].Left < g.from {
			leftEnd = strips[i].Bottom
		}
		if strips[i].Right > g.to {
			rightEnd = strips[i].Bottom
		}
	}
	return append(cuts, gutter{g.interval, start, g.end})
}

// standsApart says that the few strips between a wide gap and an end of the gutter hold no running text.
func (r reader) standsApart(g gutter, strips []strip, gapBefore int) bool {
	const few = 6
	var part []strip
	switch above, below := gapBefore-g.first, g.end-gapBefore; {
	case above <= few && above < below:
		part = strips[g.first:gapBefore]
	case below <= few:
		part = strips[gapBefore:g.end]
	default:
		return false
	}
	left, right := g.sides(part)
	return len(part) == 1 || len(left) > 0 && len(right) > 0 && !r.sideOf(left, true).prose() && !r.sideOf(right, false).prose()
}

// tableEdges marks the strips at which a table across the gutter starts and ends: rows of short cells that were
// drawn one after the other.
func (g gutter) tableEdges(strips []strip) map[int]bool {
	const leastRows = 4
	edges := map[int]bool{}
	rows, drawn := 0, int32(-1)
	for i := g.first; i <= g.end; i++ {
		if i < g.end {
			spans := strips[i].spans
			n := countOf(spans, func(s span) bool { return s.Left < g.to })
			if n > 0 && n < len(spans) && !slices.ContainsFunc(spans, isRuled) && !spans[n-1].long() && !spans[n].long() && spans[0].words[0].order > drawn {
				rows, drawn = rows+1, spans[n].words[0].order
				continue
			}
		}
		if rows >= leastRows {
			edges[i-rows], edges[i] = true, true
		}
		rows, drawn = 0, -1
	}
	return edges
}
