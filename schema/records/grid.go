package records

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// maxColumns bounds a table's width, spans included, so that a few tags cannot describe a huge grid.
const maxColumns = 256

// A row is one line of a table. A cell that spans rows is in each of them.
type row struct {
	part
	cells []cell
}

type cell struct {
	part
	column, width int
	carried       bool // from a row above
}

// gridOf lays out a table's rows, without its footer and without rows that show nothing.
func (p *Page) gridOf(table part) []row {
	var rows []row
	for _, group := range p.kids(table) {
		if group.is(atom.Thead, atom.Tbody) {
			rows = append(rows, p.rowsOf(p.kids(group))...)
		}
	}
	return rows
}

func (p *Page) rowsOf(group []part) []row {
	type overhang struct {
		cell
		until int // the last row that it covers
	}
	var rows []row
	var above []overhang
	for y, tr := range group {
		r := row{part: tr}
		var below []overhang
		column := 0
		place := func(o overhang) {
			r.cells = append(r.cells, o.cell)
			column = o.column + o.width
			if o.until > y {
				o.carried = true
				below = append(below, o)
			}
		}
		for _, td := range p.kids(tr) {
			for ; len(above) > 0 && above[0].column <= column; above = above[1:] {
				place(above[0])
			}
			if column < maxColumns && !td.isText {
				width := min(span(td, "colspan", 1), maxColumns-column)
				place(overhang{cell{part: td, column: column, width: width}, y + span(td, "rowspan", len(group)) - 1})
			}
		}
		for _, o := range above {
			place(o)
		}
		above = below
		if !tr.blank() && len(r.cells) > 0 {
			rows = append(rows, r)
		}
	}
	return rows
}

// span reads a span attribute. It returns zero, the argument, for an attribute value of 0.
func span(td part, name string, zero int) int {
	text, ok := dom.LookupAttr(td.Node, name)
	if !ok {
		return 1
	}
	switch n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16); {
	case err != nil:
		return 1
	case n == 0:
		return zero
	default:
		return int(n)
	}
}

// layout tells rows apart by where their cells begin.
func (r row) layout() string {
	starts := make([]byte, len(r.cells))
	for i, c := range r.cells {
		starts[i] = byte(c.column)
	}
	return string(starts)
}

// filled counts the row's own cells that show something.
func (r row) filled() (n int) {
	for _, c := range r.cells {
		if !c.carried && !c.blank() {
			n++
		}
	}
	return n
}

// all reports whether every cell that has text passes the test.
func (r row) all(test func(part) bool) bool {
	return r.texts > 0 && !slices.ContainsFunc(r.cells, func(c cell) bool { return c.texts > 0 && !test(c.part) })
}

func (r row) isMarkedHeader() bool {
	return r.Parent.Tag() == atom.Thead || r.all(func(b part) bool { return b.is(atom.Th) })
}

// isHeaderCell reports whether a cell is marked, named or set in bold as a header.
func (p *Page) isHeaderCell(b part) bool {
	const levels = 3
	return b.is(atom.Th) || p.isNamedHeader(b) || !slices.ContainsFunc(p.Runs[b.From:b.To], func(r outline.Run) bool {
		return r.Box.Within(levels, atom.B, atom.Strong, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6) == nil
	})
}
