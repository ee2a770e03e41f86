package evidence

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A label is text that may name the value beside it.
type label struct {
	key              string
	plainKey, remark string // of "Weight (kg)": "weight" and "kg"
	from, to         int    // its runs, with a colon that stands apart
	rest             string // what follows it in its own run
	closed           bool   // another label follows rest in that run
	form             form
	inText           bool // it is in a sentence or in preformatted text, where a colon says less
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
	o := p.Outline()
	labels := make([]label, 0, len(o.Runs)/4)
	for i, r := range o.Runs {
		if p.isIdle(i) {
			continue
		}
		text := r.Text
		if strings.Contains(text, "：") {
			text = strings.ReplaceAll(text, "：", ": ")
		}
		if h := r.Box.Within(3, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6); h != nil && h.From == i && o.Size(h.From, h.To) <= maxLabelBytes {
			if title := vocab.Unnumbered(o.Title(h)); vocab.Key(title) != vocab.Key(text) && labelColon(title) < 0 {
				labels = append(labels, label{from: i, to: h.To}.named(title))
			}
		}
		if r.Box.Tag() == atom.Pre {
			labels = appendTypedLabels(labels, i, r.Node.Data)
		}
		labels = p.appendAnnouncedLabel(labels, i)
		count := len(labels)
		labels = appendColonLabels(labels, i, text)
		labelled := len(labels) > count
		if len(text) <= 2*maxLabelBytes && value.HasDigit(text) {
			labels = p.appendFigureLabels(labels, i, text)
		}
		if !labelled {
			labels = p.appendFixedOpenings(labels, i)
		}
		if strings.Contains(text, ")") && len(text) <= 2*maxLabelBytes {
			labels = p.appendBracketLabel(labels, i)
		}
		if labelled || len(text) > 2*maxLabelBytes {
			labels = splitJointLabels(labels, count)
			continue
		}
		if i+1 < len(o.Runs) && o.Runs[i+1].Text[0] == ':' {
			labels = append(labels, label{from: i, to: i + 2, rest: strings.TrimSpace(o.Runs[i+1].Text[1:]), form: colon}.named(text))
			continue
		}
		if link := r.Box.Within(1, atom.A); link != nil && dom.HasAttr(link.Node, "href") && link.Span == r.Box.Span && link.Within(2, atom.Th, atom.Dt, atom.H1, atom.H2, atom.H3, atom.H4) == nil && !value.HasDigit(text) && !p.isLinkedLabel(i) {
			continue // most short texts are menu entries
		}
		if name, rest, ok := strings.Cut(text, " - "); ok && vocab.Known(vocab.Key(name)) {
			labels = append(labels, label{key: vocab.Key(name), from: i, to: i + 1, rest: rest, form: colon})
			continue
		}
		if name, rest, ok := strings.Cut(text, " by "); ok && len(rest) <= maxLabelBytes {
			if verb, _, _ := strings.Cut(name, " "); value.HasDigit(name) && vocab.Words("published")[vocab.Key(verb)] { // "Published May 2026 by"
				name = verb
			}
			if key := vocab.Key(name + " by"); vocab.Known(key) {
				labels = append(labels, label{key: key, from: i, to: i + 1, rest: rest, form: colon})
			}
		}
		if len(text) <= maxLabelBytes && text[0] != '(' {
			labels = append(labels, label{from: i, to: i + 1}.named(text))
		}
		labels = p.appendNumberLabels(labels, i, text)
		if value.HasDigit(text) && (strings.ContainsAny(text, "|•·(") || strings.Contains(text, ", ") && !isSentence(text)) { // "Prep 10 min | Cook 1 hr", "Ingredients (serves 4)"
			for part := range strings.FieldsFuncSeq(strings.ReplaceAll(text, ", ", "|"), func(r rune) bool { return strings.ContainsRune("|•·()", r) }) {
				labels = p.appendNumberLabels(labels, i, strings.TrimSpace(part))
			}
		}
	}
	return labels
}

// appendBracketLabel reads a label that follows its value: "Ann Lee (Author)", "555 0101 (fax)".
func (p *Page) appendBracketLabel(labels []label, i int) []label {
	runs := p.Outline().Runs
	rest, name, _ := strings.Cut(runs[i].Text, "(")
	if at := strings.LastIndexByte(runs[i].Text, '('); at > 0 && value.HasDigit(runs[i].Text) {
		rest, name = runs[i].Text[:at], runs[i].Text[at+1:]
	}
	name, _, _ = strings.Cut(name, ")")
	if rest == "" && i > 0 && !runs[i].NewLine {
		rest = runs[i-1].Text
	}
	key := vocab.Key(name)
	if kind := vocab.KindNamed(key); kind != vocab.Person && kind != vocab.Phone || rest == "" || vocab.Words("byline")[vocab.Key(rest)] {
		return labels
	}
	return append(labels, label{key: key, from: i, to: i + 1, rest: strings.TrimSpace(rest), closed: true, form: prefixed})
}

// named returns l with the key of its text, and of that text without a remark in brackets.
func (l label) named(text string) label {
	l.key = vocab.Key(text)
	if name, remark, ok := strings.Cut(text, " ("); ok {
		l.plainKey, l.remark = vocab.Key(name), strings.TrimRight(remark, ") ")
	}
	return l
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
		name := text[start:at]
		text = strings.TrimSpace(text[at+1:])
		if labels = append(labels, label{from: i, to: i + 1, rest: text, form: colon}.named(name)); len(text) > maxLabelledRunBytes {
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
		if i+1 == len(text) || text[i+1] != '/' && (!unicode.IsDigit(lastRune(text[:i])) || !unicode.IsDigit(firstRune(text[i+1:])) || strings.Contains(strings.ToUpper(text[:i]), "ISBN")) {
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
	isGloss := !first && strings.HasSuffix(text[:start], " - ") && !vocab.Known(vocab.Key(text[start:])) // "2 - Stable: it may be relied on"
	if (first || start > 0 && !isGloss) && len(text)-start <= maxLabelBytes {
		return start
	}
	for i := max(start, len(text)-maxLabelBytes/2); i < len(text); i++ {
		if text[i] == ' ' && vocab.Known(vocab.Key(text[i:])) {
			return i
		}
	}
	return -1
}

// splitJointLabels reads "Height/Weight: 6-5 / 205" in labels[from:] as two.
func splitJointLabels(labels []label, from int) []label {
	for _, l := range labels[from:] {
		first, second, _ := strings.Cut(l.key, " ")
		if l.form != colon || second == "" || vocab.KindNamed(first) != vocab.Quantity || vocab.KindNamed(second) != vocab.Quantity || vocab.Known(l.key) {
			continue
		}
		if values := strings.Split(strings.ReplaceAll(l.rest, ", ", "/"), "/"); len(values) == 2 {
			l.closed = true
			for i, key := range []string{first, second} {
				l.key, l.rest = key, strings.TrimSpace(values[i])
				labels = append(labels, l)
			}
		}
	}
	return labels
}
