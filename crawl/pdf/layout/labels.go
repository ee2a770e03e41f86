package layout

import (
	"slices"
	"strings"
)

const (
	colons        = ":："
	maxLabelWords = 6
)

func isLabel(s span) bool { return s.endsWith(colons) && s.length() <= maxLabelWords }

// startsWithLabel says that one of the first three words ends with a colon.
func startsWithLabel(s span) bool {
	return slices.ContainsFunc(s.words[:min(len(s.words), 3)], func(w word) bool { return strings.ContainsRune(colons, lastRune(w.text)) })
}

func (c cell) label() bool { return c.filled() && isLabel(*last(c.lines)) }

// name says that a cell could name a value.
func (c cell) name() bool {
	return c.filled() && !c.numeric() && hasLetter(c.lines[0].text()) && c.lines[0].length() <= maxLabelWords
}

// labelsAboveValues turns rows of labels, each over a row of values, into a row for each pair. It gives nil for any other table.
func (t *table) labelsAboveValues() *table {
	if len(t.rows)%2 != 0 {
		return nil
	}
	pairs := &table{Box: t.Box, columns: make([]interval, 2), labelled: true}
	for y := 0; y < len(t.rows); y += 2 {
		for x, label := range t.rows[y] {
			value := t.rows[y+1][x]
			if !label.filled() && !value.filled() {
				continue
			}
			if !label.name() || value.label() {
				return nil
			}
			// One bold row over another row is a table with a header.
			marked := label.label() || !value.filled() && len(pairs.rows) > 0 ||
				value.filled() && (label.lines[0].size < 0.9*value.lines[0].size && (len(t.rows) > 2 || !label.bold()) || len(t.rows) > 2 && label.bold() && !value.bold())
			if !marked {
				return nil
			}
			pairs.rows = append(pairs.rows, row{{lines: label.lines}, {lines: value.lines}})
		}
	}
	return pairs
}

// labelGroups cuts a table without a header before each column of labels, and after the values beside it.
func (t *table) labelGroups() []*table {
	var groups []*table
	start := 0
	for x := 0; x+1 < len(t.columns); x++ {
		if !t.labels(x) {
			continue
		}
		if x > start {
			groups = append(groups, t.part(t.rows, start, x))
		}
		end := x + 2
		for end < len(t.columns) && !t.labels(end) && t.follows(end, x) {
			end++
		}
		pairs := t.part(t.rows, x, end)
		pairs.labelled = end == x+2
		groups, start, x = append(groups, pairs), end, end-1
	}
	switch {
	case start == 0 && t.selfLabelled():
		for x := range t.columns {
			groups = append(groups, t.part(t.rows, x, x+1))
		}
	case start == 0:
		return []*table{t}
	case start < len(t.columns):
		groups = append(groups, t.part(t.rows, start, len(t.columns)))
	}
	return groups
}

// labels says that a column names the values in the next, by colons or by bold type.
func (t *table) labels(x int) bool {
	if x+1 >= len(t.columns) {
		return false
	}
	names, values := t.column(x), t.column(x+1)
	if 2*countOf(values, cell.label) > values.filled() {
		return false
	}
	return 3*countOf(names, cell.label) >= 2*names.filled() && names.filled() > 0 ||
		countOf(names, cell.name) == names.filled() && names.bold() && 2*countOf(values, cell.bold) < values.filled()
}

// follows says that a column has text only in rows that have a label.
func (t *table) follows(x, labels int) bool {
	return every(t.rows, func(r row) bool { return !r[x].filled() || r[labels].filled() && !startsWithLabel(r[x].lines[0]) })
}

// selfLabelled says that the cells of a column hold both label and value, so that the rows mean nothing.
func (t *table) selfLabelled() bool {
	column := t.column(len(t.columns) - 1)
	labelled := countOf(column, func(c cell) bool { return c.filled() && startsWithLabel(c.lines[0]) })
	return !t.gridded && (3*labelled >= 2*column.filled() || countOf(t.rows[0], cell.label) == len(t.columns))
}

// withTotalsApart gives the last rows as labels and values if they have only a name and a number, in the last columns.
func (t *table) withTotalsApart() []block {
	end := len(t.rows)
	totals := &table{Box: t.Box, columns: make([]interval, 2), labelled: true}
	for ; end > 2 && len(t.columns) > 2; end-- {
		r := t.rows[end-1]
		name := slices.IndexFunc(r, cell.filled)
		if r.filled() != 2 || !last(r).numeric() || !r[name].name() || r[0].joinsAbove {
			break
		}
		// The name is no entry of its column if it stands under numbers, has a colon or spans columns.
		if !r[name].label() && !r[name+1].joinsLeft && !t.rows[1][name].numeric() {
			break
		}
		totals.rows = append(totals.rows, row{{lines: r[name].lines}, {lines: last(r).lines}})
	}
	slices.Reverse(totals.rows)
	t.rows = t.rows[:end]
	return append(t.blocks(), totals.blocks()...)
}
