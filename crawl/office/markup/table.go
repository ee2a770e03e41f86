package markup

import (
	"slices"
	"strconv"
)

// maxSlots bounds the rows times columns of all tables. Merged cells can cover many slots with few tags.
const maxSlots = 50_000_000

// Place is where a cell starts, and how many rows and columns it covers. A span below 1 is 1.
type Place struct{ Row, Column, Rows, Columns int }

// Table writes cells that are in reading order. Those in the first headers rows are header cells, and fill writes the
// content of the cell with an index. A row or column in which no cell starts is left out, a gap is an empty cell,
// and a cell that another covers is skipped.
func (w *Writer) Table(cells []Place, headers int, fill func(index int)) {
	if len(cells) == 0 {
		return
	}
	w.EndLists()
	rows, columns := lines(cells)
	coveredUntil := make([]int, len(columns)) // the first row in which each column is free
	w.start("table")
	next := 0
	for y, row := range rows {
		if w.slots += len(columns); w.slots > maxSlots {
			w.full = true
		}
		if w.Full() {
			break
		}
		tag := "td"
		if y < headers {
			tag = "th"
		}
		w.start("tr")
		for x, column := range columns {
			index := -1
			for ; next < len(cells) && cells[next].Row == row && cells[next].Column <= column; next++ {
				index = next
			}
			if coveredUntil[x] > y {
				continue
			}
			if index < 0 {
				w.start(tag)
				w.end()
				continue
			}
			down, across := covered(rows[y:], cells[index].Rows), 0
			for most := covered(columns[x:], cells[index].Columns); across < most && coveredUntil[x+across] <= y; across++ {
				coveredUntil[x+across] = y + down
			}
			w.startCell(tag, down, across)
			w.labelling = y < headers
			fill(index)
			w.EndLists()
			w.end()
			w.bare, w.labelling = false, false
		}
		w.end()
	}
	w.end()
}

// lines returns the rows and the columns in which cells start.
func lines(cells []Place) (rows, columns []int) {
	seen := map[int]bool{}
	for _, cell := range cells {
		if len(rows) == 0 || rows[len(rows)-1] != cell.Row {
			rows = append(rows, cell.Row)
		}
		if !seen[cell.Column] {
			seen[cell.Column] = true
			columns = append(columns, cell.Column)
		}
	}
	slices.Sort(columns)
	return rows, columns
}

// covered counts the lines that a span from the first one covers.
func covered(lines []int, span int) int {
	if span <= 1 {
		return 1
	}
	n, _ := slices.BinarySearch(lines, lines[0]+span)
	return n
}

func (w *Writer) startCell(tag string, down, across int) {
	var attributes []string
	if across > 1 {
		attributes = append(attributes, "colspan", strconv.Itoa(across))
	}
	if down > 1 {
		attributes = append(attributes, "rowspan", strconv.Itoa(down))
	}
	w.start(tag, attributes...)
	w.bare = true
}
