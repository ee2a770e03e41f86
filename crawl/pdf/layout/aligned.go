package layout

import (
	"cmp"
	"slices"
)

const (
	maxColumns = 100
	// maxRowGap is the tallest white space within a table.
	maxRowGap = 3.5
	// maxLoneLines bounds the lines in a row that have text in only one column.
	maxLoneLines  = 25
	settlingLines = 8
)

// tableAt finds a table by the alignment of its cells, and says how many of the lines it takes or has ruled out.
func (r reader) tableAt(lines []line) (*table, int) {
	lead := leadIn(lines)
	if len(lines[lead].spans) < 2 || len(lines[lead].spans) > maxColumns || r.isCode(lines[lead]) {
		return nil, 0
	}
	lines = lines[:lead+r.tableLength(lines[lead:])]
	columns := columnsOf(lines)
	if len(columns) < 2 || !aligned(lines, columns) {
		return nil, len(lines) - maxLoneLines
	}
	t := &table{Box: lines[0].Box, columns: columns}
	for _, l := range lines {
		t.Box = t.With(l.Box)
	}
	t.rows = r.rowsOf(lines, t)
	if len(t.rows) > 1 {
		t.underlined = r.rules.under(t.rows[0].box(), t.rows[1].box(), t.Box)
	}
	return t, len(lines)
}

// leadIn is 1 if the first line is the top of a wrapped cell, which stands above the centred cells beside it.
func leadIn(lines []line) int {
	if len(lines) > 1 && len(lines[0].spans) == 1 && !lines[0].ruled() && !lines[1].ruled() && lines[1].base-lines[0].base < 0.8*lines[0].size &&
		lines[1].all(func(s span) bool { return !s.overlapsAcross(lines[0].Box) }) {
		return 1
	}
	return 0
}

// tableLength counts the lines that keep to the columns of those above them.
func (r reader) tableLength(lines []line) int {
	columns := widened(nil, lines[0])
	end, widest, lastFull := 1, 0.0, lines[0]
	for i := 1; i < len(lines) && i-end < maxLoneLines && len(columns) <= maxColumns; i++ {
		l, above := lines[i], lines[i-1]
		gap := (l.Top - above.Bottom) / min(l.size, above.size)
		// The first cells under a header say little of where its columns end.
		if i > 1 && i <= settlingLines {
			if settled := columnsOf(lines[:i+1]); len(settled) >= max(len(lines[0].spans), len(lastFull.spans), len(l.spans)) && len(settled) < len(columns) {
				columns = settled
			}
		}
		bridges := countOf(l.spans, func(s span) bool { return bridging(columns, s) })
		if l.ruled() || ledRow(l) != nil || gap > maxRowGap || len(l.spans) > maxColumns || l.size > 1.25*lastFull.size && len(l.spans) == 1 {
			break
		}
		apart := gap > 1.2 && (i == 1 || gap > 1.5*widest+0.3)
		if len(l.spans) == 1 {
			if bridges > 0 || apart && (l.Left < columns[0].to || gap > 2) {
				break
			}
			// A line with one cell ends the table only if it is close enough to be the rest of a wrapped cell.
			wraps := gap < r.body.leading-0.6 && sameSize(l.size, above.size) && (l.Left > columns[0].to || continuesSentence(l.spans[0]) || gap < 0 || gap < widest-0.2)
			sparse := end > 2 && gap < widest+0.15 && (l.Left > columns[0].to || l.spans[0].bold == above.spans[0].bold && !l.spans[0].endsWith(sentenceEnds))
			if end == i && (wraps || sparse) {
				end = i + 1
			}
		} else {
			alike := bridges == 0 && countOf(l.spans, func(s span) bool { return linesUp(lastFull, s) }) == len(l.spans)
			newHeader := l.all(isBold) && !above.all(isBold) && !slices.ContainsFunc(l.spans, span.numeric) && (apart || end < i || len(l.spans) > len(columns))
			if !alike && (apart && (i > 1 || len(l.spans) != len(above.spans)) || end < i && len(l.spans) > len(columns)) || newHeader && !alike || newHeader && end < i || 2*bridges >= len(l.spans) && !spanning(columns, l, gap, widest) || len(widened(columns, l)) < 2 {
				break
			}
			end, lastFull = i+1, l
		}
		columns, widest = widened(columns, l), max(widest, gap)
	}
	return end
}

// spanning allows a cell over several columns in a row that otherwise keeps to them.
func spanning(columns []interval, l line, gap, widest float64) bool {
	return len(columns) > 2 && gap < widest+0.3 && !bridging(columns, *last(l.spans))
}

func linesUp(l line, s span) bool {
	return slices.ContainsFunc(l.spans, func(o span) bool { return edgeInCommon(o, s) })
}

func edgeInCommon(a, b span) bool {
	within := 0.25 * a.size
	return near(a.Left, b.Left, within) || near(a.Right, b.Right, within) || near(a.midX(), b.midX(), within)
}

func bridging(columns []interval, s span) bool {
	first, end := touching(columns, s.Left, s.Right)
	return end-first > 1
}

// widened adds a line's cells to the columns, but for those that span several.
func widened(columns []interval, l line) []interval {
	columns = slices.Clone(columns)
	for _, s := range l.spans {
		switch first, end := touching(columns, s.Left, s.Right); end - first {
		case 0:
			columns = slices.Insert(columns, first, interval{s.Left, s.Right})
		case 1:
			columns[first] = interval{min(columns[first].from, s.Left), max(columns[first].to, s.Right)}
		}
	}
	return columns
}

// columnsOf starts from the lines with the most cells, so that a cell over two columns does not make them one.
func columnsOf(lines []line) []interval {
	head := 1
	for head < min(len(lines), 4) && lines[0].all(isBold) && lines[head].all(isBold) {
		head++
	}
	body := slices.Clone(lines[head:])
	slices.SortStableFunc(body, func(a, b line) int { return cmp.Compare(len(b.spans), len(a.spans)) })
	var columns, names []interval
	for _, l := range body {
		columns = widened(columns, l)
	}
	for _, l := range lines[:head] {
		names = widened(names, l)
	}
	// A header that is aligned otherwise than its cells may not overlap them at all.
	nameless := func(i int) bool {
		if i < 0 || i == len(columns) {
			return false
		}
		first, end := touching(names, columns[i].from, columns[i].to)
		return first == end
	}
	for _, name := range names {
		if i, end := touching(columns, name.from, name.to); i == end {
			if nameless(i-1) && (!nameless(i) || len(names) >= len(columns) || name.from-columns[i-1].to < columns[i].from-name.to) {
				columns[i-1].to = name.to
			} else if nameless(i) {
				columns[i].from = name.from
			}
		}
	}
	// A wide space in one cell makes no column if the header names none there and other cells run through it.
	for i := len(columns) - 1; i > 0 && len(names) > 1; i-- {
		through := func(s span) bool { return s.Left < columns[i-1].to && s.Right > columns[i].from }
		if len(names) < len(columns) && nameless(i) && 2*countOf(body, func(l line) bool { return slices.ContainsFunc(l.spans, through) }) > countOf(body, func(l line) bool { return len(l.spans) > len(names) }) {
			columns = slices.Replace(columns, i-1, i+1, interval{columns[i-1].from, columns[i].to})
		}
	}
	for _, l := range slices.Backward(lines[:head]) {
		columns = widened(columns, l)
	}
	return columns
}

// aligned tells cells from the wide spaces of justified text and formulas.
func aligned(lines []line, columns []interval) bool {
	full := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return len(l.spans) < 2 })
	if len(full) == 1 {
		l := full[0]
		gap := l.spans[1].Left - l.spans[0].Right
		if len(lines) > 1 {
			return gap > 1.5*l.size && last(lines).Left >= l.spans[1].Left-l.size/4 && len(l.spans) == 2 || lines[1].base-lines[0].base < 0.8*l.size && gap > 1.5*l.size
		}
		return len(l.spans) == 2 && gap > 2*l.size && l.spans[0].length() <= 4 && hasLetter(l.spans[0].text()) &&
			(isLabel(l.spans[0]) || !startsWithLabel(l.spans[0]) && l.spans[1].numeric()) && !startsWithLabel(l.spans[1])
	}
	var cells, placed int
	for i, l := range full[1:] {
		for j, s := range l.spans[1:] {
			// The ends of justified lines agree too, so a narrow gap needs more than that.
			wide := s.Left-l.spans[j].Right > 1.5*s.size
			if cells++; wide || slices.ContainsFunc(full[i].spans[1:], func(o span) bool {
				return near(o.Left, s.Left, 0.1*s.size) || !s.long() && edgeInCommon(o, s)
			}) {
				placed++
			}
		}
	}
	return 3*placed >= 2*cells && len(columns) <= maxColumns
}
