package layout

import "slices"

// rowsOf puts each span in its column, and the further lines of wrapped cells in the row that they belong to.
func (r reader) rowsOf(lines []line, t *table) []row {
	single := make([]row, len(lines))
	for i, l := range lines {
		single[i] = t.place(l)
	}
	ruled := make([]bool, len(lines))
	for i := 1; i < len(lines); i++ {
		ruled[i] = r.rules.under(lines[i-1].Box, lines[i].Box, t.Box)
	}
	// Rules part all the rows if there are more of them than a header and a total account for.
	rulesCount := countOf(ruled, func(is bool) bool { return is })
	allRuled := rulesCount >= 2 && 5*rulesCount >= len(lines)
	tight, padded := spacing(lines, single)
	var rows []row
	for i, next := range single {
		if i > 0 && !ruled[i] {
			current, pitch := *last(rows), (lines[i].base-lines[i-1].base)/lines[i].size
			near := pitch < min(tight+0.12, 1.25*r.body.leading)
			if pitch < 0.85 && !single[i-1].shares(next) || (near || allRuled && pitch < 1.7) && t.continues(current, next, padded || allRuled) {
				for x := range current {
					current[x].lines = append(current[x].lines, next[x].lines...)
					current[x].joinsLeft = current[x].joinsLeft && !current[x].filled()
				}
				continue
			}
		}
		rows = append(rows, next)
	}
	return rows
}

func (t *table) place(l line) row {
	cells := make(row, len(t.columns))
	texts := make([][]span, len(cells))
	for _, s := range l.spans {
		first, end := touching(t.columns, s.Left, s.Right)
		first = min(first, len(cells)-1)
		for x := first + 1; x < end; x++ {
			cells[x].joinsLeft = true
		}
		texts[first] = append(texts[first], s)
	}
	for x, spans := range texts {
		if len(spans) > 0 {
			cells[x] = cell{lines: []span{joined(spans)}}
		}
	}
	return cells
}

// spacing gives the least distance between two lines of a column, and whether rows are set further apart than that.
func spacing(lines []line, single []row) (tight float64, padded bool) {
	tight = 1e9
	for i := 1; i < len(lines); i++ {
		for j := max(0, i-2); j < i; j++ {
			if pitch := (lines[i].base - lines[j].base) / lines[i].size; single[j].shares(single[i]) && pitch > 0.85 {
				tight = min(tight, pitch)
			}
		}
	}
	wider := 0
	for i := 1; i < len(lines); i++ {
		if (lines[i].base-lines[i-1].base)/lines[i].size > tight+0.12 {
			wider++
		}
	}
	return tight, tight < 1.6 && wider > 0 && 10*wider >= len(lines)
}

func (r row) shares(o row) bool {
	for x := range r {
		if len(r[x].lines) > 0 && len(o[x].lines) > 0 {
			return true
		}
	}
	return false
}

// continues says that a line close under a row holds the rest of its cells. In a table whose rows are set apart the
// closeness says most of it; otherwise each cell above must have run out of room.
func (t *table) continues(current, next row, setApart bool) bool {
	var wraps, lower, fresh int
	for x, c := range next {
		if len(c.lines) == 0 {
			continue
		}
		if len(current[x].lines) == 0 {
			fresh++
			continue
		}
		above, below := *last(current[x].lines), c.lines[0]
		if above.numeric() && below.numeric() || isLabel(above) || startsWithLabel(below) && startsWithLabel(current[x].lines[0]) {
			return false
		}
		if above.Width()+firstWordWidth(below)+below.size/4 > 0.85*t.columns[x].length() && above.bold == below.bold && sameSize(above.size, below.size) {
			if wraps++; continuesSentence(below) && above.length() > 1 || above.endsWith(hyphenSigns+",") {
				lower++
			} else if above.length() < 3 && !setApart && !above.bold {
				wraps--
			}
		}
	}
	filled, first := next.filled(), len(next[0].lines) > 0
	switch {
	case fresh == filled:
		return setApart
	case first && filled >= current.filled() && filled > 1:
		return setApart && wraps == filled && (lower > 0 || next.bold())
	case setApart:
		return !first || wraps > 0 || filled == 1
	case first:
		return lower == filled
	}
	return wraps == filled && (lower > 0 || filled == 1) || filled == 1 && current.filled() == 2 && slices.ContainsFunc(current[0].lines, isLabel) && fresh == 0
}
