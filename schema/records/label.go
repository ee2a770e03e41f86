package records

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// labelSample is how many records are read to learn a list's labels.
const labelSample = 50

// countLabels counts the short texts, and the words before a colon, in the first records. Recurrence distinguishes a
// label, as in "Author: Ann", from a title such as "Dune: Part Two".
func (l *List) countLabels() map[string]int {
	counts := map[string]int{}
	for _, r := range l.Records[:min(len(l.Records), labelSample)] {
		for _, b := range r.pieces {
			for _, run := range l.page.Runs[b.From:b.To] {
				if label, _, _ := cutLabel(run.Text); len(label) <= maxLabelBytes && run.Box.Tag() != atom.A {
					counts[withoutColon(label)]++
				}
			}
		}
	}
	return counts
}

// cutLabel splits "Label: value".
func cutLabel(text string) (label, value string, ok bool) {
	label, value, ok = strings.Cut(text, ": ")
	return strings.TrimSpace(label), value, ok && len(label) <= maxLabelBytes && !hasDigit(label)
}

// cutLead is cutLabel, but also splits a set phrase that is asked for by name: "Defined in pot.h."
func (s *splitter) cutLead(text string) (label, value string, ok bool) {
	if verb, rest, _ := strings.Cut(text, " "); len(text) <= 2*maxLabelBytes {
		if link, value, more := strings.Cut(rest, " "); more && slices.Contains([]string{"in", "by", "on", "at", "from", "since"}, link) && s.isAsked(verb+" "+link) {
			return verb + " " + link, strings.TrimSuffix(value, "."), true
		}
	}
	return cutLabel(text)
}

func withoutColon(text string) string { return strings.TrimRight(text, ":： ") }

func (s *splitter) recurs(label string) bool {
	return s.labels[label] > 1 && 2*s.labels[label] >= min(len(s.list.Records), labelSample)
}

// isLabel reports whether words that may name a value do so. Words that open a record name the record, unless they recur.
func (s *splitter) isLabel(label string, b part) bool {
	return s.recurs(label) || (b.From > s.opening || len(s.list.Records) == 1 && s.list.Form == Table) && b.Tag() != atom.A && (s.isAsked(label) || vocab.Known(vocab.Key(label)))
}

// takeLabel reports whether b is only a label for next, and if so notes it. With leads, nothing stands before b in its box.
func (s *splitter) takeLabel(b, next part, leads bool) bool {
	label := s.labelIn(b, next, leads)
	if label != "" {
		s.label = label
	}
	return label != ""
}

func (s *splitter) labelIn(b, next part, leads bool) string {
	if b.texts == 0 || b.texts > 3 || b.bytes > maxLabelBytes || next.is(atom.Button) || b.Within(1, atom.Code) != nil && !strings.HasSuffix(s.text(b), ":") {
		return ""
	}
	text := s.text(b)
	label := withoutColon(text)
	if b.texts > 1 && label == text && !s.hasIndex(b) || b.links > 0 && (label == text || !s.isAsked(label)) {
		return ""
	}
	name, _, _ := strings.Cut(label, "(")
	marked := b.is(atom.Dt, atom.Th, atom.Label) || b.headingLevel() > 0 && b.From > s.opening || next.isText && strings.HasPrefix(s.text(next), ":")
	var is bool
	switch {
	case label != text:
		is = !hasDigit(name) && (b.From > s.opening || s.recurs(label) || s.recurs(s.Runs[b.From].Text))
	case marked && b.headingLevel() > 0:
		is = s.recurs(label) || s.labels[label] > 1 && s.isAsked(label)
	case marked:
		is = s.isLabel(label, b)
	case !leads && !b.isText, b.isText && s.facts[b.Index].bytes > maxLabelBytes && strings.HasSuffix(s.Runs[b.Box.To-1].Text, "."): // words of a sentence
	default:
		is = s.isLabel(label, b) && (s.isAsked(label) || vocab.Known(vocab.Key(label)) || strings.Contains(b.Attr("class"), "label") && next.To == b.Parent.To)
	}
	if !is {
		return ""
	}
	return label
}

// hasIndex recognises a single text that is split by a superscript or subscript, as in "Area (km²)".
func (p *Page) hasIndex(b part) bool {
	return !slices.ContainsFunc(p.kids(b), func(kid part) bool { return !kid.isText && !kid.is(atom.Sup, atom.Sub) })
}

// takeLeadingLabel is takeLabel for the first of b's kids, if that covers all the others.
func (s *splitter) takeLeadingLabel(b part, kids []part) bool {
	if len(kids) < 2 || s.labelIn(kids[0], kids[1], true) == "" || len(kids) > 2 && s.isMixed(b) && kids[0].headingLevel() == 0 {
		return false
	}
	for i := 2; i < len(kids); i++ {
		if s.labelIn(kids[i-1], kids[i], false) != "" {
			return false
		}
	}
	return s.takeLabel(kids[0], kids[1], true)
}

func withoutLabel(text, label string) string {
	if rest, ok := strings.CutPrefix(text, label); ok && label != "" {
		return strings.TrimLeft(rest, ":： ")
	}
	return text
}

// restOfLine returns the styled words that go on from a text whose label opens their line: "Usage: stir <i>pot</i>".
func (s *splitter) restOfLine(text part) string {
	end := text.To
	for ; end < text.Box.To && !s.Runs[end].NewLine && text.From-s.LineStart(text.From) < 2; end++ {
		r := s.Runs[end]
		if strings.Contains(r.Text+" ", ": ") || r.Box != text.Box && r.Box.Within(1, atom.Em, atom.I, atom.Var, atom.Code, atom.Tt, atom.Sub, atom.Sup) == nil {
			break
		}
	}
	if end == text.To || text.Tag() == atom.Pre {
		return ""
	}
	return strings.TrimPrefix(s.Text(text.From, end), s.Runs[text.From].Text)
}
