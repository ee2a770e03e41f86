package odf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/crawl/office/sheet"
)

// workbook reads a spreadsheet as its rows are streamed.
type workbook struct {
	*document
	hidden int // sheets
	cells  int // in all sheets, with those in hidden rows
	kept   int // the size of the XML that gave them

	table  *pack.Element // the one being read; the fields below are its own
	grid   sheet.Sheet
	row    int
	shown  bool
	floats []func()
}

func (d *document) writeSheets() {
	b := workbook{document: d}
	d.file.Stream(contentPart, "table-row", func(row *pack.Element, ancestors []*pack.Element) bool {
		const depth = 3 // below the root, body and spreadsheet
		if len(ancestors) <= depth || ancestors[depth].Name != "table" {
			return true
		}
		if b.table == nil {
			d.styles.add(ancestors[0].Child("automatic-styles"))
		}
		if b.table != ancestors[depth] {
			b.endSheet()
			b.beginSheet(ancestors[depth])
		}
		return !b.shown || b.readRow(row) && !d.out.Full()
	})
	b.endSheet()
	d.sheetMargins()
	d.out.LeftOut(b.hidden, "hidden sheet", "")
}

// sheetMargins writes the headers and footers that sheets have in print, each line once. A line with a field is left
// out, since every workbook has such lines for its sheets' names and page numbers.
func (d *document) sheetMargins() {
	fields := []string{"page-number", "sheet-name", "date", "time", "title", "file-name"}
	written := map[string]bool{"": true}
	for page := range d.shared.Child("master-styles").Each("master-page") {
		for _, margin := range page.Children {
			for line := range margin.Within("p") {
				text := strings.TrimSpace(line.Content())
				if margin.Attr("display") != "false" && !written[text] && !slices.ContainsFunc(fields, func(name string) bool { return line.Find(name) != nil }) {
					written[text] = true
					d.flow().blocks(&pack.Element{Children: []*pack.Element{line}})
				}
			}
		}
	}
}

func (b *workbook) beginSheet(table *pack.Element) {
	b.table, b.grid, b.row, b.floats = table, sheet.Sheet{}, 0, nil
	if b.shown = !b.styles.get("table", table.Attr("style-name")).hidden; !b.shown {
		b.hidden++
	}
	x := 0
	for column := range table.Within("table-column") {
		count := repeats(column, "number-columns-repeated")
		if isHidden(column) {
			b.grid.HiddenColumns.Add(x, count)
		}
		x += count
	}
}

func isHidden(line *pack.Element) bool {
	return cmp.Or(line.Attr("visibility"), "visible") != "visible"
}

func (b *workbook) endSheet() {
	if !b.shown {
		return
	}
	b.out.Heading(2, markup.Plain(b.table.Attr("name")))
	b.grid.Write(b.out)
	b.shapes(b.table.Child("shapes"))
	for _, write := range b.floats {
		write()
	}
}

// shapes notes the text boxes and pictures in an element. A chart repeats cells, so it is not written.
func (b *workbook) shapes(parent *pack.Element) {
	for _, e := range parent.All() {
		if e.Name != "p" && e.Name != "h" && e.Name != "annotation" && e.Child("object") == nil {
			b.floats = append(b.floats, func() { b.flow().blocks(&pack.Element{Children: []*pack.Element{e}}) })
		}
	}
}

// readRow reports false once the sheet has all the cells that it can hold.
func (b *workbook) readRow(row *pack.Element) bool {
	top, rows := b.row, repeats(row, "number-rows-repeated")
	if b.row += rows; isHidden(row) {
		b.grid.HiddenRows.Add(top, rows)
	}
	var cells []sheet.Cell
	extras := len(b.floats) + len(b.grid.Comments)
	x := 0
	for _, e := range row.Children {
		count := repeats(e, "number-columns-repeated")
		if note := e.Child("annotation"); note != nil {
			b.grid.Comments = append(b.grid.Comments, sheet.Comment{Row: top, Column: x, Text: b.lines(note, style{})})
		}
		b.shapes(e)
		if cell, filled := b.cell(e); filled {
			for i := 0; i < count && len(cells) <= sheet.MaxCells; i++ {
				cell.Place = placeOf(e, top, x+i)
				cells = append(cells, cell)
			}
		}
		x += count
	}
	if len(cells) > 0 || len(b.floats)+len(b.grid.Comments) > extras {
		if b.kept += size(row); b.kept > 2*pack.MaxElements {
			b.out.Truncate()
			return false
		}
	}
	for i := 0; i < rows && len(cells) > 0; i++ {
		for _, cell := range cells {
			if b.cells++; b.cells > 2*sheet.MaxCells || len(b.grid.Cells) == sheet.MaxCells {
				b.out.Truncate()
				return false
			}
			cell.Row += i
			b.grid.Cells = append(b.grid.Cells, cell)
		}
	}
	return true
}

// cell reads the text that a cell last showed. Programs that write none give only the value.
func (b *workbook) cell(e *pack.Element) (cell sheet.Cell, filled bool) {
	if e.Name != "table-cell" {
		return cell, false
	}
	s := b.styles.get("table-cell", e.Attr("style-name"))
	cell = sheet.Cell{Text: b.lines(e, style{on: s.on & markup.Struck}), Bold: s.on&markup.Bold != 0}
	if e.Child("p") == nil {
		cell.Text = markup.Plain(cmp.Or(e.Attr("string-value"), e.Attr("date-value"), e.Attr("time-value"), e.Attr("boolean-value"),
			strings.TrimSpace(e.Attr("value")+" "+e.Attr("currency"))))
	}
	if len(cell.Text) == 1 {
		cell.Text[0].Date = e.Attr("date-value")
	}
	return cell, !cell.Text.Blank()
}

// lines returns the paragraphs in an element as one text.
func (b *workbook) lines(parent *pack.Element, s style) (text markup.Text) {
	for paragraph := range parent.Each("p") {
		line, _ := b.flow().read(paragraph, s)
		if len(text) > 0 {
			text = append(text, markup.Span{Text: "\n"})
		}
		text = append(text, line...)
	}
	return slices.Clip(text)
}
