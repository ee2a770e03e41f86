package listing

import (
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/value"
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

// mostly reports whether most of the sample's values pass a test.
func (c *column) mostly(test func(string) bool) bool {
	return c.share(func(cell records.Cell) bool { return test(cell.Value) }) > 0.5
}

func (c *column) hasClassIn(set string) bool {
	return vocab.Words(set).In(strings.Join(c.classes, " "))
}

// likelihood says how much a column looks like the want's values, whatever it is called.
// Below minFit, looks alone are not enough.
func (p *Page) likelihood(w want, c *column) float64 {
	if len(w.Enum) > 0 && c.Kind == records.Text && c.bytes < shortBytes {
		return 0.55
	}
	switch w.kind {
	case vocab.Link:
		return p.linkLikelihood(w, c)
	case vocab.Title:
		return p.titleLikelihood(c)
	case vocab.Money:
		return p.moneyLikelihood(w, c)
	case vocab.Image:
		return 0.4 + 0.3*c.variety
	case vocab.Date:
		if c.mostly(func(text string) bool { _, ok := value.FindDate(text, p.values.Locale); return ok }) && c.bytes < lineBytes {
			return 0.65 - 0.15*c.bytes/lineBytes
		}
	case vocab.Email, vocab.Currency:
		return 0.6
	case vocab.Phone:
		return when(w.term.Concept.ID == "phone" && c.bytes < shortBytes && !c.mostly(p.isDate) &&
			(c.Kind == records.Text || c.mostly(func(ref string) bool { return strings.HasPrefix(ref, "tel:") })), 0.55)
	case vocab.Availability:
		return when(c.Kind == records.Text && c.bytes < shortBytes && c.mostly(func(text string) bool { _, known := value.InStock(text); return known }), 0.55)
	case vocab.Prose, vocab.Body:
		return when(c.Kind == records.Text && !c.Heading && !c.Split && c.Parent != nil && c.bytes > shortBytes && c.variety > 0.5, 0.5+min(c.bytes, 1000)/5000)
	case vocab.Person:
		return when(c.Kind == records.Text && c.bytes < shortBytes && c.mostly(func(text string) bool { return withoutByline(text) != text }), 0.6)
	case vocab.Code:
		return when(c.Kind == records.Text && c.variety > 0.7 && c.mostly(p.isCode), 0.52)
	}
	return 0
}

// Lengths, in bytes, of a value that is a few words, and of one that is a line.
const (
	shortBytes = 40
	lineBytes  = 250
)

func when(condition bool, score float64) float64 {
	if condition {
		return score
	}
	return 0
}

func (p *Page) isDate(text string) bool {
	d, ok := value.FindDate(text, p.values.Locale)
	return ok && 2*(d.End-d.Start) > len(text)
}

// isCode recognises a short text that is largely figures, but neither a plain amount nor a date.
func (p *Page) isCode(text string) bool {
	digits := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits > 2 && 3*digits >= len(text) && len(text) < shortBytes && !p.isDate(text) && len(value.Prices(text, p.values.Locale)) == 0
}

// isName reports whether text could name a record.
func (p *Page) isName(text string) bool {
	if !strings.ContainsFunc(text, unicode.IsLetter) || p.isDate(text) {
		return false
	}
	if len(text) > shortBytes {
		return true
	}
	prices, key := value.Prices(text, p.values.Locale), vocab.Key(text)
	return (len(prices) == 0 || 2*(prices[0].End-prices[0].Start) < len(text)) && !vocab.Words("action")[key] && !vocab.Words("link-text").Covers(key)
}

func (p *Page) titleLikelihood(c *column) float64 {
	if !c.mostly(p.isName) || c.Mixed && !c.Heading || c.Kind == records.Attribute && !c.Linked {
		return 0
	}
	score := 0.52 + 0.1*min(c.bytes, shortBytes)/shortBytes - 0.01*float64(min(c.place, 6))
	switch {
	case c.Kind == records.Attribute:
		score -= 0.05
	case c.Heading:
		score += 0.3
	case c.Linked:
		score += 0.14
	case c.Bold:
		score += 0.12
	}
	score -= when(c.mostly(p.isCode), 0.3) + when(c.bytes > lineBytes, 0.1) + when(c.Split, 0.06)
	return score * min(1, 0.4+c.variety)
}

func (p *Page) moneyLikelihood(w want, c *column) float64 {
	if c.Kind != records.Text || !c.mostly(func(text string) bool { return len(value.Prices(text, p.values.Locale)) == 1 }) ||
		c.mostly(func(text string) bool { return vocab.Words("not-price").In(vocab.Key(text)) }) {
		return 0
	}
	switch w.term.Concept.ID {
	case "price":
		return 0.7 - 0.2*min(c.bytes, lineBytes)/lineBytes
	case "list-price":
		return when(c.isFormer(), 0.7)
	}
	return 0
}

// isFormer reports whether a column holds prices that no longer apply.
func (c *column) isFormer() bool { return c.Struck || c.hasClassIn("former") }

// linkLikelihood favours a record's own link: one that differs from record to
// record, stands on its name, and is spoken of as the want is.
func (p *Page) linkLikelihood(w want, c *column) float64 {
	files := c.share(func(cell records.Cell) bool { return records.IsFile(cell.Value) })
	spoken := c.share(func(cell records.Cell) bool {
		text, _ := dom.ShortText(cell.Node, shortBytes)
		for word := range strings.FieldsSeq(vocab.Key(text + " " + cell.Value + " " + c.Names)) {
			if w.has(word) || w.wantsFile() && vocab.Words("file")[word] {
				return true
			}
		}
		return false
	})
	onName := c.share(func(cell records.Cell) bool { return p.isName(dom.Text(cell.Node)) })
	score := 0.55 + 0.12*spoken + 0.05*onName + when(c.Heading, 0.05) - 0.002*float64(min(c.place, 20))
	switch {
	case w.wantsFile():
		score += 0.35*files - when(spoken+files == 0, 0.03)
	case w.term.Concept.ID != "url" && spoken < 0.5:
		score -= when(w.term.Concept.ID == "website", 0.3)
	}
	if c.mostly(func(ref string) bool { return vocab.Words("map-link").In(vocab.Key(ref)) }) {
		score -= 0.3
	}
	return score * min(1, 0.3+c.variety)
}

// withoutByline drops the "by" before a name.
func withoutByline(text string) string {
	for words, end := 0, 0; words < 2; words++ {
		space := strings.IndexByte(text[end:], ' ')
		if space < 0 {
			break
		}
		if end += space + 1; vocab.Words("byline")[vocab.Key(text[:end])] {
			return text[end:]
		}
	}
	return text
}
