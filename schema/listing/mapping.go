package listing

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

const (
	// minFit is the fit below which a field is left empty rather than given a column.
	minFit = 0.5
	// maxChoices bounds the columns that one field is read from.
	maxChoices = 12
)

// A mapping gives each want the columns of one list that hold it.
type mapping struct {
	*Page
	list    *records.List
	wants   []want
	choices [][]choice // by want: the best column, then those that records without it have instead
}

type choice struct {
	*column
	want  int
	fit   float64
	named bool
	// passing marks a name that a sentence mentions, in a record that has a heading.
	passing bool
}

// rank prefers, of two columns that fit alike, the one that more records have.
func (c choice) rank() float64 { return c.fit * (0.55 + 0.45*c.coverage) * (1 - when(c.passing, 0.4)) }

func (p *Page) mapColumns(l *records.List, columns []*column, wants []want) *mapping {
	m := &mapping{Page: p, list: l, wants: wants, choices: make([][]choice, len(wants))}
	headed := slices.ContainsFunc(columns, func(c *column) bool { return c.Parent == nil && c.coverage > 0.9 && (c.Heading || c.Bold) })
	var all []choice
	for i, w := range wants {
		for _, c := range columns {
			if fit, named := p.fit(w, c); fit >= minFit {
				all = append(all, choice{c, i, fit, named, w.kind == vocab.Title && headed && c.isInSentence()})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(b.rank(), a.rank()) })
	for _, c := range all {
		if m.choices[c.want] == nil && m.isFree(c) {
			m.choices[c.want] = []choice{c}
		}
	}
	for _, c := range all {
		if chosen := m.choices[c.want]; len(chosen) > 0 && len(chosen) < maxChoices && (!c.passing || chosen[0].passing) && m.isFree(c) && m.standsIn(c, chosen[0]) {
			m.choices[c.want] = append(chosen, c)
		}
	}
	m.mapByPosition(columns)
	return m
}

// fit says how well a column holds a want's values, and whether the page calls it so.
func (p *Page) fit(w want, c *column) (fit float64, named bool) {
	if !w.takes(c) || w.term.Concept.ID == "price" && c.isFormer() {
		return 0, false
	}
	naming, looks := w.naming(c), p.likelihood(w, c)
	switch named = naming >= minFit; {
	case named && w.kind == vocab.Link:
		fit = looks + 0.25*naming
	case named && w.kind == vocab.Title:
		fit = (0.45*naming+0.1)*min(1, 0.2+c.variety) + 0.6*looks + when(c.Whole && c.header != "" && naming >= vocab.Synonym.Share(), 0.3)
	case named:
		fit = naming + 0.4*looks - when(c.Kind == records.Attribute, 0.08) - when(c.Mixed && w.kind != vocab.Prose && w.kind != vocab.Body, 0.15)
	case w.kind != vocab.Link && w.kind != vocab.Image && (vocab.Known(c.label) || vocab.Known(c.header) && w.kind != vocab.Title):
		fit = looks * 0.75 // the page says that it is something else
	default:
		fit = looks
	}
	if fit < minFit {
		return 0, false
	}
	readable := c.share(func(cell records.Cell) bool { return p.read(w, c, cell) != nil })
	return when(readable > 0, fit*min(1, 0.4+readable)), named
}

// isFree reports whether no other want has the column's text. A date or a currency may be part of another value.
func (m *mapping) isFree(c choice) bool {
	for i, chosen := range m.choices {
		for _, other := range chosen {
			a, b := m.wants[i].kind, m.wants[c.want].kind
			if other.Column != c.Column && (i == c.want || c.named || other.Parent != c.Column && c.Parent != other.Column) {
				continue
			}
			if m.wants[i].formIn(other.sample[0]) != "" && i != c.want || m.wants[c.want].formIn(c.sample[0]) != "" && i != c.want {
				continue // each takes only its own part
			}
			if a == b || !isPart(a) && !isPart(b) && (c.bytes < shortBytes && other.Column == c.Column || a != vocab.Code && b != vocab.Code) {
				return false
			}
		}
	}
	return true
}

func isPart(kind vocab.Kind) bool {
	return kind == vocab.Date || kind == vocab.Currency || kind == vocab.Phone || kind == vocab.Email || kind == vocab.Link || kind == vocab.Image
}

// standsIn reports whether c holds the same thing as best in the records that are built differently.
func (m *mapping) standsIn(c, best choice) bool {
	if m.wants[c.want].kind == vocab.Money && c.isWithin(best.column) {
		return true
	}
	if c.header != best.header && m.list.Form == records.Table && !c.named || c.fit < 0.7*best.fit || c.Kind != best.Kind && !c.named {
		return false
	}
	both := c.share(func(cell records.Cell) bool { return best.cellIn(cell.Record).Value != "" })
	return both < 0.5 || c.Kind == records.Link && c.fit > 0.9*best.fit || c.named && c.header == best.header || m.list.Form == records.Links
}

// mapByPosition gives the cells of a list without headers to wants in their own order, if all else agrees with that.
func (m *mapping) mapByPosition(columns []*column) {
	cells := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.Parent != nil || c.Kind != records.Text })
	if m.list.Form == records.Links || m.list.Headed || len(cells) < 2 || len(cells) != len(m.wants) || m.mapped() == len(cells) {
		return
	}
	for i, chosen := range m.choices {
		if chosen != nil && chosen[0].column != cells[i] && !chosen[0].isWithin(cells[i]) || cells[i].label != "" || m.Page.read(m.wants[i], cells[i], cells[i].sample[0]) == nil {
			return
		}
	}
	for i := range m.choices {
		if m.choices[i] == nil {
			m.choices[i] = []choice{{column: cells[i], want: i, fit: minFit}}
		}
	}
}

func (m *mapping) mapped() (n int) {
	for _, chosen := range m.choices {
		if chosen != nil {
			n++
		}
	}
	return n
}

// convinces reports whether the list is the wanted one, rather than merely the best that the page has.
func (m *mapping) convinces(listIsNamed, isSubject bool) bool {
	named := 0
	for _, chosen := range m.choices {
		if chosen != nil && chosen[0].named {
			named++
		}
	}
	mapped, wanted := m.mapped(), len(m.wants)
	if !listIsNamed && len(m.list.Records) == 1 && m.list.Form == records.Cards {
		return false
	}
	if !listIsNamed && !isSubject {
		return named > 1 && 2*named > wanted
	}
	return mapped > 0 && (2*mapped >= wanted || mapped > 2 || listIsNamed && mapped > 1)
}

// score weighs the list's substance by how fully and surely it fills the wants.
func (m *mapping) score() float64 {
	fit := 0.0
	for i, chosen := range m.choices {
		covered := 0.0
		for _, c := range chosen {
			share := min(c.coverage, 1-covered)
			fit, covered = fit+share*min(c.fit, m.wants[i].ceiling()), covered+share
		}
		switch {
		case covered > 0:
		case slices.ContainsFunc(m.read(i), func(v any) bool { return v != nil }): // from headings
			fit += minFit
		case m.wants[i].Required:
			fit -= minFit / 2
		}
	}
	fit = max(fit, 0.01) / float64(len(m.wants))
	return m.list.Weight() * fit * fit * fit / math.Sqrt(1+m.filesLost())
}

// filesLost is how many wanted files a record has besides the one that is taken.
// A list that loses many has groups of records for its records.
func (m *mapping) filesLost() (lost float64) {
	for i, chosen := range m.choices {
		if m.wants[i].kind != vocab.Link || !m.wants[i].wantsFile() {
			continue
		}
		for _, c := range chosen {
			lost += c.coverage * c.share(func(cell records.Cell) bool {
				taken := chosen[0].cellIn(cell.Record).Value
				return taken != "" && taken != cell.Value && records.IsFile(cell.Value) && path.Ext(taken) == path.Ext(cell.Value)
			})
		}
	}
	return lost
}
