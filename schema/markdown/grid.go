package markdown

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// grid is a table's cells as the page lists them, before spans are laid out.
type grid struct {
	caption *html.Node
	rows    [][]*html.Node // none is empty
	headers int            // how many leading rows label the columns
}

func (w *writer) table(n *html.Node) {
	g := w.readTable(n)
	if len(g.rows) > 0 && w.codeTable(g) {
		return
	}
	if len(g.rows) == 0 || isLayout(n, g) || !w.writeGrid(g) {
		w.block(n)
	}
}

func (w *writer) readTable(n *html.Node) grid {
	g := grid{caption: dom.Child(n, atom.Caption)}
	var body, foot [][]*html.Node
	for section := range dom.Children(n) {
		if !w.shows(section) {
			continue
		}
		switch section.DataAtom {
		case atom.Thead:
			g.rows = w.appendRows(g.rows, section)
		case atom.Tbody:
			body = w.appendRows(body, section)
		case atom.Tfoot:
			foot = w.appendRows(foot, section)
		}
	}
	g.headers = len(g.rows)
	g.rows = slices.Concat(g.rows, body, foot)
	if g.headers == 0 {
		g.countHeaders()
	}
	return g
}

func (w *writer) appendRows(rows [][]*html.Node, section *html.Node) [][]*html.Node {
	for row := range dom.Children(section) {
		if cells := w.shownChildren(row); len(cells) > 0 && w.shows(row) {
			rows = append(rows, cells)
		}
	}
	return rows
}

func (w *writer) shownChildren(n *html.Node) []*html.Node {
	var shown []*html.Node
	for c := range dom.Children(n) {
		if w.shows(c) {
			shown = append(shown, c)
		}
	}
	return shown
}

// countHeaders finds the header rows of a table that has no thead.
func (g *grid) countHeaders() {
	const most = 3
	for g.headers < min(most, len(g.rows)-1) && isHeaderRow(g.rows[g.headers]) {
		g.headers++
		if !slices.ContainsFunc(g.rows[g.headers-1], func(c *html.Node) bool { return spanOf(c, "colspan") > 1 }) {
			return // only a header that spans columns has more headers below it
		}
	}
}

func isHeaderRow(cells []*html.Node) bool {
	labels := 0
	for _, cell := range cells {
		switch {
		case cell.DataAtom == atom.Th && dom.Attr(cell, "scope") != "row", dom.Attr(cell, "role") == "columnheader", isBold(cell):
			labels++
		case !isEmpty(cell):
			return false
		}
	}
	return labels > 0
}

func isEmpty(n *html.Node) bool {
	text, ok := dom.ShortText(n, 0)
	return ok && text == "" && dom.FindFunc(n, isAnswer) == nil
}

// isBold reports whether all of a cell's text is in one bold element.
func isBold(cell *html.Node) bool {
	const longestLabel = 80 // bytes
	text, _ := dom.ShortText(cell, longestLabel)
	if text == "" {
		return false
	}
	bold := dom.FindFunc(cell, func(n *html.Node) bool { return n.DataAtom == atom.B || n.DataAtom == atom.Strong })
	return dom.Text(bold) == text
}

// isLayout reports whether a table positions parts of the page, as opposed to holding data.
func isLayout(n *html.Node, g grid) bool {
	if role := dom.Attr(n, "role"); role == "presentation" || role == "none" {
		return true
	}
	labelled := g.caption != nil || g.headers > 0 && g.rows[0][len(g.rows[0])-1].DataAtom == atom.Th
	if labelled {
		return false
	}
	if !slices.ContainsFunc(g.rows, func(row []*html.Node) bool { return len(row) > 1 }) {
		return true
	}
	const longestCell = 1500 // bytes of text; more is an article or a post
	for _, row := range g.rows {
		for _, cell := range row {
			if dom.FindFunc(cell, isPageStructure) != nil {
				return true
			}
			if _, short := dom.ShortText(cell, longestCell); !short {
				return true
			}
		}
	}
	return false
}

func isPageStructure(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Table, atom.H1, atom.H2, atom.H3, atom.Pre, atom.Blockquote, atom.Article:
		return true
	}
	return false
}
