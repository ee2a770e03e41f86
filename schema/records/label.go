package records

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// labelSample is how many records are read to learn a list's labels.
const labelSample = 50

// recurringLabels finds the short texts, and the words before a colon, that several records share. This distinguishes a
// label, as in "Author: Ann", from a title such as "Dune: Part Two".
func recurringLabels(records []Record) map[string]bool {
	records = records[:min(len(records), labelSample)]
	counts := map[string]int{}
	var visit func(b *box)
	visit = func(b *box) {
		for _, kid := range b.kids {
			visit(kid)
		}
		if !b.isText() || b.parent.is(atom.A) {
			return
		}
		if label, _, ok := cutLabel(textOf(b)); ok {
			counts[label]++
		} else if b.bytes <= maxLabelBytes {
			counts[textOf(b)]++
		}
	}
	for _, r := range records {
		for _, p := range r.pieces {
			visit(p.box)
		}
	}
	labels := map[string]bool{}
	for label, n := range counts {
		if n > 1 && 2*n >= len(records) || vocab.Known(vocab.Key(label)) {
			labels[label] = true
		}
	}
	return labels
}

// cutLabel splits "Label: value".
func cutLabel(text string) (label, value string, ok bool) {
	label, value, ok = strings.Cut(text, ": ")
	return strings.TrimSpace(label), value, ok && len(label) <= maxLabelBytes && !hasDigit(label)
}

// labelIn returns the label that b consists of, or "".
func (s *splitter) labelIn(b *box) string {
	if b.texts != 1 && !hasIndex(b) || b.links > 0 || b.bytes > maxLabelBytes {
		return ""
	}
	if text := textOf(b); s.isLabel(b, text) {
		return strings.TrimRight(text, ":： ")
	}
	return ""
}

// hasIndex recognises a single text that is split by a superscript or subscript, as in "Area (km²)".
func hasIndex(b *box) bool {
	return b.texts <= 3 && len(b.kids) > 1 && !slices.ContainsFunc(b.kids, func(kid *box) bool { return !kid.isText() && !kid.is(atom.Sup) && !kid.is(atom.Sub) })
}

// leadingLabel returns the label that opens b and covers all the rest of it, or "".
func (s *splitter) leadingLabel(b *box) string {
	if len(b.kids) < 2 {
		return ""
	}
	label := s.labelIn(b.kids[0])
	if label == "" || slices.ContainsFunc(b.kids[1:], func(kid *box) bool { return s.labelIn(kid) != "" }) || len(b.kids) > 2 && isMixed(b) {
		return ""
	}
	return label
}

// isLabel reports whether a box with one short text names the value that follows it.
func (s *splitter) isLabel(b *box, text string) bool {
	if strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") {
		name, _, _ := strings.Cut(text, "(")
		return len(text) > 1 && !hasDigit(name)
	}
	if !s.labels[text] || b.parent == nil || b.index+1 == len(b.parent.kids) {
		return false
	}
	next := b.parent.kids[b.index+1]
	switch {
	case b.is(atom.Dt), b.is(atom.Th), b.is(atom.Label), next.isText() && strings.HasPrefix(next.node.Data, ":"):
		return true
	case b.index > 0 && !b.isText(), b.isText() && b.parent.bytes > maxLabelBytes && strings.HasSuffix(textOf(b.parent.kids[len(b.parent.kids)-1]), "."): // words of a sentence
		return false
	}
	return vocab.Known(vocab.Key(text)) ||
		len(b.parent.kids) == 2 && slices.ContainsFunc(b.classes, func(class string) bool { return strings.Contains(class, "label") })
}

func withoutLabel(text, label string) string {
	if rest, ok := strings.CutPrefix(text, label); ok && label != "" {
		return strings.TrimLeft(rest, ":： ")
	}
	return text
}
