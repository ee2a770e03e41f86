package evidence

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A label is text that may name the value beside it.
type label struct {
	key      string
	from, to int    // its runs, with a colon that stands apart
	rest     string // what follows it in its own run
	closed   bool   // another label follows rest in that run
	form     form
}

// form is how a label is marked as one.
type form int

const (
	bare     form = iota // short text by itself: <th>Price</th>
	colon                // Price: 5
	prefixed             // Serves 4
	suffixed             // 4 servings
)

// Bounds on a label and on a run in which labels are looked for.
const maxLabelBytes, maxLabelledRunBytes = 48, 400

func (p *Page) readLabels() []label {
	o := p.outline()
	labels := make([]label, 0, len(o.runs)/4)
	for i, r := range o.runs {
		text := r.text
		if strings.Contains(text, "：") {
			text = strings.ReplaceAll(text, "：", ": ")
		}
		count := len(labels)
		if labels = appendColonLabels(labels, i, text); len(labels) > count || len(text) > 2*maxLabelBytes {
			continue
		}
		if i+1 < len(o.runs) && o.runs[i+1].text[0] == ':' {
			labels = append(labels, label{key: vocab.Key(text), from: i, to: i + 2, rest: strings.TrimSpace(o.runs[i+1].text[1:]), form: colon})
			continue
		}
		if r.box.tag() == atom.A && r.box.within(2, atom.Th, atom.Dt, atom.H2, atom.H3, atom.H4) == nil && !value.HasDigit(text) {
			continue // most short texts are menu entries
		}
		if len(text) <= maxLabelBytes {
			labels = append(labels, label{key: vocab.Key(text), from: i, to: i + 1})
		}
		labels = appendNumberLabels(labels, i, text)
	}
	return labels
}

// appendColonLabels reads "Height: 6-5 | Weight: 205".
func appendColonLabels(labels []label, i int, text string) []label {
	for first := true; ; first = false {
		at := labelColon(text[:min(len(text), maxLabelledRunBytes)])
		if at < 0 {
			return labels
		}
		start := labelStart(text[:at], first)
		if start < 0 {
			return labels
		}
		if !first {
			last := &labels[len(labels)-1]
			last.rest, last.closed = strings.TrimSpace(text[:start]), true
		}
		key := vocab.Key(text[start:at])
		text = strings.TrimSpace(text[at+1:])
		if labels = append(labels, label{key: key, from: i, to: i + 1, rest: text, form: colon}); len(text) > maxLabelledRunBytes {
			return labels
		}
	}
}

// labelColon returns the index of the first colon that is not part of a time or a URL.
func labelColon(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != ':' {
			continue
		}
		if i+1 == len(text) || text[i+1] != '/' && (!value.HasDigit(text[i-1:i]) || !value.HasDigit(text[i+1:i+2]) || strings.Contains(strings.ToUpper(text[:i]), "ISBN")) {
			return i
		}
	}
	return -1
}

// labelStart finds where the label begins in the text before a colon, or -1.
// After a value, only a separator or a well-known name begins another label.
func labelStart(text string, first bool) int {
	start := 0
	for _, separator := range []string{"|", "•", "·", ";", ", ", " - ", " – ", " / "} {
		if i := strings.LastIndex(text, separator); i >= 0 {
			start = max(start, i+len(separator))
		}
	}
	if (first || start > 0) && len(text)-start <= maxLabelBytes {
		return start
	}
	for i := max(start, len(text)-maxLabelBytes/2); i < len(text); i++ {
		if text[i] == ' ' && vocab.Known(vocab.Key(text[i:])) {
			return i
		}
	}
	return -1
}

// appendNumberLabels reads "Item #123", "Serves 4" and "4 servings".
func appendNumberLabels(labels []label, i int, text string) []label {
	digit := strings.IndexFunc(text, unicode.IsDigit)
	if digit < 0 {
		return labels
	}
	if start := strings.LastIndexAny(text[:digit], " #") + 1; start > 1 {
		labels = append(labels, label{key: vocab.Key(text[:start]), from: i, to: i + 1, rest: text[start:], form: prefixed})
	}
	if end := strings.LastIndexFunc(text, unicode.IsDigit) + 1; end < len(text) && text[end] == ' ' {
		if open := strings.LastIndexByte(text[:end], '('); open > digit { // "4.5 (12 reviews)"
			digit = open + 1
		}
		return append(labels, label{key: vocab.Key(text[end:]), from: i, to: i + 1, rest: text[digit:end], closed: true, form: suffixed})
	}
	return labels
}

func fromLabels(s *search) {
	for _, l := range s.labels() {
		fit := s.term.Is(l.key)
		if fit == 0 && (l.form == colon || l.form == bare && s.strength(l) >= 0.9) {
			fit = s.term.Match(l.key)
		}
		if fit == 0 || s.room == 0 {
			continue
		}
		if s.term.Kind == vocab.Title {
			fit *= 0.75 // forms and tables say "Name" about many things
		}
		s.offerLabelled(l, fit*s.strength(l))
	}
}

// strength says how surely a label is one.
func (s *search) strength(l label) float64 {
	o := s.outline()
	b := o.runs[l.from].box
	switch {
	case l.form == colon:
		return 1
	case l.form == suffixed && s.term.Kind != vocab.Quantity && s.scalar().Type != shape.Integer && s.scalar().Type != shape.Number, l.form == prefixed && s.wantsPassage():
		return 0
	case l.form == prefixed && (s.term.Kind == vocab.Text || s.term.Kind == vocab.Title || s.term.Kind == vocab.Organization) && s.field.Type <= shape.String:
		return 0.6
	case l.form != bare:
		return 0.85
	}
	holder := o.holder(l.from, l.to)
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
