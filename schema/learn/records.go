package learn

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// records yields a scope for each record of a list.
func (s scope) records(items *Items) iter.Seq[scope] {
	return func(yield func(scope) bool) {
		if items.matcher == nil {
			for _, member := range s.members(items) {
				if !yield(member) {
					return
				}
			}
			return
		}
		for part := range s.partsFor(items) {
			for i := part.nextRecord(items, part.extent.elements.from); i < part.extent.elements.to; {
				record, next := part.recordAt(i, items)
				if record.isLike(items) && !yield(record) {
					return
				}
				i = part.nextRecord(items, next)
			}
		}
	}
}

func (s scope) partsFor(items *Items) iter.Seq2[scope, *html.Node] {
	if items.Label == "" {
		return s.parts(items.Home)
	}
	return func(yield func(scope, *html.Node) bool) {
		done := 0
		for at := range s.placed(&Place{Label: items.Label, Reach: items.Reach, Home: items.Home, Aside: true}) {
			part := s
			if part.extent = s.extents[at.node]; part.extent.texts == at.texts && at.texts.from >= done {
				if done = at.texts.to; !yield(part, at.anchor) {
					return
				}
			}
		}
	}
}

func (s scope) members(items *Items) (records []scope) {
	for _, b := range s.embedded() {
		if list := b.json.Get(items.JSON); b.name == items.Script && list.IsArray() {
			for _, member := range list.Array() {
				records = append(records, scope{page: s.page, data: []blob{{json: member}}})
			}
		}
	}
	return records
}

// nextRecord returns the index of the first element from i on that begins a record, or that of the scope's end.
func (s scope) nextRecord(items *Items, i int) int {
	for i < s.extent.elements.to && (s.page.elements[i] == s.root || !s.matches(items.matcher, s.page.elements[i])) {
		i++
	}
	return i
}

// recordAt returns the record that begins with element i, and the first element that may begin the next.
func (s scope) recordAt(i int, items *Items) (record scope, next int) {
	record = scope{page: s.page, extent: s.covers[i], root: s.page.elements[i]}
	if items.Section {
		record.takeSection()
	}
	for range items.Span {
		next := record.extent.elements.to
		if next >= s.extent.elements.to || s.page.elements[next].Parent != record.root.Parent {
			break
		}
		sibling := s.covers[next]
		if !items.Fixed && s.matches(items.matcher, s.page.elements[next]) {
			record.extent.texts.to = sibling.texts.from
			break
		}
		record.extent.texts.to, record.extent.elements.to = sibling.texts.to, sibling.elements.to
	}
	next = record.extent.elements.to
	if after := s.covers[i].elements.to; items.Section && after < next && s.page.elements[after].Parent == record.root.Parent &&
		s.page.elements[after].Data == "dt" && s.matches(items.matcher, s.page.elements[after]) {
		return record, after // terms that share a definition
	}
	if items.Nested {
		if inner := record.nextRecord(items, i); inner < next {
			next, record.extent.elements.to, record.extent.texts.to = inner, inner, s.covers[inner].texts.from
		}
	}
	return record, next
}

// takeSection extends a record over the section that its element heads.
func (s *scope) takeSection() {
	if after := s.sectionsFrom(s.extent.texts.from); len(after) > 0 && s.extents[after[0].head].texts.from < s.extent.texts.to {
		s.extent.texts.to, s.extent.elements.to = max(s.extent.texts.to, after[0].texts.to), max(s.extent.elements.to, after[0].elements.to)
	}
}

// traits yields what may tell a record from one that is built alike: its first word, quoted, and its elements' tags and classes.
func (s scope) traits(yield func(string) bool) {
	if s.extent.texts.from < s.extent.texts.to {
		if word, _, _ := strings.Cut(s.page.texts[s.extent.texts.from].value, " "); !yield(`"` + word + `"`) {
			return
		}
	}
	for _, n := range s.page.elements[s.extent.elements.from:s.extent.elements.to] {
		for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
			if !yield(n.Data + "." + class) {
				return
			}
		}
		if !yield(n.Data) {
			return
		}
	}
}

func (s scope) isLike(items *Items) bool {
	if items.Has+items.Lacks == "" {
		return true
	}
	has, lacks := items.Has == "", strings.Fields(items.Lacks)
	for trait := range s.traits {
		if has = has || trait == items.Has; slices.Contains(lacks, trait) {
			return false
		}
	}
	return has
}
