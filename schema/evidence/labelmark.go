package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A mark is how a page shows that a text is a label. A greater one is plainer.
type mark int

const (
	unmarked mark = iota
	onButton
	beforeWords
	alone
	byFigure
	paired
	stressed
	inCell
	byColon
)

func (m mark) feature() weigh.Feature {
	return [...]weigh.Feature{"", "label.on-button", "label.before-words", "label.alone", "label.by-figure", "label.paired", "label.stressed", "label.in-cell", "label.by-colon"}[m]
}

func (s *search) markOf(l label) mark {
	o := s.Outline()
	b := o.Runs[l.from].Box
	switch {
	case l.inText:
		return alone
	case outline.IsTypedHeading(b.Node):
		return stressed
	case b.Within(2, atom.Code, atom.Pre) != nil || o.Runs[l.from].Text[0] == '@' || s.saysNone(l.from):
		return unmarked
	case l.form == colon:
		return byColon
	case s.wantsPassage() && l.from > s.headline().at && s.headline().box != nil && s.headline().box.Holds(l.from):
		return unmarked // a badge
	case l.form > colon && s.field.Type == shape.Array && s.term.Kind == vocab.Text, l.form == suffixed && s.term.Kind != vocab.Quantity && s.scalar().Type != shape.Integer && s.scalar().Type != shape.Number,
		l.form == prefixed && (s.wantsPassage() || s.term.Kind == vocab.Code && (len(l.rest) < 3 || strings.Contains(l.rest, " of "))):
		return unmarked
	case l.form == prefixed && (s.term.Kind == vocab.Text || s.term.Kind == vocab.Title || s.term.Kind == vocab.Organization) && s.field.Type <= shape.String:
		if b.Within(1, atom.A) != nil && !o.Runs[l.from].NewLine { // "see Section 8.1"
			return unmarked
		}
		return beforeWords
	case l.form != bare:
		return byFigure
	}
	marked := b.Within(0, atom.B, atom.Strong, atom.Label, atom.Span) != nil && b.From == l.from && b.To == l.to
	if s.isColumnHeader(l.from) || !marked && s.isInSentence(l.from) {
		return unmarked // heads many values, or is a word in a sentence
	}
	return s.bareMark(l)
}

func (s *search) isMidLine(l label) bool {
	o := s.Outline()
	b, start := o.Runs[l.from].Box, o.LineStart(l.from)
	return start < l.from && o.Runs[l.from-1].Box.Parent == b.Parent && o.Runs[start].Box != b && !s.isLookalike(l, start)
}

func (s *search) isInSentence(i int) bool {
	o := s.Outline()
	from, to := o.LineStart(i), o.LineEnd(i)
	if o.Size(from, to) > 2*maxLabelBytes {
		return true
	}
	line := o.Text(from, to)
	return isSentence(line) && strings.Count(line, " ") > 1 && !value.HasDigit(line) && o.Runs[i].Box.Within(1, atom.Th, atom.Dt) == nil
}

// isColumnHeader recognises the headers of a table that is built from plain blocks.
func (s *search) isColumnHeader(i int) bool {
	runs := s.Outline().Runs
	isHeader := func(j int) bool {
		return j >= 0 && j < len(runs) && runs[j].Box.Parent == runs[i].Box.Parent && runs[j].Box.Tag() == atom.Div &&
			strings.Contains(dom.Attr(runs[j].Box.Node, "class")+dom.Attr(runs[j].Box.Node, "role"), "header")
	}
	return isHeader(i) && (isHeader(i-1) || isHeader(i+1))
}

// bareMark returns what its markup makes of a text that has no colon.
func (s *search) bareMark(l label) mark {
	o := s.Outline()
	b, holder := o.Runs[l.from].Box, o.Holder(l.from, l.to)
	for ; holder != nil && b != holder.Parent; b = b.Parent {
		switch b.Tag() {
		case atom.Th, atom.Dt, atom.Td:
			return inCell
		case atom.B, atom.Strong, atom.Label, atom.Legend, atom.Summary, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			if o.Runs[l.from].NewLine {
				return stressed
			}
		case atom.H1:
			if b != s.headline().box {
				return stressed
			}
		case atom.Button:
			return onButton
		}
		if class := b.Attr("class"); strings.Contains(class, "abel") || strings.Contains(class, "itle") || strings.Contains(class, "key") {
			return stressed
		}
	}
	if holder != nil && holder.Tag() == atom.P && s.sectionOf(l) != nil {
		return stressed
	}
	if holder != nil && holder.Parent != nil && holder.Parent.From == l.from && holder.Parent.To == l.to+1 || holder == nil && b.From == l.from && b.To == l.to+1 {
		return paired // a box that holds just this and one value
	}
	if l.to < len(o.Runs) && s.isFixed(l.from, l.to) && !s.isFixed(l.to, l.to+1) {
		return paired // fixed text before a varying one
	}
	if !o.Runs[l.from].NewLine && o.Size(o.LineStart(l.from), o.LineEnd(l.from)) > 3*maxLabelBytes {
		return unmarked // a word in a sentence
	}
	return alone
}
