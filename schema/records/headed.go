package records

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// flatGrid reads a table that has no row elements, only cells that a style sheet arranges: first its
// headers, then all the rest. It returns nil for other cells.
func (p *Page) flatGrid(cells []part) *List {
	width := slices.IndexFunc(cells, func(cell part) bool {
		return !cell.is(atom.Div) || cell.texts != 1 || cell.bytes > maxLabelBytes || !p.isNamedHeader(cell) && cell.Attr("role") != "columnheader"
	})
	if width < 2 || len(cells)%width != 0 || slices.ContainsFunc(cells, func(cell part) bool { return !cell.is(atom.Div) }) {
		return nil
	}
	var rows []Record
	for row := range slices.Chunk(cells[width:], width) {
		rows = append(rows, p.under(cells[:width], row))
	}
	return p.headedList(rows)
}

// ariaGrid reads a table whose rows and cells are marked by their roles, whatever wraps them. It returns nil for any
// other box, and for a table with a row that does not match its headers.
func (p *Page) ariaGrid(grid *outline.Box) *List {
	if role := grid.Attr("role"); role != "grid" && role != "table" && role != "treegrid" {
		return nil
	}
	var headers []part
	var rows []Record
	for _, row := range p.withRole(grid, "row") {
		cells := p.withRole(row.Box, "columnheader", "rowheader", "cell", "gridcell")
		switch {
		case len(cells) == 0 || row.blank():
		case rows == nil && cells[len(cells)-1].Attr("role") == "columnheader":
			headers = cells
		case len(cells) != len(headers):
			return nil
		default:
			rows = append(rows, p.under(headers, cells))
		}
	}
	if rows == nil || grid.Tag() == atom.Table {
		return nil
	}
	return p.headedList(rows)
}

// withRole returns the outermost boxes below b that are shown and have one of the roles.
func (p *Page) withRole(b *outline.Box, roles ...string) (found []part) {
	for i := b.Index + 1; i < b.End; i++ {
		if inner := p.part(p.Boxes[i]); !inner.gone && slices.Contains(roles, inner.Attr("role")) {
			found, i = append(found, inner), inner.End-1
		}
	}
	return found
}

func (p *Page) headedList(rows []Record) *List {
	l := p.newList(Cards, rows, weigh.Whole).with("list.headed")
	l.Headed = true
	return l
}

func (p *Page) under(headers, cells []part) (r Record) {
	for column, cell := range cells {
		r.pieces = append(r.pieces, piece{part: cell, slot: strconv.Itoa(column), header: p.text(headers[column])})
	}
	return r
}

// takeHeaderCard reads cards as the rows of a table when the first of them, or
// the element before it, is a row of column headers.
func (p *Page) takeHeaderCard(records []Record) ([]Record, bool) {
	first, last := records[0].pieces[0].part, records[len(records)-1]
	width := len(p.cellsOf(last.pieces[0].part))
	if len(last.pieces) > 1 || width < 2 || first.is(atom.Table, atom.Tbody) {
		return records, false
	}
	headers, rows := p.headersIn(first, width), records[1:]
	if headers == nil && first.From > 0 {
		before := p.Runs[first.From-1].Box
		for before.Parent != nil && !before.Parent.Contains(first.Box) {
			before = before.Parent
		}
		headers, rows = p.headersIn(p.part(before), width), records
	}
	if headers == nil {
		return records, false
	}
	for i, r := range rows {
		if cells := p.cellsOf(r.pieces[0].part); len(cells) == width {
			rows[i] = p.under(headers, cells)
		}
	}
	return rows, true
}

func (p *Page) cellsOf(row part) []part {
	cells := p.kids(row)
	for len(cells) == 1 {
		cells = p.kids(cells[0])
	}
	return cells
}

// headersIn returns the cells of b if it is a row of that many headers.
func (p *Page) headersIn(b part, width int) []part {
	if b.bytes > width*maxLabelBytes {
		return nil
	}
	cells := p.cellsOf(b)
	if len(cells) != width || slices.ContainsFunc(cells, func(cell part) bool { return cell.isText || cell.bytes > maxLabelBytes }) ||
		cells[0].Attr("role") != "columnheader" && !p.isNamedHeader(b) && slices.ContainsFunc(cells, func(cell part) bool { return !p.isNamedHeader(cell) }) {
		return nil
	}
	return cells
}
