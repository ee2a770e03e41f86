package listing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

const (
	// sampleCells is how many of a column's cells are read to judge it.
	sampleCells = 10
	// maxColumns bounds the columns of one list that are judged.
	maxColumns = 300
	// half is a share of one in two. Shares are in thousandths.
	half = weigh.Whole / 2
)

// A column is a list's column with what a sample of its cells shows.
type column struct {
	*records.Column
	place         int    // among the list's columns
	header, label string // as keys
	unit          string // the key of the words that go with each cell's figure, as in "12 points"
	address       string // the key of the words that its links' addresses share
	classes       []string
	sample        []records.Cell
	coverage      int // share of the records that have a cell
	variety       int // share of the sample that is distinct
	bytes         int // mean length

	cut    cut     // the part of the source's text that it holds
	source *column // nil unless it is cut from another
	stands bool    // of a cut: the page's structure shows it, so that it needs no other want to take the rest
}

func (p *Page) columnsOf(l *records.List, wants []want) (columns []*column) {
	isAsked := func(text string) bool {
		key := vocab.Key(text)
		return key != "" && slices.ContainsFunc(wants, func(w want) bool { return w.term.Key == key || w.term.Is(key) >= vocab.Synonym })
	}
	for _, source := range l.Columns(isAsked) {
		if len(source.Cells) > 0 && len(columns) < maxColumns {
			columns = append(columns, newColumn(source, len(columns), len(l.Records)))
		}
	}
	return p.withCuts(l, columns, slices.ContainsFunc(wants, func(w want) bool { return w.isCallee && vocab.Words("callable").In(w.itemName) || w.isSignature }))
}

func newColumn(source *records.Column, place, length int) *column {
	c := &column{Column: source, place: place, header: vocab.Key(source.Header), label: vocab.Key(source.Label), coverage: weigh.Whole * len(source.Cells) / length}
	for class := range strings.FieldsSeq(source.Names) {
		c.classes = append(c.classes, vocab.Key(class))
	}
	size, distinct := min(len(source.Cells), sampleCells), map[string]bool{}
	for i := range size {
		cell := source.Cells[i*len(source.Cells)/size]
		c.sample, c.bytes, distinct[cell.Value] = append(c.sample, cell), c.bytes+len(cell.Value), true
	}
	c.bytes, c.variety = c.bytes/size, weigh.Whole*len(distinct)/size
	if unit := unitOf(c.sample[0].Value); unit != "" && c.mostly(func(text string) bool { return unitOf(text) == unit }) {
		c.unit = unit
	}
	if c.Linked && c.Kind == records.Text {
		last := addressWords(c.sample[size-1])
		c.address = strings.Join(slices.DeleteFunc(addressWords(c.sample[0]), func(word string) bool { return !slices.Contains(last, word) }), " ")
	}
	return c
}

func addressWords(cell records.Cell) []string {
	if link := cell.Box.Within(2, atom.A); link != nil {
		return slices.DeleteFunc(strings.Fields(vocab.Key(link.Attr("href"))), func(word string) bool { return len(word) < 3 || word[0] <= '9' })
	}
	return nil
}

// share returns the share of the sample that passes a test.
func (c *column) share(test func(records.Cell) bool) int {
	passed := 0
	for _, cell := range c.sample {
		if test(cell) {
			passed++
		}
	}
	return weigh.Whole * passed / len(c.sample)
}

// mostly reports whether most of the sample's values pass a test.
func (c *column) mostly(test func(string) bool) bool {
	return c.share(func(cell records.Cell) bool { return test(cell.Value) }) > half
}

// cellIn returns the column's cell in a record, or an empty one.
func (c *column) cellIn(record int) records.Cell {
	if i, found := slices.BinarySearchFunc(c.Cells, record, func(cell records.Cell, record int) int { return cell.Record - record }); found {
		return c.Cells[i]
	}
	return records.Cell{}
}

func (c *column) isWithin(outer *column) bool {
	parent := c.Parent
	for parent != nil && parent != outer.Column {
		parent = parent.Parent
	}
	return parent != nil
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

// isFormer reports whether a column holds prices that no longer apply.
func (c *column) isFormer() bool {
	return c.Struck || vocab.Words("former").In(strings.Join(c.classes, " "))
}
