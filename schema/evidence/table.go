package evidence

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// valueCell returns the cell that a label's cell heads: below it in a row of
// headers, and otherwise beside it.
func (s *search) valueCell(cell *outline.Box) *outline.Box {
	row, o := cell.Parent, s.Outline()
	beside := cell.Next
	for beside != nil && (beside.Empty() && beside.Next != nil && cell.Tag() == beside.Tag() || beside.To == beside.From+1 && o.Runs[beside.From].Text == ":") {
		beside = beside.Next
	}
	if !s.isHeaderRow(row) {
		return beside
	}
	var rows []*outline.Box
	for next := rowAfter(row); next != nil && len(rows) < 2; next = rowAfter(next) {
		if !next.Empty() {
			rows = append(rows, next)
		}
	}
	if len(rows) == 0 || len(rows) > 1 && !s.isHeaderRow(rows[1]) && row.Child.Next != nil {
		return nil // a table of many records has no one value
	}
	if first := rows[0].Child; row.Child.Next == nil && first.Next != nil { // a heading over labelled rows
		if !first.Empty() && vocab.Words("total")[vocab.Key(o.Text(first.From, first.To))] {
			return first.Next
		}
	}
	return cellAt(rows[0], columnOf(cell))
}

func columnOf(cell *outline.Box) (column int) {
	for c := cell.Parent.Child; c != cell && column < maxColumns; c = c.Next {
		column += spanOf(c)
	}
	return column
}

func widthOf(row *outline.Box) (width int) {
	for c := row.Child; c != nil && width < maxColumns; c = c.Next {
		width += spanOf(c)
	}
	return width
}

// firstRow returns the first row of a table that has text, or nil.
func (p *Page) firstRow(table *outline.Box) *outline.Box {
	first := table.From
	if table.Child.Tag() == atom.Caption {
		first = table.Child.To
	}
	if first == table.To {
		return nil
	}
	return p.Outline().Runs[first].Box.Within(4, atom.Tr)
}

func cellAt(row *outline.Box, column int) *outline.Box {
	for c := row.Child; c != nil && column < maxColumns; c = c.Next {
		if column -= spanOf(c); column < 0 {
			return c
		}
	}
	return nil
}

// maxColumns is the widest that HTML lets one cell span.
const maxColumns = 1000

// maxHeaderCells bounds the cells that are looked at to tell a row of headers.
const maxHeaderCells = 16

func (s *search) isHeaderRow(row *outline.Box) bool {
	o := s.Outline()
	if s.headsColumns(row) {
		return true
	}
	seen := 0
	for c := row.Child; c != nil && seen < maxHeaderCells; c, seen = c.Next, seen+1 {
		if c.Empty() {
			if c.Tag() == atom.Td && seen > 0 {
				return false
			}
			continue
		}
		first := o.Runs[c.From]
		if c.Tag() != atom.Th && (c.To-c.From > 1 || !strings.HasSuffix(first.Text, ":") && first.Box.Within(1, atom.B, atom.Strong) == nil && !vocab.Known(vocab.Key(first.Text)) || seen == 1 && c.Next == nil) {
			return false
		}
	}
	return true
}

// headsColumns recognises a header row of plain cells: short words, styled
// alike, with no figure and no colon among them.
func (s *search) headsColumns(row *outline.Box) bool {
	o := s.Outline()
	if words := row.To - row.From; words < 3 || words > 4*maxHeaderCells || words < 5 && row.From != row.Parent.From || row.Child.NextFilled() == nil || row.Child.NextFilled().NextFilled() == nil {
		return false
	}
	if a, b := o.Runs[row.From].Box, o.Runs[row.From+1].Box; a.Tag() != b.Tag() || a.Attr("class") != b.Attr("class") {
		return false
	}
	return !slices.ContainsFunc(o.Runs[row.From:row.To], func(r outline.Run) bool {
		return len(r.Text) > maxLabelBytes/2 || strings.HasSuffix(r.Text, ":") || value.HasDigit(r.Text) && len(r.Text) > 4
	})
}

func rowAfter(row *outline.Box) *outline.Box {
	if row.Next == nil && row.Parent.Next != nil {
		return row.Parent.Next.Child
	}
	return row.Next
}

func spanOf(cell *outline.Box) int {
	span, _ := strconv.Atoi(cell.Attr("colspan"))
	return min(max(span, 1), maxColumns)
}

// headsColumn reports whether l is one of several headers in a row.
func (s *search) headsColumn(l label) bool {
	cell := s.Outline().Runs[l.from].Box.Within(2, atom.Th, atom.Td)
	return cell != nil && l.form == bare && cell.Parent.Child.Next != nil && s.isHeaderRow(cell.Parent)
}

// isDefinedTerm reports whether a run opens a row of a table that explains terms, such as a format's keys with their types
// and meanings. Such a row gives no value for its term.
func (s *search) isDefinedTerm(i int) bool {
	o := s.Outline()
	cell := o.Runs[i].Box.Within(2, atom.Th, atom.Td)
	if cell == nil || cell.Parent.From != i {
		return false
	}
	table := cell.Within(3, atom.Table)
	if table == nil {
		return false
	}
	first := s.firstRow(table)
	if first == nil || first.From >= i {
		return false
	}
	var headers []string
	for c := o.Runs[first.From].Box.Within(2, atom.Th); c != nil && len(headers) < maxHeaderCells; c = c.NextFilled() {
		headers = append(headers, vocab.Key(o.Text(c.From, c.To)))
	}
	return len(headers) > 2 && !vocab.Words("value-column")[headers[1]] && slices.ContainsFunc(headers[1:], vocab.Words("meaning-column").In)
}
