package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromLabels offers the value beside each label that names the field.
func fromLabels(s *search) {
	first := len(s.options)
	for _, l := range s.labels() {
		fit := s.labelFit(l)
		if fit == 0 || fit < vocab.Near.Share() && s.wantsPassage() {
			continue
		}
		if s.effort += tryEffort; s.isSpent() {
			break
		}
		if s.term.Kind == vocab.Title {
			fit *= 0.75 // forms and tables say "Name" about many things
		}
		s.offerLabelled(l, fit*s.strength(l))
	}
	s.doubtRepeated(s.options[first:])
}

// labelFit says how well l names the field. Only what is plainly a label may name it loosely.
func (s *search) labelFit(l label) float64 {
	fit := s.term.Is(l.key).Share()
	if fit == 0 && s.term.Concept.ID == "sku" && s.isShopsOwnCode(l.key) {
		return vocab.Hinted.Share()
	}
	if fit == 0 && l.form == prefixed && s.term.Kind == vocab.Quantity { // "Makes about 24"
		return s.term.Is(strings.TrimSuffix(strings.TrimSuffix(l.key, " about"), " approximately")).Share()
	}
	if fit > 0 || l.form > colon || l.form == bare && s.markedness(l) < 0.9 {
		return fit
	}
	if l.remark != "" && !s.term.Concept.Avoid.In(vocab.Key(l.remark)) {
		fit = 0.95 * s.term.Match(l.plainKey).Share()
	}
	return max(fit, s.term.Match(l.key).Share(), s.openingFit(l))
}

// isShopsOwnCode recognises "Acme #" and "Acme item no." on Acme's site.
func (s *search) isShopsOwnCode(key string) bool {
	shop, ok := strings.CutSuffix(key, " number")
	return ok && s.isSiteName(strings.TrimSuffix(strings.TrimSuffix(shop, " item"), " part"))
}

// openingFit accepts a list's heading that goes on: "Ingredients for 4", "How to make bread".
func (s *search) openingFit(l label) float64 {
	if s.term.Kind != vocab.List || l.rest != "" || s.term.Concept.Avoid.In(l.key) {
		return 0
	}
	for end, r := range l.key {
		if r == ' ' && s.term.Is(l.key[:end]).Share() >= vocab.Synonym.Share() && !vocab.Words("step")[l.key[:end]] && !vocab.Words("section").In(l.key[end+1:]) {
			return 0.78
		}
	}
	return 0
}

// doubtRepeated weakens a label that gives many different values, each under a
// heading of its own: it describes the page's entries, not its subject.
func (s *search) doubtRepeated(options []option) {
	if len(options) <= minCards || s.term.Concept.ID == "ingredients" || s.term.Concept.ID == "instructions" {
		return
	}
	values := map[string]bool{}
	for _, o := range options {
		values[s.sameness(o.value)] = true
	}
	o, subheading := s.outline(), s.headline().at+1
	for subheading < len(o.runs) && headingLevelAt(o.runs[subheading].box) < 2 {
		subheading++
	}
	for i := range options {
		if len(values) > minCards && options[i].run > subheading && !describesOwner(s.term) {
			options[i].score *= 0.45
		}
	}
}

// strength says how surely a label is one.
func (s *search) strength(l label) float64 {
	o := s.outline()
	b := o.runs[l.from].box
	switch {
	case b.within(2, atom.Code, atom.Pre) != nil || o.runs[l.from].text[0] == '@':
		return 0
	case l.form == colon:
		return 1
	case l.form == suffixed && s.term.Kind != vocab.Quantity && s.scalar().Type != shape.Integer && s.scalar().Type != shape.Number,
		l.form == prefixed && (s.wantsPassage() || s.term.Kind == vocab.Code && (len(l.rest) < 3 || strings.Contains(l.rest, " of "))):
		return 0
	case l.form == prefixed && (s.term.Kind == vocab.Text || s.term.Kind == vocab.Title || s.term.Kind == vocab.Organization) && s.field.Type <= shape.String:
		return 0.6
	case l.form != bare:
		return 0.85
	}
	marked := b.within(0, atom.B, atom.Strong, atom.Label, atom.Span) != nil && b.from == l.from && b.to == l.to
	if s.isColumnHeader(l.from) || !marked && s.isInSentence(l.from) {
		return 0 // heads many values, or is a word in a sentence
	}
	if !o.runs[l.from].newLine && o.runs[l.from-1].box.parent == b.parent && o.runs[o.lineStart(l.from)].box != b && !s.isLookalike(l, o.lineStart(l.from)) {
		return 0.7 * s.markedness(l) // in the middle of a line
	}
	return s.markedness(l)
}

func (s *search) isInSentence(i int) bool {
	o := s.outline()
	from, to := o.lineStart(i), o.lineEnd(i)
	if o.size(from, to) > 2*maxLabelBytes {
		return true
	}
	line := o.text(from, to)
	return isSentence(line) && strings.Count(line, " ") > 1 && !value.HasDigit(line) && o.runs[i].box.within(1, atom.Th, atom.Dt) == nil
}

// isColumnHeader recognises the headers of a table that is built from plain blocks.
func (s *search) isColumnHeader(i int) bool {
	runs := s.outline().runs
	isHeader := func(j int) bool {
		return j >= 0 && j < len(runs) && runs[j].box.parent == runs[i].box.parent && runs[j].box.tag() == atom.Div &&
			strings.Contains(dom.Attr(runs[j].box.node, "class")+dom.Attr(runs[j].box.node, "role"), "header")
	}
	return isHeader(i) && (isHeader(i-1) || isHeader(i+1))
}

// markedness says how far its markup makes a bare text a label.
func (s *search) markedness(l label) float64 {
	o := s.outline()
	b, holder := o.runs[l.from].box, o.holder(l.from, l.to)
	for ; holder != nil && b != holder.parent; b = b.parent {
		switch b.tag() {
		case atom.Th, atom.Dt, atom.Td:
			return 1
		case atom.B, atom.Strong, atom.Label, atom.Legend, atom.Summary, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			if o.runs[l.from].newLine {
				return 0.92
			}
		case atom.Button:
			return 0.5
		}
		if class := dom.Attr(b.node, "class"); strings.Contains(class, "abel") || strings.Contains(class, "itle") || strings.Contains(class, "key") {
			return 0.92
		}
	}
	if holder != nil && holder.parent != nil && holder.parent.from == l.from && holder.parent.to == l.to+1 || holder == nil && b.from == l.from && b.to == l.to+1 {
		return 0.9 // a box that holds just this and one value
	}
	if !o.runs[l.from].newLine && o.size(o.lineStart(l.from), o.lineEnd(l.from)) > 3*maxLabelBytes {
		return 0 // a word in a sentence
	}
	return 0.8
}
