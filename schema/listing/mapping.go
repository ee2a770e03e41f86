package listing

import (
	"cmp"
	"path"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxChoices bounds the columns that one field is read from.
const maxChoices = 12

// A mapping gives each want the columns of one list that hold it.
type mapping struct {
	*Page
	list     *records.List
	wants    []want
	choices  [][]choice // by want: the best column, then those that records without it have instead
	features weigh.Features
}

// A choice is a column as a candidate for a want.
type choice struct {
	*column
	want     int
	features weigh.Features
	fit      weigh.Score // of the features; below zero, the column is not taken
	rank     weigh.Score // among the columns that fit
	named    bool
	passing  bool // a name that a sentence mentions, in a record that has a heading
}

func (p *Page) mapColumns(l *records.List, columns []*column, wants []want) *mapping {
	m := &mapping{Page: p, list: l, wants: wants, choices: make([][]choice, len(wants))}
	headed := slices.ContainsFunc(columns, func(c *column) bool { return c.Parent == nil && c.coverage == weigh.Whole && (c.Heading || c.Bold) })
	var all []choice
	for i, w := range wants {
		for _, column := range columns {
			isOthers := func(other want) bool { return other.term.Key == column.header && other.term != w.term }
			if c, ok := p.propose(w, column); ok && (!c.features.Has("named.word") || !slices.ContainsFunc(wants, isOthers)) {
				c.want, c.passing = i, w.kind == vocab.Title && headed && c.isInSentence()
				c.rank = c.features.By("column.gaps", weigh.Whole-c.coverage, weigh.Whole).If(c.passing, "column.passing").Score()
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(b.rank, a.rank) })
	for _, c := range all {
		if m.choices[c.want] == nil && m.isFree(c) {
			m.choices[c.want] = []choice{c}
		}
	}
	for _, c := range all {
		if chosen := m.choices[c.want]; c.cut == term && chosen != nil && chosen[0].isEntryOf(c.column) && m.takesRest(c) {
			chosen[0] = c
		} else if len(chosen) > 0 && len(chosen) < maxChoices && (!c.passing || chosen[0].passing) && m.isFree(c) && m.standsIn(c, chosen[0]) {
			m.choices[c.want] = append(chosen, c)
		}
	}
	m.mapByPosition(columns)
	return m
}

// propose describes a column as a candidate for a want, and reports whether it is better than none.
func (p *Page) propose(w want, column *column) (choice, bool) {
	if !w.takes(column) || w.kind == vocab.Title && column.Kind == records.Attribute && column.share(p.explainsLink) > half {
		return choice{}, false
	}
	names, looks := w.naming(column), p.looks(w, column)
	if len(names) == 0 && w.term.Range != nil && p.holdsRanges(w, column) {
		if names = w.unbounded().naming(column); looks == nil {
			looks = p.looks(w.unbounded(), column)
		}
	}
	if column.cut != uncut && (looks == nil || names.Has("named.spelt") && column.cut == term) || len(names) == 0 && looks == nil {
		return choice{}, false
	}
	c := choice{column: column, named: len(names) > 0}
	isOther := !c.named && w.kind != vocab.Link && w.kind != vocab.Image && (vocab.Known(c.label) || vocab.Known(c.header) && w.kind != vocab.Title)
	isValue := c.named && w.kind != vocab.Title && w.kind != vocab.Link
	c.features = names.And(looks).If(looks == nil, "column.unlike").If(isOther, "column.named-otherwise").
		If(isValue && c.Kind == records.Attribute, "column.attribute").If(isValue && c.Mixed && !w.isProse(), "column.mixed").
		If(w.isProse() && looks == nil && column.label+column.header == "" && (c.share(p.isLinksOnly) > half || c.sample[0].Box.Within(1, atom.A, atom.Button) != nil || c.mostly(p.isDate)), "column.not-prose")
	readable := c.share(func(cell records.Cell) bool { return p.read(w, c, cell) != nil })
	c.features = c.features.By("column.unreadable", when(!looks.Has("looks.set-phrase"), max(0, mostOf-readable)), weigh.Whole)
	c.fit = c.features.Score()
	return c, readable > 0 && c.fit >= 0
}

// isEntryOf reports whether c is the text that a cut was made from.
func (c *column) isEntryOf(part *column) bool {
	return c.cut == uncut && c.Kind == records.Text && c.cellIn(part.sample[0].Record).Span == part.sample[0].Span
}

// takesRest reports whether another want has a part of the entry that a term was cut from.
func (m *mapping) takesRest(term choice) bool {
	return m.count(func(c choice) bool {
		return c.want != term.want && (c.source != nil && c.source.isEntryOf(term.column) || c.Kind == records.Text && c.isWithin(term.source))
	}) > 0
}

// isFree reports whether no other want has the column's text. A date or a currency may be part of another value.
func (m *mapping) isFree(c choice) bool {
	for i, chosen := range m.choices {
		for _, other := range chosen {
			a, b, same := m.wants[i], m.wants[c.want], other.Column == c.Column
			nested := other.Parent == c.Column || c.Parent == other.Column
			if !same && (i == c.want || c.cut != uncut || other.cut != uncut || !nested || c.named && b.kind != vocab.Title) {
				continue
			}
			if i != c.want && m.sharesRanges(a, b, c.column) {
				continue
			}
			if i != c.want && (a.isSignature || b.isSignature || a.isInSetPhrase() || b.isInSetPhrase() || a.formIn(other.sample[0]) != "" || b.formIn(c.sample[0]) != "") &&
				(!same || !other.features.Has("named.spelt") || b.isInSetPhrase()) {
				continue // each takes only its own part
			}
			if a.kind == b.kind || !isPart(a.kind) && !isPart(b.kind) && (c.bytes < shortBytes && same || a.kind != vocab.Code && b.kind != vocab.Code) {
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
	w, gap := m.wants[c.want], best.fit-c.fit
	switch {
	case c.cut != uncut && c.cut != best.cut:
		return false
	case w.kind == vocab.Money && c.isWithin(best.column), c.isEntryOf(best.column) && (best.cut == callee || best.Kind == records.Attribute),
		w.kind == vocab.Date && c.cellIn(best.sample[0].Record).Span == best.sample[0].Span, c.named && c.header != "" && c.header == best.header && !c.Mixed:
		return true
	case c.header != best.header && m.list.Form == records.Table && !c.named, gap > weigh.Of("column.stand-in").Score(), c.Kind != best.Kind && !c.named:
		return false
	}
	return c.share(func(cell records.Cell) bool { return best.cellIn(cell.Record).Value != "" }) < half ||
		c.Kind == records.Link && gap < weigh.Of("column.second-link").Score() || c.named && c.header == best.header || m.list.Form == records.Links
}

// mapByPosition gives the cells of a list without headers to wants in their own order, if all else agrees with that.
func (m *mapping) mapByPosition(columns []*column) {
	cells := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.Parent != nil || c.Kind != records.Text || c.cut != uncut })
	if m.list.Form == records.Links || m.list.Headed || len(cells) < 2 || len(cells) != len(m.wants) || m.mapped() == len(cells) {
		return
	}
	for i, chosen := range m.choices {
		c := cells[i]
		if chosen == nil && !m.wants[i].isProse() && (c.bytes > shortBytes && c.mostly(endsSentence) || c.share(m.isLinksOnly) > half) ||
			chosen != nil && chosen[0].column != c && chosen[0].source != c && !chosen[0].isWithin(c) ||
			c.label != "" || m.wants[i].isProse() && c.share(m.isLinksOnly) > half || m.Page.read(m.wants[i], choice{column: c}, c.sample[0]) == nil {
			return
		}
	}
	for i := range m.choices {
		if m.choices[i] == nil {
			m.choices[i] = []choice{{column: cells[i], want: i}}
		}
	}
}

// count returns how many wants have a best column that passes a test.
func (m *mapping) count(test func(choice) bool) (n int) {
	for _, chosen := range m.choices {
		if chosen != nil && test(chosen[0]) {
			n++
		}
	}
	return n
}

func (m *mapping) mapped() int { return m.count(func(choice) bool { return true }) }

// fill describes how fully and surely the list fills the wants.
func (m *mapping) fill() weigh.Features {
	var filled, sure, lacking, filesLost int
	full := weigh.Of("column.sure").Score()
	for i, chosen := range m.choices {
		w, covered := m.wants[i], 0
		most := weigh.Of("column.sure").If(w.kind == vocab.Title, "column.sure-title").Score()
		for _, c := range chosen {
			share := min(c.coverage, weigh.Whole-covered)
			sure, covered = sure+share*int(min(c.fit, most, full)), covered+share
			if w.wantsFile() {
				filesLost += c.coverage * c.share(func(cell records.Cell) bool { return isSecondFile(cell.Value, chosen[0].cellIn(cell.Record).Value) }) / weigh.Whole
			}
		}
		if chosen == nil && slices.ContainsFunc(m.read(i), func(v any) bool { return v != nil }) { // from headings
			covered = weigh.Whole
		} else if chosen == nil && w.Required {
			lacking++
		}
		filled += covered
	}
	n := len(m.wants)
	return records.Doubled("list.filled", filled, n*weigh.Whole).And(records.Doubled("list.files-lost", weigh.Whole+filesLost, weigh.Whole)).
		By("list.sure", sure, filled*int(full)).By("list.required-lacking", lacking, n).
		By("list.spelt", m.count(func(c choice) bool { return c.features.Has("named.spelt") }), n)
}

// isSecondFile reports whether a record has a file like the one that is taken. It may then be a group of records.
func isSecondFile(ref, taken string) bool {
	return taken != "" && taken != ref && records.IsFile(ref) && path.Ext(taken) == path.Ext(ref)
}

// signs describes the list, and its columns on average, for the confidence of the answer.
func (m *mapping) signs() weigh.Features {
	signs := m.features.With("sure.listed", weigh.Feature("kind."+string(m.list.Form))).By("sure.unmapped", len(m.wants)-m.mapped(), len(m.wants))
	for _, chosen := range m.choices {
		if chosen != nil {
			for _, mark := range chosen[0].features {
				signs = append(signs, weigh.Mark{Feature: mark.Feature, Degree: mark.Degree / len(m.wants)})
			}
		}
	}
	return signs
}
