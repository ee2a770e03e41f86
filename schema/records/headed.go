package records

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// flatGrid reads a table that has no row elements, only cells that a style sheet arranges: first its
// headers, then all the rest.
func flatGrid(b *box) []Record {
	width := slices.IndexFunc(b.kids, func(cell *box) bool {
		return !cell.is(atom.Div) || cell.texts != 1 || cell.bytes > maxLabelBytes || !namedHeader(cell) && dom.Attr(cell.node, "role") != "columnheader"
	})
	if width < 2 || len(b.kids)%width != 0 || slices.ContainsFunc(b.kids, func(cell *box) bool { return !cell.is(atom.Div) }) {
		return nil
	}
	var rows []Record
	for cells := range slices.Chunk(b.kids[width:], width) {
		row := Record{Sections: cells[0].section}
		for column, cell := range cells {
			row.pieces = append(row.pieces, piece{cell, strconv.Itoa(column), dom.Text(b.kids[column].node)})
		}
		rows = append(rows, row)
	}
	return rows
}

// takeHeaderCard reads cards as the rows of a table when the first of them, or
// the element before it, is a row of column headers.
func takeHeaderCard(records []Record) ([]Record, bool) {
	first, last := records[0].pieces[0].box, records[len(records)-1]
	width := len(cellsOf(last.pieces[0].box))
	if len(last.pieces) > 1 || width < 2 || first.is(atom.Table) || first.is(atom.Tbody) {
		return records, false
	}
	header, rows := first, records[1:]
	if !isHeaderCard(header, width) {
		if header, rows = before(first), records; header == nil || !isHeaderCard(header, width) {
			return records, false
		}
	}
	var names []string
	for _, cell := range cellsOf(header) {
		names = append(names, dom.Text(cell.node))
	}
	for i, r := range rows {
		if cells := cellsOf(r.pieces[0].box); len(cells) == width {
			rows[i].pieces = nil
			for column, cell := range cells {
				rows[i].pieces = append(rows[i].pieces, piece{cell, strconv.Itoa(column), names[column]})
			}
		}
	}
	return rows, true
}

// before returns b's previous sibling or, if b is first, its parent's. It is nil if there is none.
func before(b *box) *box {
	for range 2 {
		if b.parent == nil {
			break
		}
		if b.index > 0 {
			return b.parent.kids[b.index-1]
		}
		b = b.parent
	}
	return nil
}

func cellsOf(row *box) []*box {
	for len(row.kids) == 1 {
		row = row.kids[0]
	}
	return row.kids
}

func isHeaderCard(b *box, width int) bool {
	cells := cellsOf(b)
	if len(cells) != width || slices.ContainsFunc(cells, func(cell *box) bool { return cell.isText() || cell.bytes > maxLabelBytes }) {
		return false
	}
	return dom.Attr(cells[0].node, "role") == "columnheader" || namedHeader(b) ||
		!slices.ContainsFunc(cells, func(cell *box) bool { return !namedHeader(cell) })
}
