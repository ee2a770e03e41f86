package records

import (
	"iter"
	"sort"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// findSections returns a list for each sort of heading or term. A record is one of them with what it heads.
func (s scope) findSections() []*List {
	type sort struct {
		level, depth int
		tag          atom.Atom
		class        string
		standing     Standing
	}
	var sorts groups[sort, Record]
	for _, section := range s.Sections() {
		head := s.part(section.Head)
		if head.gone || !s.holds(head.From) || head.is(atom.Caption) {
			continue
		}
		key := sort{level: section.Level, tag: head.Tag(), standing: head.standing}
		if classes := s.Classes(head.Box); len(classes) > 0 && !head.is(atom.Dt) {
			key.class = classes[0]
		}
		for outer := section.Outer; outer != nil; outer = outer.Outer {
			if outer.Head.Tag() == atom.Dt && s.holds(outer.Head.From) {
				key.depth++
			}
		}
		if link := head.Parent.Within(1, atom.A); link != nil && link.Span == head.Span {
			head = s.part(link)
		}
		sorts.add(key, s.followedBy(piece{part: head, role: Term}, s.partsOf(section)))
	}
	var lists []*List
	for _, records := range sorts.all {
		if l := s.sectionList(records); l != nil {
			lists = append(lists, l)
		}
	}
	return lists
}

// sectionList returns the list of some sections, or nil if most are empty. It keeps those of an unusual shape.
func (s scope) sectionList(records []Record) *List {
	if len(records) < s.fewest || 2*followed(records) < len(records) {
		return nil
	}
	likeness, isTerm := weigh.Whole, records[0].pieces[0].is(atom.Dt)
	if alike, overlap := outline.Alike(records, s.shape); !isTerm && len(records) > 1 {
		likeness = max(overlap*len(alike)/len(records), weigh.Whole/len(records))
	}
	l := s.newList(Cards, records, likeness)
	l.Features = l.Features.And(s.variety(records)).If(isTerm, "list.terms").If(!isTerm, "list.sections").If(!isTerm && s.headsCards(records), "list.heads-cards")
	return l
}

// headsCards reports whether a heading is followed by several like cards: the records are then sections of a longer list.
func (p *Page) headsCards(records []Record) bool {
	for _, r := range records {
		for i := 2; i < len(r.pieces); i++ {
			if a, b := r.pieces[i-1], r.pieces[i]; a.links > 0 && a.texts > 1 && !a.is(atom.P) && !b.isText && p.Shape(a.Box) == p.Shape(b.Box) {
				return true
			}
		}
	}
	return false
}

func (p *Page) partsOf(section *outline.Section) iter.Seq[part] {
	from := func(run int) int {
		return sort.Search(len(p.Boxes), func(i int) bool { return p.Boxes[i].From >= run })
	}
	return p.parts(section.Span, max(section.Head.End, from(section.From)), from(section.To))
}

// LeadIn is the level of a section whose heading is just the line before a table or a list.
const LeadIn = outline.Minor + 1

// maxLeadInBytes bounds that line.
const maxLeadInBytes = 200

// sectionOver returns the nearest heading or lead-in over a record that begins with b, or nil.
func (p *Page) sectionOver(b *outline.Box) *outline.Section {
	const levels = 3
	outer, list := p.SectionAt(b.From), b.Within(levels, atom.Table, atom.Ul, atom.Ol, atom.Dl)
	if list == nil || list.From == 0 || outer != nil && outer.From >= list.From {
		return outer
	}
	section, known := p.leadIns[list]
	if !known {
		from := p.LineStart(list.From - 1)
		line := p.Around(from, list.From)
		if p.Size(from, list.From) <= maxLeadInBytes && (line.Contains(list) || line.Within(2, atom.A, atom.Li, atom.Td, atom.Dd) == nil) && dom.HeadingLevel(line.Node) == 0 {
			section = &outline.Section{Span: list.Span, Head: line, Title: p.Text(from, list.From), Level: LeadIn, Outer: outer}
		}
		p.leadIns[list] = section
	}
	if section == nil {
		return outer
	}
	return section
}

// groups sorts items by a key, in the order in which the keys first appear.
type groups[K comparable, T any] struct {
	all    [][]T
	places map[K]int
}

func (g *groups[K, T]) add(key K, item T) {
	place, known := g.places[key]
	if !known {
		if g.places == nil {
			g.places = map[K]int{}
		}
		place, g.places[key], g.all = len(g.all), len(g.all), append(g.all, nil)
	}
	g.all[place] = append(g.all[place], item)
}
