package learn

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxColumns bounds the columns of a table that rules may name, and how far a cell spans.
const maxColumns = 256

// A grid is a table's cells by row and column, under the names in its first row.
type grid struct {
	head  *html.Node
	names []string
	rows  map[*html.Node][]*html.Node
}

// gridOf lays out the table of a row. A cell fills each row that it spans, but only the first of its columns.
func (p *page) gridOf(row *html.Node) grid {
	table := row.Parent.Parent
	g, known := p.grids[table]
	if known {
		return g
	}
	g = grid{head: dom.Find(table, atom.Tr), rows: map[*html.Node][]*html.Node{}}
	span := func(cell *html.Node, attribute string) int {
		n, _ := strconv.Atoi(dom.Attr(cell, attribute))
		return min(max(n, 1), maxColumns)
	}
	for cell := range dom.Children(g.head) {
		g.names = append(append(g.names, bareLabel(dom.Text(cell))), make([]string, span(cell, "colspan")-1)...)
	}
	for group := range dom.Children(table) {
		above, left := make([]*html.Node, min(len(g.names), maxColumns)), make([]int, maxColumns)
		for row := range dom.Children(group) {
			own := slices.Collect(dom.Children(row))
			column, alone := 0, len(own) == 1 && span(own[0], "colspan") > 1
			for ; column < len(above) && (left[column] > 0 || len(own) > 0); column++ {
				if left[column] == 0 {
					for i := column; i < min(column+span(own[0], "colspan"), len(above)); i++ {
						above[i], left[i] = nil, span(own[0], "rowspan")
					}
					above[column], own = own[0], own[1:]
				}
				left[column]--
			}
			if column == len(above) && (len(own) == 0 || column == maxColumns) && !alone && row != g.head {
				g.rows[row] = slices.Clone(above)
			}
		}
	}
	p.grids[table] = g
	return g
}

// cellUnder returns the cell of a row that stands under the given header.
func (s scope) cellUnder(row *html.Node, name string) *html.Node {
	if row.DataAtom != atom.Tr || row.Namespace != "" {
		return nil
	}
	g := s.gridOf(row)
	if column := slices.IndexFunc(g.names, func(have string) bool { return isSameLabel(have, name) }); column >= 0 && column < len(g.rows[row]) {
		return g.rows[row][column]
	}
	return nil
}

// columnPlaces anchors on the header above a value's cell.
func (s scope) columnPlaces(at sighting) []proposal {
	cell := at.node
	for cell != nil && cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
		cell = cell.Parent
	}
	if cell == nil || cell.Parent.DataAtom != atom.Tr || cell.Namespace != "" {
		return nil
	}
	g := s.gridOf(cell.Parent)
	column := slices.Index(g.rows[cell.Parent], cell)
	if column < 0 || g.names[column] == "" || len(g.names[column]) > maxLabelBytes {
		return nil
	}
	named := dom.Child(g.head, atom.Td) == nil || g.head.Parent.DataAtom == atom.Thead
	return []proposal{{Rule: Rule{Place: Place{Column: g.names[column]}, Named: named}, features: weigh.Features{}.If(!named, "rule.neighbour")}}
}
