package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
)

// lookAhead is how many rows are searched for a table's header, and for its width.
const lookAhead = 20

// block is rows that make one table, or a paragraph each.
type block struct {
	rows            []row
	isTable, headed bool
}

// blocks splits a sheet into tables and the text around them. A blank row ends a table only if what follows is
// a header, or lone cells up to a header or the sheet's end.
func (s *Sheet) blocks(rows []row) (all []block) {
	if !slices.ContainsFunc(rows, func(r row) bool { return len(r) > 1 }) && len(rows) > 1 && sameColumn(rows) {
		return []block{{rows: rows, isTable: true, headed: rows[0].labels()}}
	}
	for len(rows) > 0 {
		start := s.tableStart(rows)
		all = append(all, block{rows: rows[:start]})
		if rows = rows[start:]; len(rows) == 0 {
			break
		}
		end := s.tableEnd(rows)
		all = append(all, block{rows: rows[:end], isTable: true, headed: end > 1 && (s.heads(rows[0]) || labelsFigures(rows[:end]))})
		rows = rows[end:]
	}
	return all
}

func sameColumn(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r[0].Column != rows[0][0].Column })
}

func (s *Sheet) heads(r row) bool {
	return s.HeaderRows[r[0].Row] || r.labels() || r.bold() || r.periods()
}

// labelsFigures reports whether the first row has a label above a column of figures, although it has figures too,
// as in "Town, Area, 2024-01".
func labelsFigures(rows []row) bool {
	sample := rows[1:min(len(rows), lookAhead)]
	return !rows[0].isFigure() && slices.ContainsFunc(rows[0], func(head Cell) bool {
		return strings.ContainsFunc(head.Text[0].Text, unicode.IsLetter) && len(sample) > 1 && !slices.ContainsFunc(sample, func(r row) bool {
			i, found := slices.BinarySearchFunc(r, head.Column, func(c Cell, column int) int { return c.Column - column })
			return !found || !r[i:].isFigure()
		})
	})
}

// periods reports whether a row is a label and then several dates, as above a plan by month.
func (r row) periods() bool {
	return len(r) > 3 && r[:1].labels() && !slices.ContainsFunc(r[1:], func(c Cell) bool { return c.Text[0].Date == "" })
}

// tableStart returns how many rows of titles come before the first table.
func (s *Sheet) tableStart(rows []row) int {
	start := s.loneRows(rows)
	if start+2 < len(rows) && spreadGroups(rows[start], rows[start+1]) {
		return start
	}
	// Short rows such as "Date: 1 May" are titles too, if a header of at least twice their width follows.
	widest := 0
	for i := start; i < min(len(rows), start+lookAhead) && !s.HeaderRows[rows[start][0].Row]; i++ {
		r := rows[i]
		if i > start && s.beginsAfterGap(rows[i-1], r) && rows[start].labels() && rows[start].bold() {
			break // the short rows are a table of their own
		}
		aboveFigures := len(r) > widest+1 && i+1 < len(rows) && !rows[i+1].labels()
		wider := len(r) > 2*widest || aboveFigures || len(r) > widest && widest <= 2 && r.bold() && !rows[start].bold()
		if i > start && i < len(rows)-1 && (s.HeaderRows[r[0].Row] || wider && s.heads(r)) && widest <= 2 {
			if start = i; groups(rows[i-1], r) {
				start--
			}
			break
		}
		widest = max(widest, len(r))
	}
	return start
}

// loneRows counts the leading rows that have one cell, but for one that groups the columns of a header.
func (s *Sheet) loneRows(rows []row) int {
	n := 0
	for n < len(rows) && len(rows[n]) == 1 && !s.HeaderRows[rows[n][0].Row] && (n+1 == len(rows) || !groups(rows[n], rows[n+1])) {
		n++
	}
	// A row of one cell straight above rows with figures is a header whose other columns have no name.
	if n > 0 && n < len(rows) && rows[n-1][0].Column > rows[n][0].Column && rows[n-1][0].Columns == 1 &&
		rows[n-1][0].Row+1 == rows[n][0].Row && !s.heads(rows[n]) {
		n--
	}
	return n
}

// groups reports whether a row's merged cells name groups of the columns in the row straight below.
func groups(upper, lower row) bool {
	if upper[0].Row+1 != lower[0].Row || len(lower) < 2 {
		return false
	}
	last := lower[len(lower)-1].Column
	return slices.ContainsFunc(upper, func(c Cell) bool {
		return c.Columns > 1 && c.Column < last && (c.Column > lower[0].Column || len(upper) > 1 && c.Column+c.Columns <= last)
	})
}

// spreadGroups widens the cells of a row that names groups of columns without merging, as CSV must. It does so only
// above labels that repeat, such as "Q1, Q2, Q1, Q2", and reports whether it did.
func spreadGroups(upper, lower row) bool {
	if upper[0].Row+1 != lower[0].Row || len(upper) >= len(lower) || !upper.labels() || !lower.labels() ||
		slices.ContainsFunc(upper, func(c Cell) bool { return c.Columns > 1 }) {
		return false
	}
	distinct := map[string]bool{}
	for _, cell := range lower {
		distinct[cell.Text[0].Text] = true
	}
	if len(lower)-len(distinct) < 2 {
		return false
	}
	end := lower[len(lower)-1].Column + 1
	for i := len(upper) - 1; i >= 0; i-- {
		upper[i].Columns, end = max(end-upper[i].Column, 1), upper[i].Column
	}
	return true
}

// tableEnd returns how many rows the table at the top has.
func (s *Sheet) tableEnd(rows []row) int {
	widest, bottom := 0, 0
	for i := 0; i < len(rows); i++ {
		r := rows[i]
		if i > 1 && s.HeaderRows[r[0].Row] {
			return i
		}
		// Notes straight below a table are told from its rows by being merged across it.
		if i > 1 && len(r) == 1 && r[0].Columns >= max(widest, 2) && len(rows)-i <= lookAhead && s.loneRows(rows[i:]) == len(rows)-i {
			return i
		}
		if i > 0 && r[0].Row > bottom && s.beginsAfterGap(rows[i-1], r) {
			lone := s.loneRows(rows[i:])
			if i+lone == len(rows) && !slices.ContainsFunc(rows[i:], row.isFigure) || i > 1 && s.beginsTable(rows[i+lone:], widest) {
				return i
			}
			i += max(lone-1, 0)
		}
		widest = max(widest, len(r))
		for _, cell := range r {
			bottom = max(bottom, cell.Row+cell.Rows)
		}
	}
	return len(rows)
}

func (r row) isFigure() bool { return markup.IsFigure(r[0].Text[0].Text) }

// beginsAfterGap reports whether a row that is blank, and not hidden, comes straight after upper.
func (s *Sheet) beginsAfterGap(upper, lower row) bool {
	next, _ := s.HiddenRows.skip(upper[0].Row+1, 1)
	return next < lower[0].Row
}

// beginsTable reports whether rows begin with a header, and so do not go on with a table of some width above them.
func (s *Sheet) beginsTable(rows []row, width int) bool {
	if len(rows) < 2 {
		return false
	}
	head, next := rows[0], rows[1]
	if s.HeaderRows[head[0].Row] || groups(head, next) && head.labels() {
		return true
	}
	return head.labels() && (head.bold() && !next.bold() || len(head) > width || len(head) >= len(next) && !next.labels())
}
