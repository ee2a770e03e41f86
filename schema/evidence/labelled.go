package evidence

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxValueBytes bounds a labelled value that is not prose or a list.
const maxValueBytes = 400

// offerLabelled offers the value that belongs to l.
func (s *search) offerLabelled(l label, score float64) {
	o := s.outline()
	if score == 0 {
		return
	}
	if l.rest != "" {
		lines := []string{l.rest}
		if !l.closed {
			lines = o.continued(l.rest, l.to, s.inlineEnd(l))
		}
		s.offerAt(l.from, "label", score, s.withUnit(l, lines)...)
		return
	}
	if s.wantsFigure() {
		if s.followsFigure(l.from) {
			s.offerAt(l.from-1, "label", score, o.runs[l.from-1].text)
			return
		}
		if field := s.fieldBeside(l); field != nil && s.term.Kind == vocab.Quantity {
			s.offer(candidate{texts: []string{dom.Attr(field, "value")}, score: score * s.weight(l.from), kind: "label", node: field})
			return
		}
	}
	from, to := s.valueRuns(l)
	if s.term.Concept.ID == "price" {
		for from < to && s.zonesOf(o.runs[from].box)&former != 0 {
			from++
		}
	}
	if from >= to || s.isLabel(from) && !s.wantsPassage() {
		return
	}
	if b := o.runs[from].box; l.form == bare && headingLevelAt(o.runs[l.from].box) > 0 && !s.wantsPassage() && s.isCaption(b) {
		return
	}
	if s.wantsPassage() {
		s.offerPassage(l.from, from, to, score)
	} else if o.size(from, to) <= maxValueBytes {
		s.offerAt(from, "label", score, s.withUnit(l, s.valueTexts(from, to))...)
	}
}

// withUnit gives a number the unit that its label states.
func (s *search) withUnit(l label, texts []string) []string {
	if len(texts) == 1 && (s.field.Type == shape.Number || s.field.Type == shape.Integer) && value.IsUnit(l.remark) {
		return []string{texts[0] + " " + l.remark}
	}
	return texts
}

// wantsPassage reports whether the field takes all that stands under a heading.
func (s *search) wantsPassage() bool {
	kind := s.term.Kind
	return kind == vocab.Prose || kind == vocab.List || kind == vocab.Body || s.field.Type == shape.Array && s.term.Concept.ID == ""
}

// continued joins the start of a value to the runs that follow it on its line.
func (o *outline) continued(start string, from, to int) []string {
	if from >= to {
		return []string{start}
	}
	if o.runs[from].spaced {
		start += " "
	}
	return []string{start + o.text(from, to)}
}

// valueTexts returns the lines of a value, or its addresses for a field that wants them.
func (s *search) valueTexts(from, to int) []string {
	o := s.outline()
	if s.wantsLink() {
		text := o.text(from, to)
		if s.term.Concept.ID == "website" && o.runs[from].box.within(2, atom.A) == nil && bareDomain().MatchString(text) {
			return []string{"http://" + text}
		}
		if link := o.runs[from].box.within(2, atom.A); link != nil && (s.field.Format != "" || !looksLikeAddress(text)) {
			return []string{s.target(link)}
		}
		if !looksLikeAddress(text) {
			return nil
		}
	}
	if s.term.Kind == vocab.Money {
		return []string{s.priceText(from, to)}
	}
	for to > from+1 && (s.isAction(to-1) || o.runs[to-1].box.within(2, atom.Sup) != nil && o.runs[to-1].box.within(2, atom.A) != nil) {
		to--
	}
	if s.isAction(from) {
		return nil
	}
	lines := o.lines(from, to)
	// Several long lines are a value followed by other facts; short ones are a list of values.
	if s.term.Kind != vocab.Address && s.field.Type != shape.Array && len(lines) > 2 && o.size(from, to) > 2*maxLabelBytes {
		return lines[:1]
	}
	return lines
}

var bareDomain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/\S*)?$`) })

func looksLikeAddress(text string) bool {
	return hasAnyPrefix(text, "http://", "https://", "www.") && !strings.Contains(text, " ") && !strings.HasSuffix(text, "...")
}

// isAction reports whether a run is a control such as "see more", which is no part of a value.
func (p *Page) isAction(i int) bool {
	r := p.outline().runs[i]
	return r.box.within(2, atom.A, atom.Button) != nil && len(r.text) < maxLabelBytes && vocab.Words("action")[vocab.Key(r.text)]
}

// isCaption reports whether b names a table or a group, and so is no value.
func (p *Page) isCaption(b *box) bool {
	caption := vocab.Words("caption")
	return b.within(1, atom.Caption) != nil || p.namesOf(b).has(caption) || b.parent != nil && p.namesOf(b.parent).has(caption)
}

// isLabel reports whether a run is plainly a label itself.
func (p *Page) isLabel(i int) bool {
	o := p.outline()
	text := o.runs[i].text
	if at := labelColon(text); at >= 0 && at <= maxLabelBytes {
		return at == len(text)-1 || vocab.Known(vocab.Key(text[:at]))
	}
	return i+1 < len(o.runs) && o.runs[i+1].text[0] == ':' && len(text) <= maxLabelBytes
}

// valueRuns finds the value of a label that stands by itself: in the next or the
// lower cell, in the definitions, on the rest of the line, or in the next block.
func (s *search) valueRuns(l label) (from, to int) {
	o := s.outline()
	if l.to >= len(o.runs) {
		return 0, 0
	}
	holder := o.holder(l.from, l.to)
	for b := o.runs[l.from].box; holder != nil && b != holder.parent; b = b.parent {
		switch b.tag() {
		case atom.Td, atom.Th:
			if b.parent.tag() != atom.Tr { // foreign content, such as MathML, may hold any tag
				continue
			}
			if cell := s.valueCell(b); cell != nil {
				return cell.from, cell.to
			} else if !s.wantsPassage() || b.parent.child.next != nil {
				return 0, 0
			}
		case atom.Dt:
			to = l.to
			for dd := b.next; dd != nil && dd.tag() == atom.Dd; dd = dd.next {
				to = dd.to
			}
			return l.to, to
		}
	}
	if s.wantsPassage() && o.runs[o.lineStart(l.from)].newLine && (o.runs[l.to].newLine || l.form == bare) {
		return o.lineEnd(l.from), s.sectionEnd(l)
	}
	if !o.runs[l.to].newLine {
		return l.to, s.extended(l, s.inlineEnd(l))
	}
	parent := o.runs[l.from].box
	if holder != nil {
		parent = holder.parent
	}
	if parent == nil || !parent.holds(l.to) || s.isLookalike(l, l.to) && (l.form == colon || parent.to-parent.from > 2) {
		return 0, 0
	}
	if holder != nil {
		if next := holder.nextFilled(); next != nil && next.from == l.to && o.size(next.from, next.to) <= maxValueBytes && dom.IsBlock(next.node) {
			return next.from, s.extended(l, s.untilLabel(l, next.from+1, next.to))
		}
	}
	return l.to, s.extended(l, s.untilLabel(l, l.to+1, min(parent.to, o.lineEnd(l.to))))
}

// extended lets an address go on over the lines that follow.
func (s *search) extended(l label, end int) int {
	if s.term.Kind == vocab.Address {
		return max(end, s.addressEnd(l.to))
	}
	return end
}

// inlineEnd returns where the value that follows l on its line ends.
func (s *search) inlineEnd(l label) int {
	o := s.outline()
	end := o.lineEnd(l.to - 1)
	// The smallest box that holds both the label and the start of its value holds all of it.
	first := l.to
	if l.rest != "" {
		first = l.to - 1
	}
	for b := o.runs[l.from].box; b != nil; b = b.parent {
		if b.holds(first) {
			end = min(end, b.to)
			break
		}
	}
	return s.untilLabel(l, first+1, end)
}

// untilLabel returns the first of runs[from:to] that begins another pair, or else to.
func (s *search) untilLabel(l label, from, to int) int {
	o := s.outline()
	for i := from; i < to; i++ {
		if text := o.runs[i].text; s.isLabel(i) || text[0] == '|' || l.rest == "" && s.isLookalike(l, i) && !s.isLookalike(l, l.to) {
			return i
		}
	}
	return to
}

// isLookalike reports whether a run has the same markup as l, and so is likely the next label or menu entry.
func (s *search) isLookalike(l label, i int) bool {
	a, b := s.outline().runs[l.from].box, s.outline().runs[i].box
	class := dom.Attr(a.node, "class")
	return a != b && a.tag() == b.tag() && class == dom.Attr(b.node, "class") && (class != "" || a.within(0, atom.Div, atom.Span, atom.P) == nil)
}
