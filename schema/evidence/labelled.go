package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxValueBytes bounds a labelled value that is not prose or a list.
const maxValueBytes = 400

// offerLabelled offers the value that belongs to l, as c.
func (s *search) offerLabelled(l label, c candidate) {
	o := s.Outline()
	offer := func(from, to int, texts ...string) {
		c.texts, c.node = s.withUnit(l, texts), o.Around(from, to).Node
		s.offerFrom(from, c)
	}
	if i := s.pastControl(l); i > 0 {
		offer(i, o.LineEnd(i), s.valueTexts(i, o.LineEnd(i))...)
		return
	}
	switch {
	case l.rest != "" && l.closed:
		offer(l.to-1, l.to, l.rest)
		return
	case l.rest != "":
		end := max(l.to, s.inlineEnd(l))
		offer(l.to-1, end, s.continued(l.rest, l.to, end))
		return
	case s.wantsFigure() && s.followsFigure(l.from):
		offer(l.from-1, l.from, o.Runs[l.from-1].Text)
		return
	case s.term.Kind == vocab.Quantity && s.fieldBeside(l) != nil:
		c.node = s.fieldBeside(l)
		c.texts = []string{dom.Attr(c.node, "value")}
		s.offerFrom(l.from, c)
		return
	}
	head, whole := l.from, s.withMenu(l)
	from, to := s.valueRuns(whole)
	if whole != l {
		head = from
	}
	for from < to && s.saysNone(from) {
		from++
	}
	if s.term.Concept.ID == "price" {
		for from < to && s.zonesOf(o.Runs[from].Box)&former != 0 {
			from++
		}
	}
	switch {
	case from >= to || s.isLabel(from) && s.sectionOf(l) == nil && s.term.Kind == vocab.Text:
	case s.wantsPassage() || s.isPassage(l, from, to):
		c.kind = "section"
		s.offerPassage(head, from, to, c)
	case s.isLabel(from) || l.form == bare && headingLevelAt(o.Runs[l.from].Box) > 0 && s.isCaption(o.Runs[from].Box):
	case o.Size(from, to) <= maxValueBytes:
		offer(from, to, s.valueTexts(from, to)...)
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
	return s.scalar().Type <= shape.String && (kind == vocab.Prose || kind == vocab.List || kind == vocab.Body || s.wantsCode() || s.field.Type == shape.Array && kind == vocab.Text && !s.term.Concept.Closed)
}

// takesAnyText reports whether the field's name and type say nothing of how long its value is.
func (s *search) takesAnyText() bool {
	return s.term.Kind == vocab.Text && (s.term.Concept.ID == "" || s.term.Assumed) && s.field.Type <= shape.String && s.field.Format == "" && len(s.field.Enum) == 0
}

// isPassage reports whether what a label heads is code or sentences, which such a field takes whole.
func (s *search) isPassage(l label, from, to int) bool {
	o := s.Outline()
	return s.takesAnyText() && o.Runs[from].NewLine && !s.isLabel(from) &&
		(o.Preformatted(from) != nil || isSentence(o.Text(from, min(to, o.LineEnd(from)))) || s.sectionOf(l) != nil && o.Size(from, to) > maxValueBytes)
}

// continued joins the start of a value to the runs that follow it on its line.
func (p *Page) continued(start string, from, to int) string {
	o := p.Outline()
	if from >= to {
		return start
	}
	if raised, ok := o.Runs[from].Raised(start); ok {
		return p.continued(start+raised, from+1, to)
	}
	if o.Runs[from].Spaced {
		start += " "
	}
	return start + o.Text(from, to)
}

// valueTexts returns the lines of a value, or its addresses for a field that wants them.
func (s *search) valueTexts(from, to int) []string {
	o := s.Outline()
	if s.wantsLink() {
		text := o.Text(from, to)
		if s.term.Concept.ID == "website" && o.Runs[from].Box.Within(2, atom.A) == nil && bareDomain().MatchString(text) {
			return []string{"http://" + text}
		}
		if link := o.Runs[from].Box.Within(2, atom.A); link != nil && (s.field.Format != "" || !looksLikeAddress(text)) {
			return []string{s.target(link)}
		}
		if !looksLikeAddress(text) {
			return nil
		}
	}
	if s.term.Kind == vocab.Money {
		return []string{s.priceText(from, to)}
	}
	for to > from+1 && (s.isAction(to-1) || o.Runs[to-1].Box.Within(2, atom.Sup) != nil && o.Runs[to-1].Box.Within(2, atom.A) != nil) {
		to--
	}
	for to-from > 3 && isLinkedAside(o.Runs[to-3:to]) {
		if to -= 3; o.Runs[to].Text == "][" { // it closes another
			to++
		}
	}
	if s.isAction(from) {
		return nil
	}
	if next := o.LineEnd(from); next < to && s.field.Type != shape.Array && s.term.Kind == vocab.Text && o.Runs[from].Box.Within(3, atom.Li) == nil && o.Runs[next].Box.Within(2, atom.Li) != nil {
		to = next // the list gives details of the value
	}
	lines := o.Lines(from, to)
	// Several long lines are a value followed by other facts; short ones are a list of values.
	if s.term.Kind != vocab.Address && s.field.Type != shape.Array && len(lines) > 2 && o.Size(from, to) > 2*maxLabelBytes {
		return lines[:1]
	}
	return lines
}

// isLinkedAside reports whether three runs are a control in brackets, such as "(diff)" or "[Index]".
func isLinkedAside(runs []outline.Run) bool {
	open, link := runs[0].Text, runs[1]
	return link.Box.Within(1, atom.A) != nil && strings.ContainsAny(runs[2].Text[:1], ")]") && len(runs[2].Text) <= len("][") &&
		(open == "[" || open == "][" || open == "(" && link.Text == strings.ToLower(link.Text))
}

var bareDomain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/\S*)?$`) })

func looksLikeAddress(text string) bool {
	return hasAnyPrefix(text, "http://", "https://", "www.") && !strings.Contains(text, " ") && !strings.HasSuffix(text, "...")
}

// isAction reports whether a run is a control such as "see more", which is no part of a value. A link that leads into
// the same folder as its neighbour, as the tag "maps" does beside "pubs", is none.
func (p *Page) isAction(i int) bool {
	runs := p.Outline().Runs
	readsAsOne := func(r outline.Run) bool {
		return len(r.Text) < maxLabelBytes && vocab.Words("action")[vocab.Key(r.Text)]
	}
	control := runs[i].Box.Within(2, atom.A, atom.Button)
	if control == nil || !readsAsOne(runs[i]) {
		return false
	}
	folder := path.Dir(strings.TrimSuffix(control.Attr("href"), "/"))
	return len(folder) < 2 || !slices.ContainsFunc(runs[max(0, i-2):min(len(runs), i+3)], func(r outline.Run) bool {
		link := r.Box.Within(2, atom.A)
		return link != nil && !readsAsOne(r) && path.Dir(strings.TrimSuffix(link.Attr("href"), "/")) == folder &&
			strings.Contains(strings.ToLower(path.Base(control.Attr("href"))), strings.ToLower(runs[i].Text))
	})
}

// isCaption reports whether b names a table or a group, and so is no value.
func (p *Page) isCaption(b *outline.Box) bool {
	caption := vocab.Words("caption")
	return b.Within(1, atom.Caption) != nil || p.namesOf(b).has(caption) || b.Parent != nil && p.namesOf(b.Parent).has(caption)
}

// isLabel reports whether a run is plainly a label itself.
func (p *Page) isLabel(i int) bool {
	o := p.Outline()
	text := o.Runs[i].Text
	if at := labelColon(text); at >= 0 && at <= maxLabelBytes {
		return at == len(text)-1 || vocab.Known(vocab.Key(text[:at]))
	}
	return i+1 < len(o.Runs) && o.Runs[i+1].Text[0] == ':' && len(text) <= maxLabelBytes
}

// valueRuns finds the value of a label that stands by itself: in the next or the
// lower cell, in the definitions, on the rest of the line, or in the next block.
func (s *search) valueRuns(l label) (from, to int) {
	o := s.Outline()
	if l.to >= len(o.Runs) {
		return 0, 0
	}
	if section := s.sectionOf(l); section != nil && section.From >= l.to && s.takesSection(section) {
		return section.From, min(s.contentEnd(section), s.panelEnd(l))
	}
	holder := o.Holder(l.from, l.to)
	for b := o.Runs[l.from].Box; holder != nil && b != holder.Parent; b = b.Parent {
		switch b.Tag() {
		case atom.Td, atom.Th:
			if b.Parent.Tag() != atom.Tr { // foreign content, such as MathML, may hold any tag
				continue
			}
			if cell := s.valueCell(b); cell != nil {
				return cell.From, cell.To
			} else if !s.wantsPassage() || b.Parent.Child.Next != nil {
				return 0, 0
			}
		case atom.Dt:
			to = l.to
			for dd := b.Next; dd != nil && dd.Tag() == atom.Dd; dd = dd.Next {
				to = dd.To
			}
			return l.to, to
		}
	}
	if s.wantsPassage() && o.Runs[o.LineStart(l.from)].NewLine && (o.Runs[l.to].NewLine || l.form == bare && !s.leadsToLinks(l)) {
		return o.LineEnd(l.to - 1), s.sectionEnd(l)
	}
	if !o.Runs[l.to].NewLine {
		return l.to, s.extended(l, s.inlineEnd(l))
	}
	parent := o.Runs[l.from].Box
	if holder != nil {
		parent = holder.Parent
	}
	if parent == nil || !parent.Holds(l.to) || s.isLookalike(l, l.to) && (l.form == colon || parent.To-parent.From > 2) {
		return 0, 0
	}
	if holder != nil {
		if next := holder.NextFilled(); next != nil && next.From == l.to && o.Size(next.From, next.To) <= maxValueBytes && dom.IsBlock(next.Node) {
			return next.From, s.extended(l, s.untilLabel(l, next.From+1, next.To))
		}
	}
	return l.to, s.extended(l, s.untilLabel(l, l.to+1, min(parent.To, o.LineEnd(l.to))))
}

// leadsToLinks reports whether l is plain words with links on the rest of its line, as in "Tagged brass, lamps".
func (s *search) leadsToLinks(l label) bool {
	o := s.Outline()
	return headingLevelAt(o.Runs[l.from].Box) == 0 && o.Runs[l.from].Box.Holds(l.to) && o.Runs[l.to].Box.Within(1, atom.A) != nil
}

// takesSection reports whether the field's value is all of a section. A recipe's lists go on past subheadings of any rank,
// and a short line may be followed by other facts that have no heading.
func (s *search) takesSection(section *outline.Section) bool {
	o := s.Outline()
	switch concept := s.term.Concept.ID; {
	case section.Empty() || concept == "ingredients" || concept == "instructions":
		return false
	case s.wantsPassage():
		return section.Level != outline.Minor || section.Head.Within(2, atom.Td, atom.Th) == nil
	}
	end := min(section.To, o.LineEnd(section.From))
	return s.takesAnyText() && section.Level != outline.Minor && (o.Preformatted(section.From) != nil || o.Size(section.From, end) > maxLabelBytes || isSentence(o.Text(section.From, end)))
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
	o := s.Outline()
	end := o.LineEnd(l.to - 1)
	// The smallest box that holds both the label and the start of its value holds all of it.
	first := l.to
	if l.rest != "" {
		first = l.to - 1
	}
	for b := o.Runs[l.from].Box; b != nil; b = b.Parent {
		if b.Holds(first) {
			end = min(end, b.To)
			break
		}
	}
	if first+1 < end && l.rest == "" && o.Runs[first+1].Box != o.Runs[first].Box && o.Runs[first+1].Box.Contains(o.Runs[first].Box) && strings.Contains(o.Runs[first+1].Text, ": ") {
		return first + 1 // the value has an element of its own, and other facts follow
	}
	return s.untilLabel(l, first+1, end)
}

// untilLabel returns the first of runs[from:to] that begins another pair, or else to.
func (s *search) untilLabel(l label, from, to int) int {
	o := s.Outline()
	for i := from; i < to; i++ {
		if text := o.Runs[i].Text; s.isLabel(i) || text[0] == '|' || l.rest == "" && s.isLookalike(l, i) && !s.isLookalike(l, l.to) {
			return i
		}
	}
	return to
}

// isLookalike reports whether a run has the same markup as l, and so is likely the next label or menu entry.
func (s *search) isLookalike(l label, i int) bool {
	a, b := s.Outline().Runs[l.from].Box, s.Outline().Runs[i].Box
	class := a.Attr("class")
	return a != b && a.Tag() == b.Tag() && class == b.Attr("class") && (class != "" || a.Within(0, atom.Div, atom.Span, atom.P) == nil)
}

// withMenu returns l with the menu that it opens, whose choices are not its value.
func (p *Page) withMenu(l label) label {
	for b, level := p.Outline().Runs[l.from].Box, 0; b != nil && b.From == l.from && level < 4; b, level = b.Parent, level+1 {
		if dom.HasToken(b.Node, "class", "dropdown") {
			l.to = max(l.to, b.To)
		}
	}
	return l
}

// saysNone reports whether a run says that the field has no value, as "No assignees" does.
func (s *search) saysNone(i int) bool {
	rest, ok := strings.CutPrefix(s.Outline().Runs[i].Text, "No ")
	return ok && s.field.Type != shape.Boolean && len(rest) <= maxLabelBytes && s.term.Is(vocab.Key(strings.TrimSuffix(rest, " yet"))) == vocab.Exact
}
