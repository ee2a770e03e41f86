package layout

import (
	"cmp"
	"slices"
	"sort"
)

const (
	// ruleSlack, in points, is how far apart two strokes may be and still be one line or touch.
	ruleSlack = 2.5
	// maxRules bounds the lines of each direction on a page. A page with more is a drawing, and is read without them.
	maxRules = 1000
)

// rule is a straight line at one coordinate, over a stretch of the other.
type rule struct {
	at float64
	interval
}

// rules holds the horizontal lines from the top and the vertical ones from the left.
type rules struct{ across, down []rule }

func rulesOf(boxes []Box, t turn) rules {
	var r rules
	for _, b := range boxes {
		switch b = t.box(b); {
		case !b.finite():
		case b.Width() > b.Height():
			r.across = append(r.across, rule{b.midY(), interval{b.Left, b.Right}})
		default:
			r.down = append(r.down, rule{b.midX(), interval{b.Top, b.Bottom}})
		}
	}
	if r = (rules{merged(r.across), merged(r.down)}); len(r.across) > maxRules || len(r.down) > maxRules {
		return rules{}
	}
	return r
}

// merged joins the pieces of lines that are drawn cell by cell or doubled.
func merged(pieces []rule) []rule {
	slices.SortFunc(pieces, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	var whole []rule
	for _, level := range runsOf(pieces, func(level []rule, r rule) bool { return r.at-level[0].at <= ruleSlack }) {
		at, start := level[0].at, len(whole)
		slices.SortFunc(level, func(a, b rule) int { return cmp.Compare(a.from, b.from) })
		for _, piece := range level {
			if len(whole) > start && piece.from <= last(whole).to+ruleSlack {
				last(whole).to = max(last(whole).to, piece.to)
			} else {
				whole = append(whole, rule{at, piece.interval})
			}
		}
	}
	return whole
}

// within gives the sorted lines whose coordinate lies in a stretch.
func within(sorted []rule, from, to float64) []rule {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i].at >= from }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return sorted[i].at > to })]
}

// crosses says that a line in a stretch passes a point of the other axis.
func crosses(sorted []rule, from, to, point float64) bool {
	return slices.ContainsFunc(within(sorted, from, to), func(r rule) bool { return r.from <= point && point <= r.to })
}

// between says that a vertical line parts two neighbours.
func (r rules) between(a, b word) bool {
	return len(r.down) > 0 && b.left > a.right && crosses(r.down, a.right-0.5, b.left+0.5, b.box().midY())
}

// under says that a horizontal line wider than an underlined word or two runs between two lines of a table.
func (r rules) under(above, below, table Box) bool {
	length := 0.0
	for _, line := range within(r.across, above.Bottom, below.Top) {
		length += max(0, min(line.to, table.Right)-max(line.from, table.Left))
	}
	return length > 0.7*table.Width()
}
