package layout

import (
	"slices"
	"strings"
)

// table has a cell for every column in every row.
type table struct {
	Box
	columns []interval
	rows    []row
	// header says that the first row names the columns, and labelled that the first column names the rows.
	header, labelled bool
	// gridded says that lines part all the cells, and underlined that one runs under the first row.
	gridded, underlined bool
}

type row []cell

// cell is empty if it is a part of the cell to its left or above it.
type cell struct {
	lines                 []span
	joinsLeft, joinsAbove bool
}

func (c cell) filled() bool  { return len(c.lines) > 0 }
func (c cell) bold() bool    { return c.filled() && every(c.lines, isBold) }
func (c cell) numeric() bool { return len(c.lines) == 1 && c.lines[0].numeric() }

func (c cell) text() string {
	texts := make([]string, len(c.lines))
	for i, l := range c.lines {
		texts[i] = l.text()
	}
	return strings.Join(texts, " ")
}

func (r row) filled() int { return countOf(r, cell.filled) }
func (r row) bold() bool  { return r.filled() > 0 && countOf(r, cell.bold) == r.filled() }

func (r row) spans() (spans []span) {
	for _, c := range r {
		spans = append(spans, c.lines...)
	}
	return spans
}

func (r row) box() Box { return boxOf(r.spans()) }

// width counts the columns of the cell that starts at x.
func (r row) width(x int) int {
	end := x + 1
	for end < len(r) && r[end].joinsLeft {
		end++
	}
	return end - x
}

// height counts the rows of the cell that starts at x and y.
func (t *table) height(x, y int) int {
	end := y + 1
	for end < len(t.rows) && t.rows[end][x].joinsAbove && !t.rows[end][x].filled() && t.rows[end].width(x) == t.rows[y].width(x) {
		end++
	}
	return end - y
}

func (t *table) column(x int) row {
	cells := make(row, len(t.rows))
	for y, r := range t.rows {
		cells[y] = r[x]
	}
	return cells
}

func (t *table) dropEmptyColumns() {
	for x := len(t.columns) - 1; x >= 0; x-- {
		if t.column(x).filled() == 0 {
			t.columns = slices.Delete(t.columns, x, x+1)
			for y, r := range t.rows {
				if x+1 < len(r) && r[x+1].joinsLeft && !r[x].joinsLeft {
					r[x+1] = r[x]
				}
				t.rows[y] = slices.Delete(r, x, x+1)
			}
		}
	}
}

// part gives the rows that have text in a range of columns.
func (t *table) part(rows []row, from, to int) *table {
	p := &table{Box: t.Box, columns: slices.Clone(t.columns[from:to])}
	for _, r := range rows {
		if r = slices.Clone(r[from:to]); r.filled() > 0 {
			r[0].joinsLeft = false
			p.rows = append(p.rows, r)
		}
	}
	return p
}

// tableBlocks gives a table, or the groups of labels and values that it consists of.
func (r reader) tableBlocks(t *table) []block {
	if spans := t.rows[0].spans(); 2*countOf(spans, span.rtl) > len(spans) {
		t.mirror()
	}
	if pairs := t.labelsAboveValues(); pairs != nil {
		return pairs.blocks()
	}
	if t.header = t.hasHeader(); t.header {
		return t.withTotalsApart()
	}
	var blocks []block
	for _, group := range t.labelGroups() {
		blocks = append(blocks, group.blocks()...)
	}
	return blocks
}

// blocks gives a table of one column as lines of text.
func (t *table) blocks() []block {
	switch {
	case len(t.rows) == 0:
		return nil
	case len(t.columns) > 1:
		return []block{{kind: tabular, table: t}}
	}
	var blocks []block
	for _, r := range t.rows {
		blocks = append(blocks, block{lines: r[0].lines})
	}
	return blocks
}

// mirror puts the columns in the order of writing that runs from the right.
func (t *table) mirror() {
	slices.Reverse(t.columns)
	for y, r := range t.rows {
		parts := runsOf(r, func(_ []cell, c cell) bool { return c.joinsLeft })
		slices.Reverse(parts)
		t.rows[y] = slices.Concat(parts...)
	}
}

func (t *table) hasHeader() bool {
	first := t.rows[0]
	if len(t.rows) < 2 || first.filled() < 2 || slices.ContainsFunc(first.spans(), startsWithLabel) {
		return false
	}
	if first.bold() {
		return !t.rows[1].bold() || len(t.rows) > 2 && !t.rows[2].bold()
	}
	if first[0].bold() || slices.ContainsFunc(first, cell.numeric) {
		return t.underlined && len(t.columns) > 2 && !first[0].bold() && len(t.rows) > 2 && !first[0].numeric()
	}
	for x := range t.columns {
		below := t.column(x)[1:]
		numbers := countOf(below, cell.numeric)
		if first[x].filled() && numbers > 0 && numbers == below.filled() && (len(t.columns) > 2 || numbers > 2) {
			return true
		}
	}
	return len(t.columns) > 2 && (t.underlined || t.gridded || len(t.rows) > 2) && first.filled() == len(first) &&
		every(first.spans(), func(s span) bool {
			return s.length() <= 3 && !s.mono && !continuesSentence(s) && !strings.ContainsAny(s.text(), "0123456789")
		})
}

// absorb takes the rows of a table that goes on in the next column or page.
func (t *table) absorb(rest *table) bool {
	if len(t.columns) != len(rest.columns) || t.labelled != rest.labelled || t.gridded != rest.gridded {
		return false
	}
	if t.header && slices.EqualFunc(t.rows[0], rest.rows[0], func(a, b cell) bool { return a.text() == b.text() }) {
		t.rows = append(t.rows, rest.rows[1:]...)
		return true
	}
	inLine := slices.EqualFunc(t.columns, rest.columns, func(a, b interval) bool { return a.from < b.to && b.from < a.to })
	if !inLine || rest.header && (rest.rows[0].bold() || !rest.gridded) || t.labelled || !t.header {
		return false
	}
	t.rows = append(t.rows, rest.rows...)
	return true
}
