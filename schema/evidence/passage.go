package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// bullets are what pages type before an item.
const bullets = "▢☐•·–* "

// minPassageBytes is the least text that is likely to be a section.
const minPassageBytes = 24

// sectionEnd returns where the section that l heads ends: at the next heading
// of its rank, at a well-known heading of any rank, or with its container.
func (s *search) sectionEnd(l label) int {
	o := s.outline()
	start := o.lineEnd(l.from)
	container := o.runs[l.from].box
	level := headingLevelAt(container)
	// Headings come wrapped with their buttons, so the container is the first that holds a list or enough text.
	for container.parent != nil && o.size(start, container.to) < 4*minPassageBytes && !s.hasListItem(start, container.to) {
		container = container.parent
	}
	end := container.to
	for i := start; i < end; i++ {
		s.effort++
		r := o.runs[i]
		if !r.newLine {
			continue
		}
		next := headingLevelAt(r.box)
		if len(r.text) <= maxLabelBytes && o.size(i, o.lineEnd(i)) <= maxLabelBytes && i > start {
			key := vocab.Key(r.text)
			dressed := next > 0 || s.isLookalike(l, i) || r.box.within(1, atom.B, atom.Strong) != nil
			if s.term.Match(key) == 0 && (vocab.KindNamed(key) == vocab.List || dressed && vocab.Words("section").In(key) || vocab.Known(key) && s.isLookalike(l, i)) {
				return i
			}
		}
		if next > 0 && (next < level || (next == level || level == 0) && !s.isSubheading(i, start)) {
			return i
		}
	}
	return end
}

// isSubheading reports whether the heading at a run only divides the section: "For the sauce", "Step 2".
func (s *search) isSubheading(i, start int) bool {
	text := s.outline().runs[i].text
	return s.term.Kind == vocab.List && (i == start || isStepNumber(text) || hasAnyPrefix(strings.ToLower(text), "for ", "für ", "pour ", "para ", "per "))
}

func headingLevelAt(b *box) int {
	if h := b.within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6); h != nil {
		return dom.HeadingLevel(h.node)
	}
	return 0
}

func (s *search) hasListItem(from, to int) bool {
	o := s.outline()
	for i := from; i < to; i++ {
		if li := o.runs[i].box.within(4, atom.Li); li != nil && li.from >= from && s.isItemText(i) {
			return true
		}
	}
	return false
}

// offerPassage offers the items or paragraphs of runs[from:to], which stand at or under the run head.
func (s *search) offerPassage(head, from, to int, score float64) bool {
	o := s.outline()
	s.effort += to - from
	var texts []string
	if s.field.Type == shape.Array || s.term.Kind == vocab.List {
		texts = s.itemsIn(from, to)
	} else {
		texts = slices.DeleteFunc(o.lines(from, to), func(line string) bool { return vocab.Words("action")[vocab.Key(line[:min(len(line), maxLabelBytes)])] })
		// Labelled facts may stand between a description's heading and its first sentence.
		if sentence := slices.IndexFunc(texts, isSentence); sentence > 0 && s.isLabel(from) {
			texts = texts[sentence:]
		}
		if o.size(from, to) < minPassageBytes {
			score *= 0.7
		}
	}
	if len(texts) == 1 && s.term.Kind == vocab.List {
		if score *= 0.75; len(texts[0]) < minPassageBytes/2 && s.term.Concept.ID != "tags" {
			return false // a stray word above a list that scripts fill in
		}
	}
	kind := "section"
	if head == from {
		kind = "class"
	}
	return len(texts) > 0 && s.offer(candidate{texts: texts, score: score * s.weight(head), kind: kind, run: head, node: o.runs[from].box.node})
}

// itemsIn returns the list items or rows in runs[from:to] or, where those are
// a small part of it, its lines. Subheadings and controls are left out.
func (s *search) itemsIn(from, to int) []string {
	o := s.outline()
	var items, lines []string
	itemBytes, lineBytes := 0, 0
	for i := from; i < to; {
		end := min(to, o.lineEnd(i))
		item := s.itemAt(i, from, to)
		if item != nil {
			end = item.to
		}
		text := s.itemText(i, end)
		switch {
		case text == "" || item == nil && (headingLevelAt(o.runs[i].box) > 0 || isSubhead(o, i, end)):
		case item != nil:
			items, itemBytes = append(items, text), itemBytes+len(text)
			fallthrough
		default:
			lines, lineBytes = append(lines, text), lineBytes+len(text)
		}
		i = end
	}
	if len(items) > 1 && itemBytes*4 > lineBytes {
		return items
	}
	return lines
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
		if like == nil && b.to-b.from > 1 && dom.IsBlock(b.node) && b.tag() != atom.P && b.tag() != atom.Td && s.outline().size(b.from, b.to) < 2*maxLabelBytes && hasTwin(b) {
			like = b
		}
	}
	return like
}

func hasTwin(b *box) bool {
	class := dom.Attr(b.node, "class")
	for _, other := range []*box{b.next, b.parent.child} {
		if other != nil && other != b && class != "" && dom.Attr(other.node, "class") == class {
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

// isStepNumber recognises "3", "3." and "Step 3".
func isStepNumber(text string) bool {
	word := strings.Trim(text, "0123456789.:)/ ")
	return len(word) < len(text) && (word == "" || len(word) < 12 && vocab.Words("step")[vocab.Key(word)])
}

func isSentence(line string) bool {
	return strings.HasSuffix(line, ".") || strings.HasSuffix(line, "!") || len(line) > minLeadBytes && strings.Contains(line, ". ")
}
