package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// IsStyledTable reports whether n is marked as a table without being a table element: by its role, or by its class and
// that of a first header cell.
func IsStyledTable(n *html.Node) bool {
	if strings.Contains(dom.Attr(n, "class"), "table") && isHeaderCell(dom.Child(n, atom.Div)) {
		return true
	}
	return hasTableRole(n)
}

func hasTableRole(n *html.Node) bool {
	role := dom.Attr(n, "role")
	return role == "table" || role == "grid"
}

func isHeaderCell(n *html.Node) bool { return strings.Contains(dom.Attr(n, "class"), "header") }

// styledTable writes n if it is a table made of other elements, and reports whether it is.
func (w *writer) styledTable(n *html.Node) bool {
	var g grid
	switch {
	case w.flow != blocks || !IsStyledTable(n):
		return false
	case !hasTableRole(n):
		g = w.readFlatGrid(n)
	case w.readARIARows(n, &g):
		g.countHeaders()
	default:
		return false
	}
	return len(g.rows) > 1 && w.writeGrid(g)
}

// readARIARows gathers rows by their role. It fails if n has content outside them.
func (w *writer) readARIARows(n *html.Node, g *grid) bool {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode && strings.TrimSpace(c.Data) != "":
			return false
		case !w.shows(c):
		case dom.Attr(c, "role") == "row":
			if hasOwnText(c) {
				return false
			}
			if cells := w.ariaCells(c); len(cells) > 0 {
				g.rows = append(g.rows, cells)
			}
		case hasTableRole(c), !w.readARIARows(c, g):
			return false
		}
	}
	return true
}

// ariaCells returns a row's children. Where cells have roles, it looks through their wrappers, and leaves out what is
// empty beside them, such as a handle for resizing.
func (w *writer) ariaCells(row *html.Node) (cells []*html.Node) {
	children := w.shownChildren(row)
	if dom.FindFunc(row, hasCellRole) == nil {
		return children
	}
	for _, c := range children {
		switch {
		case !hasCellRole(c) && !hasOwnText(c) && dom.FindFunc(c, hasCellRole) != nil:
			cells = append(cells, w.ariaCells(c)...)
		case hasCellRole(c) || c.FirstChild != nil:
			cells = append(cells, c)
		}
	}
	return cells
}

func hasCellRole(n *html.Node) bool {
	role := dom.Attr(n, "role")
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// readFlatGrid reads a CSS grid whose cells are all siblings: its leading header cells give its width.
func (w *writer) readFlatGrid(n *html.Node) grid {
	cells := w.shownChildren(n)
	width := slices.IndexFunc(cells, func(c *html.Node) bool { return !isHeaderCell(c) })
	if width < 2 || len(cells)%width != 0 || hasOwnText(n) {
		return grid{}
	}
	return grid{rows: slices.Collect(slices.Chunk(cells, width)), headers: 1}
}

func hasOwnText(n *html.Node) bool {
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" {
			return true
		}
	}
	return false
}
