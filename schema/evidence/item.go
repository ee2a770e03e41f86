package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// bullets are what pages type before an item.
const bullets = "▢☐•·–-* "

// An entry is one item of a list, or one line.
type entry struct {
	text           string
	end            int // the run after it
	listed, folded bool
}

// itemsIn returns the list items or rows in runs[from:to] or, where those are a small part
// of it, its lines, and the run after the last. Subheadings and controls are left out.
func (s *search) itemsIn(from, to int) (texts []string, end int) {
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
	for _, e := range entries {
		if e.listed || items < 2 || itemBytes*4 <= lineBytes {
			texts, end = append(texts, e.text), e.end
		}
	}
	return texts, end
}

func (s *search) entriesIn(from, to int) []entry {
	o := s.outline()
	var entries []entry
	for i := from; i < to; {
		end := min(to, o.lineEnd(i))
		item := s.itemAt(i, from, to)
		if item != nil {
			end = item.to
		}
		if text := s.itemText(i, end); text != "" && (item != nil || !o.isHeading(i) && !isSubhead(o, i, end)) {
			// Only short steps are found as like blocks, so those say nothing against the long ones.
			listed := item != nil && (s.term.Concept.ID != "instructions" || item.within(0, atom.Li, atom.Tr) != nil)
			entries = append(entries, entry{text, end, listed, s.isFolded(o.runs[i].box, from)})
		}
		i = end
	}
	return entries
}

// isFolded reports whether b is in a block, at or after the run from, that is out of sight.
func (p *Page) isFolded(b *box, from int) bool {
	for level := 0; level < 6 && b != nil && b.from >= from; level, b = level+1, b.parent {
		if b.hidden || b.to-b.from > 2 && slices.ContainsFunc(p.namesOf(b).keys, func(key string) bool { return vocab.Words("unseen")[key] }) {
			return true
		}
	}
	return false
}

// isHeading reports whether a run is in a heading, and not in a list whose lines are merely styled as one.
func (o *outline) isHeading(i int) bool {
	h := o.runs[i].box.within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	return h != nil && (h.to-h.from < 3 || !o.runs[h.from+1].newLine || !o.runs[h.to-1].newLine)
}

// itemAt returns the innermost list item or row that begins at a run, or else
// one of several like blocks that does.
func (s *search) itemAt(i, from, to int) *box {
	var like *box
	for b := s.outline().runs[i].box; b != nil && b.from == i && b.to <= to; b = b.parent {
		if b.tag() == atom.Li || b.tag() == atom.Tr {
			if dom.Find(b.node, atom.Li) != nil {
				return nil
			}
			return b
		}
		if like == nil && dom.IsBlock(b.node) && b.tag() != atom.P && b.tag() != atom.Td && s.outline().size(b.from, b.to) < 2*maxLabelBytes && s.outline().hasTwin(b) && dom.Find(b.node, atom.Li) == nil {
			like = b
		}
	}
	return like
}

// hasTwin reports whether a sibling has the same markup as b, and one of the two has several texts.
func (o *outline) hasTwin(b *box) bool {
	class := dom.Attr(b.node, "class")
	previous := o.runs[max(0, b.from-1)].box
	for previous != nil && previous.parent != b.parent {
		previous = previous.parent
	}
	for _, other := range []*box{b.next, previous} {
		if other != nil && other != b && class != "" && dom.Attr(other.node, "class") == class && max(b.to-b.from, other.to-other.from) > 1 {
			return true
		}
	}
	return false
}

func isSubhead(o *outline, from, to int) bool {
	return to == from+1 && len(o.runs[from].text) <= maxLabelBytes &&
		(strings.HasSuffix(o.runs[from].text, ":") || o.runs[from].box.within(1, atom.B, atom.Strong) != nil)
}

func (s *search) itemText(from, to int) string {
	o := s.outline()
	var text strings.Builder
	for i := from; i < to; i++ {
		r := o.runs[i]
		if !s.isItemText(i) || r.box.hidden && !o.runs[from].box.hidden || i == from && isStepNumber(r.text) && s.term.Concept.ID == "instructions" {
			continue
		}
		// Styles set apart the spans of "2", "cups" and "flour".
		adjoins := i > from && r.box != o.runs[i-1].box && r.box.tag() == atom.Span && o.runs[i-1].box.tag() == atom.Span && squash(r.text[:1]) != ""
		if text.Len() > 0 && (r.spaced || r.newLine || adjoins) {
			text.WriteByte(' ')
		}
		text.WriteString(r.text)
	}
	return strings.TrimLeft(text.String(), bullets)
}

func (s *search) isItemText(i int) bool {
	b := s.outline().runs[i].box
	return b.within(3, atom.Button, atom.Figcaption) == nil && !s.isAction(i) && s.zonesOf(b)&(chrome|related) == 0
}
