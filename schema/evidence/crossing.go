package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromCrossing offers the cell whose row and column together spell the field's name, as "Birth" and "Date" do.
func fromCrossing(s *search) {
	if !strings.Contains(s.term.Key, " ") {
		return
	}
	o := s.Outline()
	for _, l := range s.labels() {
		header, ok := strings.CutPrefix(s.term.Key, l.key+" ")
		if !ok {
			header, ok = strings.CutSuffix(s.term.Key, " "+l.key)
		}
		if !ok || l.rest != "" {
			continue
		}
		first := o.Runs[l.from].Box.Within(2, atom.Th, atom.Td)
		if first == nil || first.Span != (outline.Span{From: l.from, To: l.to}) || first.Parent.From != l.from && l.form != colon {
			continue
		}
		if s.effort += tryEffort; s.isSpent() {
			return
		}
		if cell := s.cellUnder(header, first.Parent); cell != nil && cell != first && !cell.Empty() {
			s.offerFrom(cell.From, candidate{texts: s.valueTexts(cell.From, cell.To), features: weigh.Of("label.in-cell"), fit: vocab.Exact, kind: "label", node: cell.Node, spelled: true})
		}
	}
}

// cellUnder returns the cell of a row that stands under a header of its table's first row, or nil.
func (s *search) cellUnder(header string, row *outline.Box) *outline.Box {
	o, table := s.Outline(), row.Within(2, atom.Table)
	if table == nil {
		return nil
	}
	headers := s.firstRow(table)
	if headers == nil || headers == row || widthOf(row) >= maxColumns || widthOf(headers) != widthOf(row) {
		return nil
	}
	for c := range headers.Children() {
		if o.Size(c.From, c.To) <= maxLabelBytes && (label{}).named(o.Text(c.From, c.To)).is(header) {
			return cellAt(row, columnOf(c))
		}
	}
	return nil
}

func (l label) is(key string) bool { return l.key == key || l.plainKey == key }
