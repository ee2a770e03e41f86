// Package listing fills an array from the lists that a page shows. It chooses
// the list that best fits the array's items, and a column for each of their fields.
package listing

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Of the lists of a page or a section, the first maxLists are tried, but unnamed cards only among the first maxCardLists.
const maxLists, maxCardLists = 60, 16

// A Page holds the lists of one document. It serves one goroutine.
type Page struct {
	*records.Page
	doc    *dom.Document
	values value.Reader
	lists  func() []*records.List
}

// NewPage prepares to read doc, whose body o outlines.
func NewPage(doc *dom.Document, o *outline.Outline) *Page {
	p := records.NewPage(o)
	return &Page{p, doc, value.NewReader(doc), sync.OnceValue(p.Find)}
}

// A Role is what an array is to its schema. It says how much of the page must name a list for that to fill the array.
type Role int

// The roles.
const (
	Part    Role = iota // of one thing that the schema describes: the page must name the list or its fields
	Beside              // other fields: a list that is much of the page will do
	Subject             // all that is asked for: the page's main list will do
)

// Find returns the items of the array f.
func (p *Page) Find(f *shape.Field, role Role) (evidence.Answer, bool) {
	if answer, ok := p.findGroups(f, role); ok {
		return answer, true
	}
	best := p.choose(f, role, func(*records.List) bool { return true })
	if best == nil {
		return evidence.Answer{}, false
	}
	answer, ok := best.answer(best.items())
	if ok && role != Part && f.IsRecords() && !best.features.Has("list.in-section", "list.in-longer-section") {
		answer.Value = p.withOtherFiles(answer.Value.([]any), best)
	}
	return answer, ok
}

// choose returns the eligible list that fills f best, or nil.
func (p *Page) choose(f *shape.Field, role Role, eligible func(*records.List) bool) (best *mapping) {
	a := p.arrayOf(f, role)
	bestScore, mostForColumns := weigh.Score(-1), weigh.Of("list.sure", "list.spelt").Score() // their other features only subtract
	try := func(lists []*records.List, naming func(*records.List) (*records.List, weigh.Features)) {
		for i, l := range lists[:min(len(lists), maxLists)] {
			l, names := naming(l)
			features := l.Features.And(names)
			if features.Score()+mostForColumns <= bestScore || names == nil && (i >= maxCardLists && l.Form == records.Cards || l.Standing == records.Landmark) {
				continue
			}
			m := p.mapColumns(l, p.columnsOf(l, a.wants), a.wants)
			if !a.accepts(m, names != nil) {
				continue
			}
			if m.features = features.And(m.fill()).If(a.isUnderOther(l), "list.under-other"); m.features.Score() > bestScore && eligible(l) {
				best, bestScore = m, m.features.Score()
			}
		}
	}
	for _, sections := range a.sections() {
		try(p.FindUnder(sections), func(l *records.List) (*records.List, weigh.Features) { return l, a.under(sections, l) })
	}
	try(p.lists(), a.naming)
	return best
}

// answer returns the items that are not nil, with the place of the first and those like it.
func (m *mapping) answer(items []any) (evidence.Answer, bool) {
	i := slices.IndexFunc(items, func(item any) bool { return item != nil })
	if i < 0 {
		return evidence.Answer{}, false
	}
	first := m.list.Records[i].Box().Node
	at := dom.Path(first)
	if m.list.Form == records.Table {
		at = dom.Path(first.Parent.Parent) + " > tr"
	} else if nth := strings.LastIndex(at, ":nth-child("); nth > strings.LastIndex(at, " ") {
		at = at[:nth]
	}
	items = slices.DeleteFunc(items, func(item any) bool { return item == nil })
	return evidence.Answer{Value: items, Source: evidence.Source{Kind: string(m.list.Form), At: at}, Signs: m.signs()}, true
}

// items reads every record, and gives nil for those that show too little to be one. A linked item that the page has shown
// before, as carousels and sections do, is nil too.
func (m *mapping) items() []any {
	values := make([][]any, len(m.wants))
	for i := range m.wants {
		values[i] = m.read(i)
	}
	items, seen := make([]any, len(m.list.Records)), map[string]bool{}
	for r := range items {
		item, filled, named, linked, lacksLink := map[string]any{}, 0, false, false, false
		for i, w := range m.wants {
			if v := values[i][r]; v != nil {
				put(item, w.path, v)
				filled, linked = filled+1, linked || w.kind == vocab.Link
				named = named || (i == 0 || w.kind == vocab.Title) && m.choices[i] != nil && m.choices[i][0].cellIn(r).Value != ""
			} else {
				lacksLink = lacksLink || w.Required && w.kind == vocab.Link && m.choices[i] != nil
			}
		}
		if filled == 0 || lacksLink || filled == 1 && m.mapped() > 2 && !named || linked && seen[fmt.Sprint(item)] {
			continue
		}
		if items[r] = item; linked {
			seen[fmt.Sprint(item)] = true
		}
		if m.wants[0].path == nil {
			items[r] = values[0][r]
		}
	}
	return items
}

func put(object map[string]any, path []string, v any) {
	for i, name := range path {
		if i == len(path)-1 {
			object[name] = v
			return
		}
		if object[name] == nil {
			object[name] = map[string]any{}
		}
		object = object[name].(map[string]any)
	}
}
