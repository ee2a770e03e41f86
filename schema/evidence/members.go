package evidence

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// wantsNames reports whether the members of a list are what its entries are called, and not all that they say.
func (s *search) wantsNames() bool {
	return s.term.Concept.ID == "see-also" || vocab.Words("naming").In(s.term.Key+" "+s.term.Hint)
}

// membersIn returns the members of the list that Runs[from:to] hold, and the run after the last. They are blocks of
// code, the terms of definitions, subheadings, items, or the names that a line enumerates.
func (s *search) membersIn(from, to int) (members []string, end int) {
	o := s.Outline()
	if s.term.Concept.ID == "ingredients" || s.term.Concept.ID == "instructions" {
		return s.itemsIn(from, to)
	}
	if code := s.codeIn(from, to); s.wantsCode() && len(code) > 0 {
		return code, to
	}
	var terms []*outline.Box
	around := o.Around(from, to)
	first, _ := slices.BinarySearchFunc(o.Boxes[around.Index:around.End], from, func(b *outline.Box, run int) int { return cmp.Compare(b.From, run) })
	for i := around.Index + first; i < around.End && o.Boxes[i].From < to; i++ {
		switch b := o.Boxes[i]; {
		case b.Empty() || b.To > to:
		case b.Tag() == atom.Dd && len(terms) > 0, b.Tag() == atom.Li:
			i = b.End - 1
		case b.Tag() == atom.Dt || dom.HeadingLevel(b.Node) > 0:
			if len(terms) == 0 || b.Tag() == terms[0].Tag() {
				terms = append(terms, b)
			}
		}
	}
	if len(terms) > 0 && s.areMembers(terms, from, to) {
		for _, term := range terms {
			if links := s.linksIn(entry{from: term.From, end: term.To}); s.term.Concept.ID == "see-also" && len(links) > 1 {
				members = append(members, links...)
			} else {
				members = append(members, outline.WithoutAnchor(o.Text(term.From, term.To)))
			}
		}
		return members, to
	}
	return s.namesIn(from, to)
}

func (s *search) wantsCode() bool {
	return s.term.Concept.ID == "examples" || s.term.Concept.ID == "code-blocks" || s.term.Concept.ID == "usage" || vocab.Words("code").In(s.term.Hint) ||
		s.term.Concept.ID == "" && strings.HasSuffix(s.term.Key, " command")
}

// areMembers reports whether terms or subheadings are the list itself, and do not only divide its items into groups.
func (s *search) areMembers(terms []*outline.Box, from, to int) bool {
	if terms[0].Tag() == atom.Dt {
		return !s.hasListItem(from, terms[0].From)
	}
	if s.term.Kind == vocab.List && s.term.Concept.ID != "" && !s.wantsNames() {
		return false
	}
	opensList := func(b *outline.Box) bool {
		return b.To < to && s.Outline().Runs[b.To].Box.Within(4, atom.Li, atom.Td, atom.Th) != nil
	}
	return !s.hasListItem(from, terms[0].From) && !slices.ContainsFunc(terms, opensList)
}

// namesIn returns the items of Runs[from:to]. Where there are none, it returns what its lines enumerate, or else those lines.
func (s *search) namesIn(from, to int) (members []string, end int) {
	entries := s.listedIn(from, to)
	var enumerated, linked []string
	for _, e := range entries {
		if links := s.linksIn(e); len(links) > 1 && len(links) == e.end-e.from && s.Outline().Around(e.from, e.end).Tag() == atom.Tr && !s.wantsLink() {
			members, end = append(members, links...), e.end // a grid of links
			continue
		}
		members, end = append(members, s.nameOf(e)), e.end
		if names := s.enumeration(e); !e.listed || len(entries) == 1 {
			enumerated, linked = append(enumerated, names...), append(linked, s.linksIn(e)...)
		}
	}
	switch {
	case len(entries) > 1 && entries[0].listed:
	case len(enumerated) > 0 && (len(enumerated) >= len(entries) || s.wantsNames()):
		return enumerated, end
	case len(linked) > 0 && s.wantsNames():
		return linked, end
	}
	return members, end
}

// nameOf returns an entry's text, or only its name if it is a row, or names are wanted and it opens with one.
func (s *search) nameOf(e entry) string {
	o := s.Outline()
	b := o.Runs[e.from].Box
	if s.wantsLink() && b.Within(3, atom.A) != nil {
		return s.target(b.Within(3, atom.A))
	}
	if cell := b.Within(4, atom.Td, atom.Th); cell != nil && cell.From == e.from && cell.To < e.end && s.term.Concept.ID == "" {
		return o.Text(cell.From, cell.To)
	}
	name := cmp.Or(b.Within(3, atom.A), b.Within(2, atom.Code, atom.Tt, atom.B, atom.Strong))
	if name == nil || name.From != e.from || name.To >= e.end || !s.wantsNames() || !o.Runs[name.To].Spaced && !o.Runs[name.To].NewLine && o.Runs[name.To].Text[0] == '(' {
		return e.text
	}
	return o.Text(name.From, name.To)
}

func (s *search) linksIn(e entry) (texts []string) {
	o := s.Outline()
	for i := e.from; i < e.end; i++ {
		if link := o.Runs[i].Box.Within(3, atom.A); link != nil && link.From == i && !s.isAction(i) {
			texts = append(texts, o.Text(link.From, link.To))
		}
	}
	return texts
}

// enumeration returns the names in a line such as "a, b and c", or nil if it is a sentence. A link is never divided,
// and each of several links that only spaces part is a name.
func (s *search) enumeration(e entry) []string {
	const apart, held = "\x00", "\x01"
	var line strings.Builder
	var last *outline.Box
	for i, r := range s.Outline().Runs[e.from:e.end] {
		link, text := r.Box.Within(3, atom.A, atom.Code), r.Text
		if link != nil {
			link = cmp.Or(link.Within(2, atom.A), link)
			text = strings.ReplaceAll(text, " ", held)
		}
		switch {
		case !s.isItemText(e.from + i):
			continue
		case link != nil && last != nil && link != last && link.Tag() == atom.A && !last.Contains(link):
			line.WriteString(apart)
		case r.Spaced && link != nil && link == last:
			line.WriteString(held)
		case r.Spaced:
			line.WriteByte(' ')
		}
		line.WriteString(text)
		last = link
	}
	var names []string
	for part := range strings.SplitSeq(line.String(), apart) {
		for _, name := range splitList(strings.TrimSuffix(part, "."), last != nil || e.end > e.from+1) {
			if strings.Count(name, " ") >= maxNameWords-1 || e.listed && hasAnyPrefix(name, "a ", "an ", "the ", "of ") {
				return nil
			}
			names = append(names, strings.ReplaceAll(name, held, " "))
		}
	}
	return names
}

// splitList parts text at the commas and like marks that stand outside brackets. An "and" parts it too, if there is
// such a mark or the names are marked up.
func splitList(text string, marked bool) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("([{<", r):
			depth++
		case strings.ContainsRune(")]}>", r):
			depth = max(0, depth-1)
		case depth == 0 && strings.ContainsRune(",;|·•", r) && (marked || strings.HasPrefix(text[i+utf8.RuneLen(r):], " ")):
			parts, start = append(parts, text[start:i]), i+utf8.RuneLen(r)
		}
	}
	last := []string{text[start:]}
	if marked || len(parts) > 0 {
		last = strings.Split(strings.ReplaceAll(" "+last[0], " or ", " and "), " and ")
	}
	parts = append(parts, last...)
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// fromOnlyList offers the list that is nearly all of a page without subheadings, for the schema's only array.
func fromOnlyList(s *search) {
	o, h := s.Outline(), s.headline()
	isOtherArray := func(f *shape.Field) bool { return f != s.field && f.Type == shape.Array }
	if s.field.Type != shape.Array || !s.wantsPassage() || s.term.Concept.ID == "tags" || h.box == nil || h.box.To >= s.footer() || slices.ContainsFunc(s.wanted, isOtherArray) {
		return
	}
	list := o.Runs[h.box.To].Box.Within(3, atom.Ul, atom.Ol)
	if list != nil && list.From == h.box.To && 2*o.Size(list.From, list.To) > o.Size(list.From, s.footer()) {
		s.offerPassage(list.From, list.From, list.To, candidate{features: weigh.Of("source.only-list"), kind: "section"})
	}
}
