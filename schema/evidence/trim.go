package evidence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxTrimBytes bounds the fixed text at either end of a value.
const maxTrimBytes = 80

// trimsOf finds, for each spot, the fixed text around its values.
func trimsOf(searches []*search) map[site.Hash]site.Trim {
	s, texts := searches[0], map[site.Hash][]string{}
	if kind := s.term.Kind; s.field.Format != "" || len(s.field.Enum) > 0 || s.term.Verbatim || s.wantsCode() || s.wantsLink() ||
		kind == vocab.Date || kind == vocab.Address || kind == vocab.Phone || kind == vocab.Body || kind == vocab.List {
		return nil
	}
	for _, s := range searches {
		for spot, o := range s.bestBySpot() {
			if text, isText := o.value.(string); isText && !slices.Contains(texts[spot], text) {
				texts[spot] = append(texts[spot], text)
			}
		}
	}
	trims := map[site.Hash]site.Trim{}
	for spot, texts := range texts {
		if len(texts) < site.MinSamples {
			continue
		}
		if trim := s.trimOf(texts); trim != (site.Trim{}) {
			trims[spot] = trim
		}
	}
	return trims
}

// trimOf returns the longest ends that most of the texts share and that read as the template's. Neighbouring pages also
// share words by chance, as "Iron lamp" and "Brass lamp" do, so sharing alone is not enough.
func (s *search) trimOf(texts []string) (trim site.Trim) {
	starts, ends := map[string]int{}, map[string]int{}
	for _, text := range texts {
		for size := 1; size <= min(maxTrimBytes, len(text)-1); size++ {
			start, end := text[:size], text[len(text)-size:]
			if starts[start]++; site.IsMost(starts[start], len(texts)) && size > len(trim.Before) && utf8.ValidString(start) && s.isFixedStart(start, text[size:]) {
				trim.Before = start
			}
			if ends[end]++; site.IsMost(ends[end], len(texts)) && size > len(trim.After) && utf8.ValidString(end) && s.isFixedEnd(end, text[:len(text)-size]) {
				trim.After = end
			}
		}
	}
	return trim
}

func (s *search) isFixedStart(start, rest string) bool {
	words, spaced := strings.CutSuffix(start, " ")
	switch {
	case utf8.RuneCountInString(words) == 1 && !strings.HasPrefix(rest, words) && (s.isStray(words) || spaced && strings.ContainsAny(words, "-–—*>")):
		return true
	case !spaced || strings.Count(words, "(") != strings.Count(words, ")"):
		return false
	}
	return strings.HasSuffix(words, ":") || isBracketed(words) && len(words) > len("(C)") || s.isFormula(words, words[strings.LastIndexByte(words, ' ')+1:]) ||
		slices.ContainsFunc(titleSeparators(), func(separator string) bool { return strings.HasSuffix(start, separator) })
}

func (s *search) isFixedEnd(end, rest string) bool {
	words, spaced := strings.CutPrefix(end, " ")
	switch {
	case utf8.RuneCountInString(words) == 1 && !strings.HasSuffix(rest, words) && s.isStray(words):
		return true
	case !spaced && !strings.HasPrefix(end, ": ") || strings.Count(words, "(") != strings.Count(words, ")"):
		return false
	case isBracketed(words):
		return !value.IsUnit(words[1 : len(words)-1])
	}
	first, _, _ := strings.Cut(words, " ")
	return !spaced || s.isFormula(words, first) || slices.ContainsFunc(titleSeparators(), func(separator string) bool { return strings.HasPrefix(end, separator) })
}

// isStray reports whether a character can be no part of the field's value, at either end.
func (s *search) isStray(character string) bool {
	return strings.ContainsAny(character, ":,|•·†‡¶§»›«‹") && !s.wantsPassage() || s.term.Kind == vocab.Code && strings.ContainsAny(character, "#*.;")
}

func isBracketed(words string) bool {
	last := len(words) - 1
	return last > 1 && (words[0] == '(' && words[last] == ')' || words[0] == '[' && words[last] == ']') && !strings.ContainsAny(words[1:last], "()[]")
}

// isFormula reports whether plain words speak of the page or the field, as "Reviews of" and "Read more" do. inner is
// the one next to the value.
func (s *search) isFormula(words, inner string) bool {
	key := vocab.Key(words)
	if key == "" || value.HasDigit(words) {
		return false
	}
	if vocab.Words("action")[key] || !s.wantsPassage() && s.term.Is(key) >= vocab.Synonym {
		return true
	}
	switch s.term.Kind {
	case vocab.Code:
		return strings.ContainsFunc(words, unicode.IsLower)
	case vocab.Title:
		isAmong := func(key string, lists ...string) bool {
			return slices.ContainsFunc(lists, func(list string) bool { return vocab.Words(list).In(key) })
		}
		return isAmong(key, "page-type-noun", "title-formula") && isAmong(vocab.Key(inner), "title-formula", "page-type", "manual", "sort-of-entry", "title-joint")
	}
	return false
}
