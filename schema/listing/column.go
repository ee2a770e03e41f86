package listing

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

const (
	// sampleCells is how many of a column's cells are read to judge it.
	sampleCells = 10
	// maxColumns bounds the columns of one list that are judged.
	maxColumns = 300
)

// A column is a list's column with what a sample of its cells shows.
type column struct {
	*records.Column
	place         int    // among the list's columns
	header, label string // as keys
	unit          string // the key of the words that go with each cell's figure, as in "12 points"
	classes       []string
	sample        []records.Cell
	coverage      float64 // share of the records that have a cell
	variety       float64 // share of the sample that is distinct
	bytes         float64 // mean length
}

func columnsOf(l *records.List) []*column {
	var columns []*column
	for _, source := range l.Columns() {
		if len(source.Cells) == 0 || len(columns) == maxColumns {
			continue
		}
		c := &column{
			Column: source, place: len(columns), header: vocab.Key(source.Header), label: vocab.Key(source.Label),
			coverage: float64(len(source.Cells)) / float64(len(l.Records)),
		}
		for class := range strings.FieldsSeq(source.Names) {
			c.classes = append(c.classes, vocab.Key(class))
		}
		size := min(len(source.Cells), sampleCells)
		distinct := map[string]bool{}
		for i := range size {
			cell := source.Cells[i*len(source.Cells)/size]
			c.sample = append(c.sample, cell)
			c.bytes += float64(len(cell.Value)) / float64(size)
			distinct[cell.Value] = true
		}
		c.variety = float64(len(distinct)) / float64(size)
		if unit := unitOf(c.sample[0].Value); c.mostly(func(text string) bool { return unitOf(text) == unit }) {
			c.unit = unit
		}
		columns = append(columns, c)
	}
	return columns
}

// share returns the share of the sample that passes a test.
func (c *column) share(test func(records.Cell) bool) float64 {
	passed := 0
	for _, cell := range c.sample {
		if test(cell) {
			passed++
		}
	}
	return float64(passed) / float64(len(c.sample))
}

// cellIn returns the column's cell in a record, or an empty one.
func (c *column) cellIn(record int) records.Cell {
	if i, found := slices.BinarySearchFunc(c.Cells, record, func(cell records.Cell, record int) int { return cell.Record - record }); found {
		return c.Cells[i]
	}
	return records.Cell{}
}

func (c *column) isWithin(outer *column) bool {
	for parent := c.Parent; parent != nil; parent = parent.Parent {
		if parent == outer.Column {
			return true
		}
	}
	return false
}

// isFragment reports whether a column is the bare text between the links or emphases of a paragraph.
func (c *column) isFragment() bool {
	return c.Parent != nil && !c.Parent.Mixed && (c.Parent.Parent != nil || c.Parent.Follows) && c.isInSentence()
}

func (c *column) isInSentence() bool {
	for parent := c.Parent; parent != nil; parent = parent.Parent {
		if len(parent.Cells) > 0 && !parent.Split && len(parent.Cells[0].Value) > shortBytes && endsSentence(parent.Cells[0].Value) {
			return true
		}
	}
	return false
}

// mostly reports whether most of the sample's values pass a test.
func (c *column) mostly(test func(string) bool) bool {
	return c.share(func(cell records.Cell) bool { return test(cell.Value) }) > 0.5
}
