// Package xlsx reads Excel workbooks. It streams each sheet, and keeps only the cells that show something.
package xlsx

import (
	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/numfmt"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxSpans bounds the shared strings, at about 100 bytes each.
const maxSpans = 4_000_000

type workbook struct {
	strings  []markup.Text
	styles   []style
	from1904 bool
	margins  map[string]bool // the texts of headers and footers that have been written
}

type style struct {
	format       numfmt.Format
	bold, struck bool
}

// Write writes the workbook whose main part is named.
func Write(out *markup.Writer, file *pack.Package, main string) {
	root, relations := file.Tree(main), file.Relations(main)
	book := &workbook{from1904: root.Child("workbookPr").Is("date1904"), margins: map[string]bool{}}
	book.readStyles(file, relations.First("styles"))
	spans := 0
	file.Stream(relations.First("sharedStrings"), "si", func(e *pack.Element, _ []*pack.Element) bool {
		text := richText(e)
		book.strings = append(book.strings, text)
		if spans += max(len(text), 1); spans > maxSpans {
			file.Fail(errcode.Errorf(errcode.TooLarge, "the workbook has more than %d strings, so it cannot be read; use a smaller file", maxSpans))
		}
		return true
	})

	hidden := 0
	for e := range root.Child("sheets").Each("sheet") {
		if state := e.Attr("state"); state == "hidden" || state == "veryHidden" {
			hidden++
		} else if e.Attr("r:id") != "" && !out.Full() { // a macro module has no part
			name := file.Require(relations.Part(e.Attr("r:id")))
			out.Heading(2, markup.Plain(e.Attr("name")))
			w := worksheet{workbook: book, Part: drawing.Part{Package: file, Relations: file.Relations(name), Out: out}}
			w.write(name)
		}
	}
	out.LeftOut(hidden, "hidden sheet", "")
}

func (b *workbook) readStyles(file *pack.Package, name string) {
	root := file.Tree(name)
	defer file.Release(root)
	codes, formats := map[int]string{}, map[int]numfmt.Format{}
	for e := range root.Child("numFmts").Each("numFmt") {
		codes[e.Int("numFmtId", -1)] = e.Attr("formatCode")
	}
	var fonts []style
	for font := range root.Child("fonts").Each("font") {
		fonts = append(fonts, style{bold: font.Child("b").On(), struck: font.Child("strike").On()})
	}
	const mostStyles = 1 << 16 // as in Excel
	for e := range root.Child("cellXfs").Each("xf") {
		if len(b.styles) == mostStyles {
			break
		}
		id := e.Int("numFmtId", 0)
		if _, parsed := formats[id]; !parsed {
			if formats[id] = numfmt.Builtin(id); codes[id] != "" {
				formats[id] = numfmt.Parse(codes[id])
			}
		}
		s := at(fonts, e.Int("fontId", 0))
		s.format = formats[id]
		b.styles = append(b.styles, s)
	}
}

// at returns an element, or the zero value for an index out of range.
func at[T any](all []T, index int) (element T) {
	if index >= 0 && index < len(all) {
		return all[index]
	}
	return element
}
