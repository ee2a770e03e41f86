package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// bullets are what pages type before an item.
const bullets = "▢☐•· "

// An entry is one item of a list, or one line.
type entry struct {
	text           string
	from, end      int // its runs
	listed, folded bool
}

// itemsIn returns the texts of what is listed in Runs[from:to], and the run after the last.
func (s *search) itemsIn(from, to int) (texts []string, end int) {
	for _, e := range s.listedIn(from, to) {
		texts, end = append(texts, e.text), e.end
	}
	return texts, end
}

// listedIn returns the list items or rows in Runs[from:to] or, where those are a small part
// of it, its lines. Subheadings and controls are left out.
func (s *search) listedIn(from, to int) []entry {
	entries := s.entriesIn(from, to)
	if slices.ContainsFunc(entries, func(e entry) bool { return !e.folded && e.listed }) {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.folded }) // the same list in other measures
	}
	if s.term.Concept.ID == "ingredients" {
		entries = asIngredients(entries)
	}
	items, itemBytes, lineBytes := 0, 0, 0
	for _, e := range entries {
		if lineBytes += len(e.text); e.listed {
			items, itemBytes = items+1, itemBytes+len(e.text)
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return !e.listed && items > 1 && itemBytes*4 > lineBytes })
}

func (s *search) entriesIn(from, to int) []entry {
	o := s.Outline()
	var entries []entry
	for i := from; i < to; {
		end := min(to, o.LineEnd(i))
		item := s.itemAt(i, from, to)
		if item != nil {
			end = item.To
		}
		if text := s.itemText(i, end); text != "" && (item != nil && !isHeaderOnly(item) || item == nil && !s.isHeading(i) && (end == to && i == from || !isSubhead(o, i, end))) {
			// Only short steps are found as like blocks, so those say nothing against the long ones.
			listed := item != nil && (s.term.Concept.ID != "instructions" || item.Within(0, atom.Li, atom.Tr) != nil)
			entries = append(entries, entry{text, i, end, listed, s.isFolded(o.Runs[i].Box, from)})
		}
		i = end
	}
	return entries
}

// isHeaderOnly reports whether b is a row of column headers.
func isHeaderOnly(b *outline.Box) bool {
	return b.Tag() == atom.Tr && (b.Child.Next != nil || b.Child.Attr("scope") == "col") && dom.Child(b.Node, atom.Td) == nil
}

// isFolded reports whether b is in a block, at or after the run from, that is out of sight.
func (p *Page) isFolded(b *outline.Box, from int) bool {
	for level := 0; level < 6 && b != nil && b.From >= from; level, b = level+1, b.Parent {
		if b.Hidden || b.To-b.From > 2 && slices.ContainsFunc(p.namesOf(b).keys, func(key string) bool { return vocab.Words("unseen")[key] }) {
			return true
		}
	}
	return false
}

// isHeading reports whether a run is in a heading, and not in a list whose lines are merely styled as one.
func (p *Page) isHeading(i int) bool {
	o := p.Outline()
	h := o.Runs[i].Box.Within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	return h != nil && (h.To-h.From < 3 || !o.Runs[h.From+1].NewLine || !o.Runs[h.To-1].NewLine)
}

// itemAt returns the innermost list item or row that begins at a run, or else
// one of several like blocks that does.
func (s *search) itemAt(i, from, to int) *outline.Box {
	var like *outline.Box
	for b := s.Outline().Runs[i].Box; b != nil && b.From == i && b.To <= to; b = b.Parent {
		if b.Tag() == atom.Li || b.Tag() == atom.Tr {
			if dom.Find(b.Node, atom.Li) != nil {
				return nil
			}
			return b
		}
		if like == nil && dom.IsBlock(b.Node) && b.Tag() != atom.P && b.Tag() != atom.Td && s.Outline().Size(b.From, b.To) < 2*maxLabelBytes && s.hasTwin(b) && dom.Find(b.Node, atom.Li) == nil {
			like = b
		}
	}
	return like
}

// hasTwin reports whether a sibling has the same markup as b, and one of the two has several texts.
func (p *Page) hasTwin(b *outline.Box) bool {
	o := p.Outline()
	class := b.Attr("class")
	previous := o.Runs[max(0, b.From-1)].Box
	for previous != nil && previous.Parent != b.Parent {
		previous = previous.Parent
	}
	for _, other := range []*outline.Box{b.Next, previous} {
		if other != nil && other != b && class != "" && other.Attr("class") == class && max(b.To-b.From, other.To-other.From) > 1 {
			return true
		}
	}
	return false
}

func isSubhead(o *outline.Outline, from, to int) bool {
	return to == from+1 && len(o.Runs[from].Text) <= maxLabelBytes &&
		(strings.HasSuffix(o.Runs[from].Text, ":") || o.Runs[from].Box.Within(1, atom.B, atom.Strong) != nil)
}

func (s *search) itemText(from, to int) string {
	o := s.Outline()
	var text strings.Builder
	for i := from; i < to; i++ {
		r := o.Runs[i]
		if !s.isItemText(i) || r.Box.Hidden && !o.Runs[from].Box.Hidden || i == from && isStepNumber(r.Text) && s.term.Concept.ID == "instructions" {
			continue
		}
		// Styles set apart the spans of "2", "cups" and "flour".
		adjoins := i > from && r.Box != o.Runs[i-1].Box && r.Box.Tag() == atom.Span && o.Runs[i-1].Box.Tag() == atom.Span && squash(r.Text[:1]) != ""
		if text.Len() > 0 && (r.Spaced || r.NewLine || adjoins) {
			text.WriteByte(' ')
		}
		text.WriteString(r.Text)
	}
	if bullet, rest, _ := strings.Cut(text.String(), " "); strings.Trim(bullet, bullets+"–-*") == "" {
		return rest
	}
	return strings.TrimLeft(text.String(), bullets)
}

func (s *search) isItemText(i int) bool {
	b := s.Outline().Runs[i].Box
	return b.Within(3, atom.Button, atom.Figcaption) == nil && !s.isAction(i) && s.foreignZones(b)&(chrome|related) == 0
}
