package odf

import (
	"slices"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// table writes a table of a text or a slide.
func (f *flow) table(table *pack.Element) {
	var places []markup.Place
	var cells []*pack.Element
	y := 0
	for row := range table.Within("table-row") {
		copies := repeats(row, "number-rows-repeated")
		for i := 0; i < copies && (i == 0 || f.spend(row, 1)); i++ {
			x := 0
			for _, cell := range row.Children {
				count := repeats(cell, "number-columns-repeated")
				if cell.Name == "table-cell" && f.spend(cell, count-1) {
					for i := range count {
						places, cells = append(places, placeOf(cell, y, x+i)), append(cells, cell)
					}
				}
				x += count
			}
			y++
		}
	}
	headers := len(slices.Collect(table.Child("table-header-rows").Each("table-row")))
	text := func(i int) markup.Text { return f.sketch(cells[i]) }
	switch {
	case len(places) == 0 || headers > 0 && headers < y:
	case table.Is("use-first-row-styles"):
		headers = markup.HeaderDepth(places, text)
	default:
		headers = markup.GuessHeaders(places, text)
	}
	f.out.Table(places, headers, func(i int) { f.flow().blocks(cells[i]) })
}

// spend reports whether the document may repeat an element so many more times. If not, it is truncated.
func (d *document) spend(e *pack.Element, times int) bool {
	const mostRepeated = 2_000_000 // elements, or hundreds of bytes of their text
	if times > 0 && d.repeated <= mostRepeated {
		d.repeated += times * size(e)
	}
	if times > 0 && d.repeated > mostRepeated {
		d.out.Truncate()
		return false
	}
	return true
}

func size(e *pack.Element) int {
	n := 1 + (len(e.Text)+len(e.Tail))/100
	for _, child := range e.Children {
		n += size(child)
	}
	return n
}

func repeats(e *pack.Element, attribute string) int { return max(e.Int(attribute, 1), 1) }

func placeOf(cell *pack.Element, row, column int) markup.Place {
	return markup.Place{Row: row, Column: column, Rows: cell.Int("number-rows-spanned", 1), Columns: cell.Int("number-columns-spanned", 1)}
}

// sketch returns a cell's text in the style of its first words, with no effect on lists or notes.
func (f *flow) sketch(cell *pack.Element) markup.Text {
	paragraph := cell.Child("p")
	s := f.styles.get("paragraph", paragraph.Attr("style-name"))
	if paragraph != nil && paragraph.Text == "" {
		s = f.styles.get("text", paragraph.Child("span").Attr("style-name")).over(s)
	}
	return markup.Text{{Text: paragraph.Content(), Style: s.on}}
}
