// Package sheet writes a spreadsheet's grid as tables, with its titles and notes as paragraphs.
package sheet

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// MaxCells is how many cells of a sheet are read. A page's tree holds no more, since each takes two tags.
const MaxCells = dom.MaxTags / 2

// Cell is a cell that shows something.
type Cell struct {
	markup.Place
	Text markup.Text
	Bold bool // as a whole
}

// Sheet is the filled cells of a sheet, in any order.
type Sheet struct {
	Cells                     []Cell
	HiddenRows, HiddenColumns Lines
	// HeaderRows are the rows that the file itself marks as the top of a table.
	HeaderRows map[int]bool
	Comments   []Comment
}

// Comment is a note on a cell. It is written after the grid, so that no mark changes the cell's value.
type Comment struct {
	Row, Column int
	Text        markup.Text
}

// Lines is a set of rows or columns.
type Lines []struct{ from, to int }

// Add adds count lines from one that is past all those before.
func (l *Lines) Add(from, count int) {
	if n := len(*l); n > 0 && (*l)[n-1].to == from {
		(*l)[n-1].to += count
	} else {
		*l = append(*l, struct{ from, to int }{from, from + count})
	}
}

// skip moves the start of a span past the lines of the set. It returns a count below 1 if nothing is left.
func (l Lines) skip(start, count int) (int, int) {
	count = max(count, 1)
	if i := sort.Search(len(l), func(i int) bool { return l[i].to > start }); i < len(l) && l[i].from <= start {
		return l[i].to, start + count - l[i].to
	}
	return start, count
}

// Write writes the cells that a person sees, and says how many it left out.
func (s *Sheet) Write(out *markup.Writer) {
	shown := s.Cells[:0]
	for _, cell := range s.Cells {
		cell.Row, cell.Rows = s.HiddenRows.skip(cell.Row, cell.Rows)
		cell.Column, cell.Columns = s.HiddenColumns.skip(cell.Column, cell.Columns)
		if cell.Rows > 0 && cell.Columns > 0 {
			shown = append(shown, cell)
		}
	}
	slices.SortStableFunc(shown, byPosition)
	for _, b := range s.blocks(rowsOf(shown)) {
		b.write(out)
	}
	out.LeftOut(len(s.Cells)-len(shown), "cell", " in hidden rows or columns")
	for _, comment := range s.Comments {
		out.Paragraph(markup.Labelled("[Comment on "+comment.subject(shown)+"]", comment.Text))
	}
}

// subject names a comment's cell, and quotes it, since the tables show no references.
func (c Comment) subject(cells []Cell) string {
	const longestQuote = 60 // bytes
	name := strconv.Itoa(c.Row + 1)
	for n := c.Column + 1; n > 0; n = (n - 1) / 26 {
		name = string(rune('A'+(n-1)%26)) + name
	}
	i, found := slices.BinarySearchFunc(cells, Cell{Place: markup.Place{Row: c.Row, Column: c.Column}}, byPosition)
	if found && len(cells[i].Text) == 1 && len(cells[i].Text[0].Text) <= longestQuote {
		name += " (" + cells[i].Text[0].Text + ")"
	}
	return name
}

func byPosition(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) }

func (b block) write(out *markup.Writer) {
	if !b.isTable {
		for _, r := range b.rows {
			var line markup.Text
			for i, cell := range r {
				if i > 0 {
					line = append(line, markup.Span{Text: "\t"})
				}
				line = append(line, cell.Text...)
			}
			out.Paragraph(line)
		}
		return
	}
	var places []markup.Place
	var texts []markup.Text
	for _, r := range b.rows {
		for _, cell := range r {
			places, texts = append(places, cell.Place), append(texts, cell.Text)
		}
	}
	headers := 0
	if b.headed {
		headers = markup.HeaderDepth(places, func(i int) markup.Text { return texts[i] })
	}
	out.Table(places, headers, func(i int) { out.Paragraph(texts[i]) })
}

// row is the filled cells of a row. It is never empty.
type row []Cell

func rowsOf(cells []Cell) (rows []row) {
	for len(cells) > 0 {
		n := 1
		for n < len(cells) && cells[n].Row == cells[0].Row {
			n++
		}
		rows, cells = append(rows, cells[:n]), cells[n:]
	}
	return rows
}

// labels reports whether a row could name columns: it has no figures, and does not begin as "Date:" does.
func (r row) labels() bool {
	const longestLabel = 500 // bytes
	return !slices.ContainsFunc(r, func(c Cell) bool {
		text := c.Text[0].Text
		return len(text) > longestLabel || markup.IsFigure(text)
	}) && (len(r) > 2 || !strings.HasSuffix(r[0].Text[len(r[0].Text)-1].Text, ":"))
}

func (r row) bold() bool { return !slices.ContainsFunc(r, func(c Cell) bool { return !c.Bold }) }
