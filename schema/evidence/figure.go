package evidence

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// appendNumberLabels reads "Item #123", "Serves 4" and "4 servings".
func (p *Page) appendNumberLabels(labels []label, i int, text string) []label {
	digit := strings.IndexFunc(text, unicode.IsDigit)
	if digit < 0 {
		return labels
	}
	if start := strings.LastIndexAny(text[:digit], " #") + 1; start > 1 && text[start] != '(' { // "Population (2021)" has only a remark
		labels = append(labels, label{key: vocab.Key(text[:start]), from: i, to: i + 1, rest: text[start:], form: prefixed})
	}
	if words := strings.Fields(text); digit == 0 && len(words) > 2 && vocab.Words("narrows-count")[strings.ToLower(words[2])] { // "3 rows where"
		labels = append(labels, label{key: vocab.Key(words[1]), from: i, to: i + 1, rest: words[0], closed: true, form: suffixed})
	}
	end := len(strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }))
	if spans := value.ScaledSpans(text, p.values.Locale); len(spans) > 0 { // "12.4K followers"
		end = max(end, spans[len(spans)-1][1])
	}
	if end < len(text) && text[end] == ' ' {
		if open := strings.LastIndexByte(text[:end], '('); open > digit { // "4.5 (12 reviews)"
			digit = open + 1
		}
		return append(labels, label{key: vocab.Key(text[end:]), from: i, to: i + 1, rest: text[digit:end], closed: true, form: suffixed})
	}
	return labels
}

// appendFigureLabels reads each well-known name that stands by a figure within a
// line of several facts: "3 beds 2 baths", "Serves 4 | Vegan", "Model # B9 SKU # 100".
func (p *Page) appendFigureLabels(labels []label, i int, text string) []label {
	words := strings.Fields(text)
	if len(words) < 4 || isSentence(text) {
		return labels
	}
	var scaled map[string]bool
	if spans := value.ScaledSpans(text, p.values.Locale); len(spans) > 0 {
		words, scaled = wordsAround(text, spans)
	}
	start := 0 // of the words since the last figure or separator
	for at, word := range words {
		if !value.HasDigit(word) {
			if isSeparator(word) || strings.HasSuffix(word, ":") {
				start = at + 1
			}
			continue
		}
		figure := label{from: i, to: i + 1, rest: strings.Trim(word, "(),;"), closed: true}
		last := at+1 == len(words) || isSeparator(words[at+1])
		switch before := strings.Join(words[start:at], " "); {
		case before == "":
		case words[at-1] == "#": // as plain a mark as a colon
			figure.key, figure.form = vocab.Key(before), colon
			labels = append(labels, figure)
		case last && (start == 0 || isSeparator(words[start-1])) && vocab.Known(vocab.Key(before)):
			figure.key, figure.form = vocab.Key(before), prefixed
			labels = append(labels, figure)
		}
		for end := min(len(words), at+3); end > at+1 && !last && (scaled[word] || !strings.ContainsFunc(word, unicode.IsLetter)); end-- {
			if figure.key, figure.form = vocab.Key(strings.Join(words[at+1:end], " ")), suffixed; vocab.KindNamed(figure.key) == vocab.Quantity && !strings.HasSuffix(words[end-1], ":") && !strings.HasSuffix(words[max(at-1, 0)], ":") {
				labels = append(labels, figure)
				break
			}
		}
		start = at + 1
	}
	return labels
}

// wordsAround splits text at its spaces, but for those within the spans. It also returns the words that hold a span.
func wordsAround(text string, spans [][2]int) (words []string, held map[string]bool) {
	held = map[string]bool{}
	start := 0
	for at := 0; at <= len(text); at++ {
		if at < len(text) && (text[at] != ' ' || len(spans) > 0 && spans[0][0] < at && at < spans[0][1]) {
			continue
		}
		for ; len(spans) > 0 && spans[0][1] <= at; spans = spans[1:] {
			held[text[start:at]] = true
		}
		if start < at {
			words = append(words, text[start:at])
		}
		start = at + 1
	}
	return words, held
}

func isSeparator(word string) bool { return strings.Trim(word, "|•·–—-/") == "" }

func (s *search) wantsFigure() bool {
	return s.term.Kind == vocab.Quantity || s.term.Kind == vocab.Duration || s.field.Type == shape.Integer || s.field.Type == shape.Number
}

// followsFigure reports whether the run i is the caption of a figure that stands above it in a box of their own.
func (p *Page) followsFigure(i int) bool {
	o := p.Outline()
	if i == 0 || i >= len(o.Runs) || !value.HasDigit(o.Runs[i-1].Text) || value.HasDigit(o.Runs[i].Text) || strings.HasSuffix(o.Runs[i].Text, ":") {
		return false
	}
	pair := o.Holder(i-1, i+1)
	return pair != nil && len(o.Runs[i-1].Text) <= maxLabelBytes/2 && pair.Within(0, atom.Table, atom.Ul) == nil
}

// fieldBeside returns the form field that holds the figure for a label, or nil.
func (p *Page) fieldBeside(l label) *html.Node {
	around := p.Outline().Runs[l.from].Box
	for level := 0; level < 3 && around != nil && p.Outline().Size(around.From, around.To) <= maxLabelBytes; level, around = level+1, around.Parent {
		field := dom.Find(around.Node, atom.Input)
		if kind := dom.Attr(field, "type"); value.HasDigit(dom.Attr(field, "value")) && (kind == "number" || kind == "text" || kind == "") {
			return field
		}
	}
	return nil
}

var pageRange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d[\d,]* ?(?:-|–|to) ?\d[\d,]* (?:out )?of (?:about )?(\d[\d,]*)`)
})

// fromPageRange offers the total of "Showing 1–20 of 345" for a field that counts a listing's items.
func fromPageRange(s *search) {
	counted, ok := strings.CutPrefix(s.term.Key, "total ")
	if !ok {
		counted, ok = strings.CutSuffix(s.term.Key, " count")
	}
	if !ok && s.term.Key != "total" || !s.wantsFigure() {
		return
	}
	o := s.Outline()
	for i := 0; i < len(o.Runs); i = o.LineEnd(i) {
		if o.Size(i, o.LineEnd(i)) > maxBylineBytes {
			continue
		}
		line := o.Text(i, o.LineEnd(i))
		if m := pageRange().FindStringSubmatch(line); m != nil && (vocab.Words("any-list")[counted] || counted == "total" || vocab.Set{counted: true}.In(vocab.Key(line))) {
			s.offer(candidate{texts: m[1:], features: weigh.Of("source.phrase"), kind: "text", node: o.Around(i, o.LineEnd(i)).Node})
			return
		}
	}
}
