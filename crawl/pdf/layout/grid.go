package layout

import (
	"slices"
	"sort"
)

// maxGridCells is more than a page can show legibly.
const maxGridCells = 20_000

// grid is a set of lines that touch one another, and the coordinates of its columns' and rows' edges.
type grid struct {
	Box
	rules
	xs, ys []float64
}

// withGrids puts one span in the place of the text of each fully ruled table.
func (r reader) withGrids(spans []span) []span {
	for _, g := range gridsOf(r.rules) {
		var inside, outside []span
		if r.ctx.Err() != nil || !slices.ContainsFunc(spans, func(s span) bool { return g.HoldsMiddleOf(s.Box) }) {
			continue
		}
		for _, s := range spans {
			if s.ruled == nil && g.HoldsMiddleOf(s.Box) {
				inside = append(inside, s)
			} else {
				outside = append(outside, s)
			}
		}
		if t := r.gridTable(g, inside); t != nil {
			box := Box{g.Left, g.Top + ruleSlack, g.Right, g.Bottom - ruleSlack}
			spans = append(outside, span{Box: box, base: g.Top, size: inside[0].size, ruled: r.tableBlocks(t)})
		}
	}
	return spans
}

// gridsOf gives the smaller grids first, so that a table comes before a frame around it.
func gridsOf(all rules) []grid {
	sets := newSets(len(all.across) + len(all.down))
	for i, h := range all.across {
		for j, v := range all.down {
			if h.from-ruleSlack <= v.at && v.at <= h.to+ruleSlack && v.from-ruleSlack <= h.at && h.at <= v.to+ruleSlack {
				sets.join(i, len(all.across)+j)
			}
		}
	}
	members := make([]rules, len(all.across))
	for i, h := range all.across {
		set := &members[sets.find(i)]
		set.across = append(set.across, h)
	}
	for j, v := range all.down {
		if root := sets.find(len(all.across) + j); root < len(members) {
			members[root].down = append(members[root].down, v)
		}
	}
	var grids []grid
	for _, m := range members {
		if len(m.down) == 0 {
			continue
		}
		g := grid{rules: m, xs: edges(m.down, m.across), ys: edges(m.across, m.down)}
		g.Box = Box{g.xs[0], g.ys[0], *last(g.xs), *last(g.ys)}
		if len(g.xs) > 2 && len(g.ys) > 2 && len(g.xs)*len(g.ys) <= maxGridCells {
			grids = append(grids, g)
		}
	}
	sort.SliceStable(grids, func(i, j int) bool { return grids[i].Width()*grids[i].Height() < grids[j].Width()*grids[j].Height() })
	return grids
}

// edges gives the coordinates of lines, and the ends of the crossing lines for a table with no frame.
func edges(lines, crossing []rule) []float64 {
	var at []float64
	for _, l := range lines {
		at = append(at, l.at)
	}
	from, to := at[0], *last(at)
	for _, c := range crossing {
		from, to = min(from, c.from), max(to, c.to)
	}
	at = slices.Concat([]float64{from}, at, []float64{to})
	var apart []float64
	for _, x := range at {
		if len(apart) == 0 || x-*last(apart) > 2*ruleSlack {
			apart = append(apart, x)
		}
	}
	return apart
}

// gridTable gives nil if the lines do not part the text into rows and columns, as those of a frame or a chart do not.
func (r reader) gridTable(g grid, spans []span) *table {
	width, height := len(g.xs)-1, len(g.ys)-1
	cells := g.cells()
	texts := make([][]span, width*height)
	for _, s := range spans {
		x := min(max(sort.SearchFloat64s(g.xs, s.midX())-1, 0), width-1)
		y := min(max(sort.SearchFloat64s(g.ys, s.midY())-1, 0), height-1)
		home := cells.find(y*width + x)
		texts[home] = append(texts[home], s)
	}
	t := &table{Box: g.Box}
	for x := range width {
		t.columns = append(t.columns, interval{g.xs[x], g.xs[x+1]})
	}
	var filled, crowded, lines int
	for y := range height {
		row := make(row, width)
		for x := range row {
			home := cells.find(y*width + x)
			if row[x].joinsLeft = x > 0 && cells.find(y*width+x-1) == home; home != y*width+x {
				row[x].joinsAbove = !row[x].joinsLeft
				continue
			}
			for _, l := range linesOf(texts[home], rules{}) {
				row[x].lines = append(row[x].lines, joined(l.spans))
				if lines++; len(l.spans) > 1 && l.spans[1].Left-l.spans[0].Right > 2*l.size {
					crowded++
				}
			}
		}
		if row.filled() > 1 {
			filled++
		}
		if row.filled() > 0 {
			t.rows = append(t.rows, row)
		}
	}
	if filled == 0 || len(t.rows) < 2 && height > 3 || 3*crowded > lines || lines > 15*width*len(t.rows) && !slices.ContainsFunc(t.rows, row.holdsRows) {
		return nil
	}
	t.rows = r.splitBands(t)
	t.dropEmptyColumns()
	t.gridded = true
	return t
}

// cells joins the squares that no line parts. The first square of a cell stands for it.
func (g grid) cells() sets {
	width, height := len(g.xs)-1, len(g.ys)-1
	cells := newSets(width * height)
	for y := range height {
		for x := range width {
			square := Box{g.xs[x], g.ys[y], g.xs[x+1], g.ys[y+1]}
			if x > 0 && !crosses(g.down, square.Left-ruleSlack, square.Left+2*ruleSlack, square.midY()) {
				cells.join(y*width+x-1, y*width+x)
			}
			if y > 0 && !crosses(g.across, square.Top-ruleSlack, square.Top+2*ruleSlack, square.midX()) {
				cells.join((y-1)*width+x, y*width+x)
			}
		}
	}
	return cells
}

func (c cell) numbers() bool { return len(c.lines) > 1 && every(c.lines, span.numeric) }

// holdsRows says that two cells have several lines, and one of them nothing but numbers or many short entries.
func (r row) holdsRows() bool {
	return countOf(r, func(c cell) bool { return len(c.lines) > 1 }) > 1 &&
		slices.ContainsFunc(r, func(c cell) bool {
			return c.numbers() || len(c.lines) > 3 && every(c.lines, func(s span) bool { return s.length() <= 2 })
		})
}

// splitBands finds the rows of a table that has lines around its body but none within it.
func (r reader) splitBands(t *table) []row {
	// A header, the body and its totals make at most five bands, and only a table of numbers has totals.
	most := 2
	if slices.ContainsFunc(t.rows, func(band row) bool { return slices.ContainsFunc(band, cell.numbers) }) {
		most = 5
	}
	if countOf(t.rows, func(band row) bool { return band.filled() > 1 }) > most {
		return t.rows
	}
	var rows []row
	for _, band := range t.rows {
		if !band.holdsRows() {
			rows = append(rows, band)
			continue
		}
		var spans []span
		for _, c := range band {
			spans = append(spans, c.lines...)
		}
		rows = append(rows, r.rowsOf(linesOf(spans, r.rules), t)...)
	}
	return rows
}

// sets partitions the numbers below its length. The least member of a set stands for it.
type sets []int

func newSets(size int) sets {
	s := make(sets, size)
	for i := range s {
		s[i] = i
	}
	return s
}

func (s sets) find(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(i, j int) {
	i, j = s.find(i), s.find(j)
	s[max(i, j)] = min(i, j)
}
