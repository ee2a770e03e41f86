package xlsx

import (
	"slices"

	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/crawl/office/sheet"
)

type worksheet struct {
	*workbook
	drawing.Part
	grid         sheet.Sheet
	row          int // the next one
	spans        int // of text in the grid
	uncalculated int
	index        map[[2]int]int // of each cell in the grid, by row and column; built on first use
}

func (w *worksheet) write(name string) {
	root := w.Package.Stream(name, "row", w.readRow)
	defer w.Package.Release(root)
	for e := range root.Child("cols").Each("col") {
		if first := e.Int("min", 1); e.Is("hidden") {
			w.grid.HiddenColumns.Add(first-1, e.Int("max", first)-first+1)
		}
	}
	for e := range root.Child("mergeCells").Each("mergeCell") {
		if place, ok := area(e.Attr("ref")); ok && w.cell(place.Row, place.Column) != nil {
			w.cell(place.Row, place.Column).Place = place
		}
	}
	w.readLinks(root.Child("hyperlinks"))
	w.readHeaders(root)
	w.readComments()
	w.grid.Write(w.Out)
	w.Out.LeftOut(w.uncalculated, "formula", " with no saved result")
	w.writeDrawings(w.Relations.Part(root.Child("drawing").Attr("r:id")), root.Child("sheetData") == nil)
	w.writeMargins(root.Child("headerFooter"))
}

func (w *worksheet) readRow(row *pack.Element, _ []*pack.Element) bool {
	y, x := row.Int("r", w.row+1)-1, -1
	if w.row = y + 1; row.Is("hidden") {
		w.grid.HiddenRows.Add(y, 1)
	}
	for _, cell := range row.Children {
		if _, column, ok := position(cell.Attr("r")); ok {
			x = column
		} else {
			x++
		}
		if len(cell.Children) == 0 {
			continue
		}
		style := at(w.styles, cell.Int("s", 0))
		text := w.shown(cell, style.format)
		if text == nil {
			continue
		}
		if w.spans += len(text); len(w.grid.Cells) == sheet.MaxCells || w.spans > maxSpans {
			w.Out.Truncate()
			return false
		}
		if link := formulaLink(cell); link != "" || style.struck && len(text) == 1 {
			text = restyled(text, link, style.struck && len(text) == 1)
		}
		w.grid.Cells = append(w.grid.Cells, sheet.Cell{Place: markup.Place{Row: y, Column: x}, Text: text, Bold: style.bold})
	}
	return true
}

// restyled returns a copy, since cells share their strings.
func restyled(text markup.Text, link string, struck bool) markup.Text {
	text = slices.Clone(text)
	for i := range text {
		if text[i].Link = link; struck {
			text[i].Style |= markup.Struck
		}
	}
	return text
}

// cell returns the filled cell at a position, or nil.
func (w *worksheet) cell(row, column int) *sheet.Cell {
	if w.index == nil {
		w.index = make(map[[2]int]int, len(w.grid.Cells))
		for i, cell := range w.grid.Cells {
			w.index[[2]int{cell.Row, cell.Column}] = i
		}
	}
	if i, ok := w.index[[2]int{row, column}]; ok {
		return &w.grid.Cells[i]
	}
	return nil
}

func (w *worksheet) readLinks(links *pack.Element) {
	const largestRange = 64 // cells; a larger range gives its link to its first ones
	for e := range links.Each("hyperlink") {
		place, ok := area(e.Attr("ref"))
		link := w.Relations.LinkTo(e.Attr("r:id"), e.Attr("location"))
		if !ok || link == "" {
			continue
		}
		for i := range min(place.Rows*place.Columns, largestRange) {
			if cell := w.cell(place.Row+i/place.Columns, place.Column+i%place.Columns); cell != nil && cell.Text[0].Link == "" {
				cell.Text = restyled(cell.Text, link, false)
			}
		}
	}
}

// readHeaders notes where the sheet's tables and its filter begin.
func (w *worksheet) readHeaders(root *pack.Element) {
	w.grid.HeaderRows = map[int]bool{}
	mark := func(e *pack.Element) {
		if place, ok := area(e.Attr("ref")); ok && e.Int("headerRowCount", 1) > 0 {
			w.grid.HeaderRows[place.Row] = true
		}
	}
	mark(root.Child("autoFilter"))
	for e := range root.Child("tableParts").Each("tablePart") {
		table := w.Package.Tree(w.Relations.Part(e.Attr("r:id")))
		mark(table)
		w.Package.Release(table)
	}
}

func (w *worksheet) readComments() {
	root := w.Package.Tree(w.Relations.First("comments"))
	defer w.Package.Release(root)
	for e := range root.Child("commentList").Each("comment") {
		if row, column, ok := position(e.Attr("ref")); ok {
			w.grid.Comments = append(w.grid.Comments, sheet.Comment{Row: row, Column: column, Text: richText(e.Child("text"))})
		}
	}
}

// writeDrawings writes text boxes and pictures' descriptions. A chart repeats cells, so only that of a chart sheet is written.
func (w *worksheet) writeDrawings(name string, charts bool) {
	if name == "" {
		return
	}
	part := drawing.Part{Package: w.Package, Relations: w.Package.Relations(name), Out: w.Out}
	root := w.Package.Tree(name)
	defer w.Package.Release(root)
	for shape := range root.Within("sp") {
		if !shape.Find("cNvPr").Is("hidden") {
			part.Body(shape.Child("txBody"))
		}
	}
	for picture := range root.Within("pic") {
		w.Out.Paragraph(markup.Plain(drawing.Description(picture.Find("cNvPr"))))
	}
	for data := range root.Within("graphicData") {
		if charts || data.Child("chart") == nil {
			part.Graphic(data)
		}
	}
}
