package evidence

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// valueCell returns the cell that a label's cell heads: below it in a row of
// headers, and otherwise beside it.
func (s *search) valueCell(cell *box) *box {
	row, o := cell.parent, s.outline()
	beside := cell.next
	for beside != nil && (beside.empty() && beside.next != nil && cell.tag() == beside.tag() || beside.to == beside.from+1 && o.runs[beside.from].text == ":") {
		beside = beside.next
	}
	if !s.isHeaderRow(row) {
		return beside
	}
	var rows []*box
	for next := rowAfter(row); next != nil && len(rows) < 2; next = rowAfter(next) {
		if !next.empty() {
			rows = append(rows, next)
		}
	}
	if len(rows) == 0 || len(rows) > 1 && !s.isHeaderRow(rows[1]) && row.child.next != nil {
		return nil // a table of many records has no one value
	}
	if first := rows[0].child; row.child.next == nil && first.next != nil { // a heading over labelled rows
		if !first.empty() && vocab.Words("total")[vocab.Key(o.text(first.from, first.to))] {
			return first.next
		}
	}
	column := 0
	for c := row.child; c != cell && column < maxColumns; c = c.next {
		column += spanOf(c)
	}
	for c := rows[0].child; c != nil && column < maxColumns; c = c.next {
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

func (s *search) isHeaderRow(row *box) bool {
	o := s.outline()
	if s.headsColumns(row) {
		return true
	}
	seen := 0
	for c := row.child; c != nil && seen < maxHeaderCells; c, seen = c.next, seen+1 {
		if c.empty() {
			if c.tag() == atom.Td && seen > 0 {
				return false
			}
			continue
		}
		first := o.runs[c.from]
		if c.tag() != atom.Th && (c.to-c.from > 1 || !strings.HasSuffix(first.text, ":") && first.box.within(1, atom.B, atom.Strong) == nil && !vocab.Known(vocab.Key(first.text)) || seen == 1 && c.next == nil) {
			return false
		}
	}
	return true
}

// headsColumns recognises a header row of plain cells: short words, styled
// alike, with no figure and no colon among them.
func (s *search) headsColumns(row *box) bool {
	o := s.outline()
	if words := row.to - row.from; words < 3 || words > 4*maxHeaderCells || words < 5 && row.from != row.parent.from || row.child.nextFilled() == nil || row.child.nextFilled().nextFilled() == nil {
		return false
	}
	if a, b := o.runs[row.from].box, o.runs[row.from+1].box; a.tag() != b.tag() || dom.Attr(a.node, "class") != dom.Attr(b.node, "class") {
		return false
	}
	return !slices.ContainsFunc(o.runs[row.from:row.to], func(r run) bool {
		return len(r.text) > maxLabelBytes/2 || strings.HasSuffix(r.text, ":") || value.HasDigit(r.text) && len(r.text) > 4
	})
}

func rowAfter(row *box) *box {
	if row.next == nil && row.parent.next != nil {
		return row.parent.next.child
	}
	return row.next
}

func spanOf(cell *box) int {
	span, _ := strconv.Atoi(dom.Attr(cell.node, "colspan"))
	return min(max(span, 1), maxColumns)
}
