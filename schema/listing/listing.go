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
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

const (
	// maxLists is how many of a page's weightiest lists are tried, besides those that the array names.
	maxLists = 12
	// maxNamedLists is how far down the page's lists one that the array names is looked for.
	maxNamedLists = 60
	// minProminence keeps menus and footers from standing in for a list that is not there.
	minProminence = 0.1
	// namedBoost favours a list whose heading or class has the array's name.
	namedBoost = 1.8
)

// A Page holds the lists of one document, found on first use. It serves one goroutine.
type Page struct {
	doc    *dom.Document
	values value.Reader
	lists  func() []*records.List
}

// NewPage prepares to read doc.
func NewPage(doc *dom.Document) *Page {
	return &Page{doc, value.NewReader(doc), sync.OnceValue(func() []*records.List { return records.Find(doc.Body()) })}
}

// Find returns the items of the array f. When the array is what the page is
// about, the page's main list may fill it; otherwise the page must name the list or its fields.
func (p *Page) Find(f *shape.Field, isSubject bool) (evidence.Answer, bool) {
	if answer, ok := p.findGroups(f, isSubject); ok {
		return answer, true
	}
	best := p.choose(f, isSubject, func(*records.List) bool { return true })
	if best == nil {
		return evidence.Answer{}, false
	}
	items := best.items(f)
	if isSubject && f.IsRecords() {
		items = p.withOtherFiles(items, best, f)
	}
	return evidence.Answer{Value: items, Source: sourceOf(best.list)}, len(items) > 0
}

// choose returns the eligible list that fills f best, or nil.
func (p *Page) choose(f *shape.Field, isSubject bool, eligible func(*records.List) bool) (best *mapping) {
	wants := wantsOf(f, isSubject)
	bestScore := 0.0
	for i, l := range p.lists()[:min(len(p.lists()), maxNamedLists)] {
		named := isNamed(l, f, isSubject)
		if !named && (i >= maxLists && l.Form == records.Cards || l.Prominence < minProminence) {
			continue
		}
		m := p.mapColumns(l, columnsOf(l), wants)
		if !m.convinces(named, isSubject) {
			continue
		}
		score := m.score()
		if named && (!isSubject || l.Prominence > 0.5) { // a side bar often has the subject's name too
			score *= namedBoost
		}
		if score > bestScore && eligible(l) {
			best, bestScore = m, score
		}
	}
	return best
}

func sourceOf(l *records.List) evidence.Source {
	first := l.Records[0].Node()
	if l.Form == records.Table {
		return evidence.Source{Kind: string(l.Form), At: dom.Path(first.Parent.Parent) + " > tr"}
	}
	at := dom.Path(first)
	if i := strings.LastIndex(at, ":nth-child("); i > strings.LastIndex(at, " ") {
		at = at[:i]
	}
	return evidence.Source{Kind: string(l.Form), At: at}
}

// namingLevels is how many elements, from a record upward, may name its list.
const namingLevels = 3

// isNamed reports whether the list's heading, or a class on or just above its records, has the array's name.
func isNamed(l *records.List, f *shape.Field, isSubject bool) bool {
	names := func(text string) bool {
		key := vocab.Key(text)
		return f.Term.Key != "" && (f.Term.Match(key).Share() >= vocab.Near.Share() || vocab.Set{f.Term.Key: true}.In(key))
	}
	if f.Term.Concept.ID == "questions" && opensWithQuestions(l) {
		return true
	}
	first := l.Records[0]
	for s := first.Sections; s != nil; s = s.Outer {
		if (isSubject || dom.HeadingLevel(s.Node) != 1) && names(dom.Text(s.Node)) {
			return true
		}
		if !isSubject {
			break
		}
	}
	n := first.Node()
	for level := 0; level < namingLevels && n != nil && !vocab.Words("any-list")[f.Term.Key]; level, n = level+1, n.Parent {
		if names(dom.Attr(n, "class") + " " + dom.Attr(n, "id")) {
			return true
		}
	}
	return false
}

func opensWithQuestions(l *records.List) bool {
	columns := columnsOf(l)
	i := slices.IndexFunc(columns, func(c *column) bool { return c.Kind == records.Text && !c.Parted })
	return i >= 0 && columns[i].mostly(func(text string) bool { return strings.HasSuffix(text, "?") })
}

func (m *mapping) items(f *shape.Field) []any {
	return slices.DeleteFunc(m.itemsByRecord(f), func(item any) bool { return item == nil })
}

// itemsByRecord reads every record, and gives nil for those that show too little to be one.
func (m *mapping) itemsByRecord(f *shape.Field) []any {
	values := make([][]any, len(m.wants))
	for i := range m.wants {
		values[i] = m.read(i)
	}
	items := make([]any, len(m.list.Records))
	seen := map[string]bool{}
	for r := range m.list.Records {
		item, filled, lacksLink := map[string]any{}, 0, false
		for i, w := range m.wants {
			if v := values[i][r]; v != nil {
				put(item, w.path, v)
				filled++
			} else {
				lacksLink = lacksLink || w.Required && w.kind == vocab.Link && m.choices[i] != nil
			}
		}
		if filled == 0 || lacksLink || filled == 1 && m.mapped() > 2 || m.repeats(item, values, r, seen) {
			continue
		}
		if f.IsRecords() {
			items[r] = item
		} else {
			items[r] = item[""]
		}
	}
	return items
}

// repeats reports whether the page has shown this linked item before, as carousels and sections do.
func (m *mapping) repeats(item map[string]any, values [][]any, record int, seen map[string]bool) bool {
	i := slices.IndexFunc(m.wants, func(w want) bool { return w.kind == vocab.Link })
	if i < 0 || values[i][record] == nil {
		return false
	}
	key := fmt.Sprint(item)
	defer func() { seen[key] = true }()
	return seen[key]
}

func put(object map[string]any, path []string, v any) {
	for _, name := range path[:len(path)-1] {
		if object[name] == nil {
			object[name] = map[string]any{}
		}
		object = object[name].(map[string]any)
	}
	object[path[len(path)-1]] = v
}
