package listing

import (
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// holdsRanges reports whether some of a column's cells are ranges, of which the want means one end.
func (p *Page) holdsRanges(w want, c *column) bool {
	if w.term.Bound == vocab.Unbound || c.Kind != records.Text || !w.IsScalar() {
		return false
	}
	strict := *w.term
	strict.NeedsRange = true
	return (w.kind == vocab.Date || w.kind == vocab.Money || w.isNumeric()) &&
		c.share(func(cell records.Cell) bool { _, ok := p.values.ReadAs(w.Field, &strict, cell.Value); return ok }) > 0
}

// sharesRanges reports whether two wants are the two ends of the ranges in a column.
func (p *Page) sharesRanges(a, b want, c *column) bool {
	return a.term.Bound != b.term.Bound && p.holdsRanges(a, c) && p.holdsRanges(b, c)
}

// unbounded returns the want without the bound in its name, as "age" is for "max_age".
func (w want) unbounded() want {
	w.term = w.term.Range
	if w.kind == vocab.Text {
		w.kind = w.term.Kind
	}
	return w
}

// withTime returns a cell's date with the time that its title attribute or the rest of its line adds, if either does.
func (p *Page) withTime(text string, cell records.Cell) string {
	own, ok := value.FindDate(text, p.values.Locale)
	if !ok || own.HasClock || cell.Empty() {
		return text
	}
	others := []string{p.Runs[cell.From].Box.Attr("title"), cell.Box.Attr("title")}
	if end := p.LineEnd(cell.From); p.Size(cell.From, end) < lineBytes {
		others = append(others, p.Text(cell.From, end))
	}
	for _, other := range others {
		if d, ok := value.FindDate(other, p.values.Locale); ok && d.HasClock && d.Day() == own.Day() && (own.Last == nil || d.Last != nil) {
			return other
		}
	}
	return text
}
