package point

import (
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
)

// maxTypedRuns is the most runs over which a number or a date is taken to be spread, as in "12", "," and "50 €".
const maxTypedRuns = 4

// whole finds the first runs that give a plain value and nothing else.
func (s *Sheet) whole(f *shape.Field, v any, in span) (span, bool) {
	text, _ := v.(string)
	if i := slices.IndexFunc(s.runs[in.from:in.to], func(r run) bool { return text != "" && (r.Link == text || r.Picture == text) }); i >= 0 {
		return span{in.from + i, in.from + i + 1}, true
	}
	for at := range s.spelling(text, in) {
		if s.runs[at.to-1].to-s.runs[at.from].from == len(keyOf(text)) {
			return at, true
		}
	}
	if f.Type <= shape.String && f.Format == "" && len(f.Enum) == 0 && keyOf(text) != "" && !value.HasDigit(text) {
		return span{}, false
	}
	for size := 1; size <= maxTypedRuns; size++ {
		for at := (span{in.from, in.from + size}); at.to <= in.to; at = (span{at.from + 1, at.to + 1}) {
			if s.reads(f, v, s.textOf(at), s.runs[at.from].Machine) {
				return at, true
			}
		}
	}
	return span{}, false
}

// find is whole, or else finds the runs that have the value among other text. A text whose lines lie apart is found by its first and last.
func (s *Sheet) find(f *shape.Field, v any, in span) (span, bool) {
	if at, ok := s.whole(f, v, in); ok {
		return at, true
	}
	if number, ok := v.(json.Number); ok {
		has := func(r run) bool {
			return slices.ContainsFunc(value.Numerals(r.Text, s.values.Locale), func(n value.Numeral) bool { return same(n.Value, number) })
		}
		i := slices.IndexFunc(s.runs[in.from:in.to], has)
		return span{in.from + i, in.from + i + 1}, i >= 0
	}
	text, _ := v.(string)
	for at := range s.spelling(text, in) {
		return at, true
	}
	lines := strings.Split(text, "\n")
	for first := range s.spelling(lines[0], in) {
		for last := range s.spelling(lines[len(lines)-1], span{first.to, in.to}) {
			return span{first.from, last.to}, true
		}
		return first, true
	}
	return span{}, false
}

// spelling yields the runs whose letters and digits include those of text.
func (s *Sheet) spelling(text string, in span) func(yield func(span) bool) {
	return func(yield func(span) bool) {
		key := keyOf(text)
		if key == "" || in.from >= in.to {
			return
		}
		runAt := func(offset int) int {
			return sort.Search(len(s.runs), func(i int) bool { return s.runs[i].to > offset })
		}
		letters := s.letters.String()[:s.runs[in.to-1].to]
		for from := s.runs[in.from].from; ; from++ {
			i := strings.Index(letters[from:], key)
			if from += i; i < 0 || !yield(span{runAt(from), runAt(from+len(key)-1) + 1}) {
				return
			}
		}
	}
}

func (s *Sheet) textOf(at span) string {
	var text strings.Builder
	for _, r := range s.runs[at.from:at.to] {
		text.WriteString(r.Text)
	}
	return text.String()
}

// reads reports whether a short text gives v as a value of f.
func (s *Sheet) reads(f *shape.Field, v any, text string, machine bool) bool {
	const longest = 300
	if len(text) > longest {
		return false
	}
	values := s.values
	if machine {
		values = values.Machine()
	}
	got, ok := values.ReadAs(f, termOf(f), dom.Collapse(text))
	return ok && same(got, v)
}

// same compares two plain values. Numbers are the same however they are written.
func same(a, b any) bool {
	x, isNumber := a.(json.Number)
	if y, isToo := b.(json.Number); isNumber && isToo {
		return trimZeros(x) == trimZeros(y)
	}
	return a == b
}

func trimZeros(n json.Number) string {
	if !strings.Contains(string(n), ".") || strings.ContainsAny(string(n), "eE") {
		return string(n)
	}
	return strings.TrimSuffix(strings.TrimRight(string(n), "0"), ".")
}
