package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/icon"
)

const (
	// maxSpan is the widest column span that HTML allows, and ample for rows.
	maxSpan = 1000
	// slotsPerCell bounds a table's area by its number of cells. Spans can make a few cells
	// cover a vast area; such a table is written as paragraphs.
	slotsPerCell = 32
	// maxRepeatedCell is the longest text, in bytes, that is repeated in each slot that its cell spans.
	maxRepeatedCell = 200
)

// writeGrid writes g as a table, and reports whether it could.
func (w *writer) writeGrid(g grid) bool {
	if w.flow != blocks {
		w.flatten(g)
		return true
	}
	slots, ok := g.layOut()
	if !ok {
		return false
	}
	if g.caption != nil && w.shows(g.caption) {
		w.block(g.caption)
	}
	rows := w.fill(slots)
	header, body := mergeHeaders(rows[:g.headers], len(rows[0])), rows[g.headers:]
	body = slices.DeleteFunc(body, isBlankRow)
	if len(body) == 0 && isBlankRow(header) {
		return true
	}
	w.gap(blankLine)
	if !w.plain || !isBlankRow(header) {
		w.writeRow(header)
	}
	if !w.plain {
		w.writeRow(slices.Repeat([]string{"---"}, len(header)))
	}
	for _, row := range body {
		w.writeRow(row)
	}
	w.gap(blankLine)
	return true
}

// flatten writes a table inside another's cell, where Markdown allows none: a line for each row.
func (w *writer) flatten(g grid) {
	if g.caption != nil && w.shows(g.caption) {
		w.block(g.caption)
	}
	for _, row := range g.rows {
		w.gap(newLine)
		for _, cell := range row {
			w.children(cell)
			w.space = true
		}
	}
	w.gap(newLine)
}

// layOut returns the cell that covers each slot, or nil for none, in rows of equal length.
func (g grid) layOut() ([][]*html.Node, bool) {
	budget, width := 0, 0
	for _, row := range g.rows {
		budget += len(row) * slotsPerCell
	}
	widest := budget / len(g.rows)
	slots := make([][]*html.Node, len(g.rows))
	for y, row := range g.rows {
		x := 0
		for _, cell := range row {
			for x < len(slots[y]) && slots[y][x] != nil {
				x++
			}
			width = max(width, x+1) // a column in which no cell starts is only an overlong span
			if width > widest {
				return nil, false
			}
			end := min(x+spanOf(cell, "colspan"), widest)
			for i := range g.rowSpan(cell, y) {
				slots[y+i] = cover(slots[y+i], x, end, cell)
				if budget -= end - x; budget < -maxSpan {
					return nil, false
				}
			}
			x = end
		}
	}
	for y := range slots {
		slots[y] = cover(slots[y], width, width, nil)[:width]
	}
	return slots, true
}

// cover puts cell in the free slots from x up to end.
func cover(row []*html.Node, x, end int, cell *html.Node) []*html.Node {
	if len(row) < end {
		row = append(row, make([]*html.Node, end-len(row))...)
	}
	for ; x < end; x++ {
		if row[x] == nil {
			row[x] = cell
		}
	}
	return row
}

// rowSpan counts the rows that a cell of row y covers. A span stops at the end of its row group.
func (g grid) rowSpan(cell *html.Node, y int) int {
	span := spanOf(cell, "rowspan")
	if dom.Attr(cell, "rowspan") == "0" {
		span = len(g.rows)
	}
	rows := 1
	for rows < span && y+rows < len(g.rows) && g.rows[y+rows][0].Parent.Parent == cell.Parent.Parent {
		rows++
	}
	return rows
}

func spanOf(cell *html.Node, attribute string) int {
	if value := dom.Attr(cell, attribute); value != "" {
		if span, err := strconv.Atoi(strings.TrimSpace(value)); err == nil && span > 1 {
			return min(span, maxSpan)
		}
	}
	return 1
}

// fill gives each slot its text. A spanning cell is repeated, so that every row reads by itself,
// unless it is long or is a title across the whole table.
func (w *writer) fill(slots [][]*html.Node) [][]string {
	rows := make([][]string, len(slots))
	for y, row := range slots {
		rows[y] = make([]string, len(row))
		for x, cell := range row {
			var repeated string
			switch {
			case cell == nil, x > 0 && row[0] == row[len(row)-1]:
			case x > 0 && row[x-1] == cell:
				repeated = rows[y][x-1]
			case y > 0 && slots[y-1][x] == cell:
				repeated = rows[y-1][x]
			default:
				rows[y][x] = w.cell(cell)
			}
			if repeated != "" && len(repeated) <= maxRepeatedCell {
				rows[y][x] = repeated
			}
		}
	}
	return rows
}

func (w *writer) cell(n *html.Node) string {
	inner := w.inner(page{plain: w.plain, flow: tableCell})
	inner.cellNode = n
	l := lookOf(n)
	l.struck = l.struck || lookOf(n.Parent).struck
	if inner.styled(n, l); len(inner.out) == 0 && len(n.Attr) > 0 && (n.FirstChild == nil || n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode) {
		inner.text(icon.OfCell(n))
	}
	if w.plain {
		return string(inner.out)
	}
	return strings.ReplaceAll(string(inner.out), "|", `\|`)
}

// mergeHeaders makes the single header row that Markdown allows: "Size" above "Width" is "Size / Width".
func mergeHeaders(rows [][]string, width int) []string {
	header := make([]string, width)
	for x := range header {
		var labels []string
		for _, row := range rows {
			if row[x] != "" {
				labels = append(labels, row[x])
			}
		}
		header[x] = strings.Join(slices.Compact(labels), " / ")
	}
	return header
}

func isBlankRow(row []string) bool {
	return !slices.ContainsFunc(row, func(text string) bool { return text != "" })
}

func (w *writer) writeRow(row []string) {
	if w.plain {
		w.verbatim(strings.TrimRight(strings.Join(row, "\t"), "\t"))
	} else {
		w.verbatim("| " + strings.Join(row, " | ") + " |")
	}
}
