package docx

import (
	"strconv"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

func (s *story) table(table *pack.Element) {
	var places []markup.Place
	var contents [][]*pack.Element // of each place: its cell, and those merged into it
	above := map[int]int{}         // the index of the last cell that began in each column
	y, headers := 0, 0
	for row := range table.Within("tr") {
		properties := row.Child("trPr")
		if properties.Child("del") != nil {
			continue
		}
		if properties.Child("tblHeader").On() && headers == y {
			headers++
		}
		x := max(properties.Child("gridBefore").Int("val", 0), 0)
		for cell := range row.Within("tc") {
			format := cell.Child("tcPr")
			width := max(format.Child("gridSpan").Int("val", 1), 1)
			upper, hasUpper := above[x]
			switch left := len(places) - 1; {
			case format.Child("cellDel") != nil:
			case continues(format.Child("vMerge")) && hasUpper && places[upper].Row+places[upper].Rows == y:
				places[upper].Rows++
			case continues(format.Child("hMerge")) && left >= 0 && places[left].Row == y:
				places[left].Columns += width
				contents[left] = append(contents[left], cell)
			default:
				above[x] = len(places)
				places = append(places, markup.Place{Row: y, Column: x, Rows: 1, Columns: width})
				contents = append(contents, []*pack.Element{cell})
			}
			x += width
		}
		y++
	}
	text := func(i int) markup.Text { return sketch(contents[i][0]) }
	switch {
	case headers > 0 && headers < y:
	case y > 1 && len(places) > 0 && s.stylesFirstRow(table.Child("tblPr")):
		headers = markup.HeaderDepth(places, text)
	default:
		headers = markup.GuessHeaders(places, text)
	}
	s.Out.Table(places, headers, func(i int) {
		for _, cell := range contents[i] {
			s.write(cell)
		}
	})
}

func continues(merge *pack.Element) bool { return merge != nil && merge.Val() != "restart" }

// stylesFirstRow reports whether a table shows its first row as a header. Word turns the switch on in every new table,
// so it counts only with a style that has such a look.
func (s *story) stylesFirstRow(properties *pack.Element) bool {
	const firstRowBit = 0x20
	look := properties.Child("tblLook")
	bits, _ := strconv.ParseUint(look.Val(), 16, 16)
	return (look.Is("firstRow") || bits&firstRowBit != 0) && s.styles.get(properties.Child("tblStyle").Val()).headedTable
}
