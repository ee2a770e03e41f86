package records

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// maxColumns bounds a table's width, spans included, so that a few tags cannot describe a huge grid.
const maxColumns = 256

// A row is one line of a table. A cell that spans rows is in each of them.
type row struct {
	*box
	cells []cell
}

type cell struct {
	*box
	column, width int
	carried       bool // from a row above
}

// gridOf lays out a table's rows, without its footer and without rows that show nothing.
func gridOf(table *box) []row {
	var rows []row
	for _, group := range table.kids {
		if group.is(atom.Thead) || group.is(atom.Tbody) {
			rows = append(rows, rowsOf(group)...)
		}
	}
	return rows
}

func rowsOf(group *box) []row {
	type overhang struct {
		cell
		until int // the last row that it covers
	}
	var rows []row
	var above []overhang
	for y, tr := range group.kids {
		r := row{box: tr}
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
		for _, td := range tr.kids {
			for ; len(above) > 0 && above[0].column <= column; above = above[1:] {
				place(above[0])
			}
			if column < maxColumns && !td.isText() {
				width := min(span(td, "colspan", 1), maxColumns-column)
				place(overhang{cell{box: td, column: column, width: width}, y + span(td, "rowspan", len(group.kids)) - 1})
			}
		}
		for _, o := range above {
			place(o)
		}
		above = below
		if !tr.empty() && len(r.cells) > 0 {
			rows = append(rows, r)
		}
	}
	return rows
}

// span reads a span attribute. It returns zero, the argument, for an attribute value of 0.
func span(td *box, name string, zero int) int {
	text, ok := dom.LookupAttr(td.node, name)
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
		if !c.carried && !c.empty() {
			n++
		}
	}
	return n
}

// all reports whether every cell that has text passes the test.
func (r row) all(test func(*box) bool) bool {
	return r.texts > 0 && !slices.ContainsFunc(r.cells, func(c cell) bool { return c.texts > 0 && !test(c.box) })
}

// isHeaderCell reports whether a cell is marked, named or set in bold as a header.
func isHeaderCell(b *box) bool { return b.is(atom.Th) || namedHeader(b) || isBold(b) }

func namedHeader(b *box) bool {
	return slices.ContainsFunc(b.classes, func(class string) bool {
		class = strings.ToLower(class)
		return strings.Contains(class, "head") && !strings.Contains(class, "headline") || class == "th"
	})
}

func isBold(b *box) bool {
	if b.is(atom.B) || b.is(atom.Strong) || dom.HeadingLevel(b.node) > 0 {
		return true
	}
	return !b.isText() && !slices.ContainsFunc(b.kids, func(kid *box) bool { return kid.texts > 0 && !isBold(kid) })
}
