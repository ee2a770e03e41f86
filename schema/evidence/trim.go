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

// A column is the different texts that one spot has on the pages of a template.
type column struct {
	*search
	texts []string
	// first is the spot's option on the first of those pages.
	first *option
}

// trimsOf finds, for each spot, the fixed text around its values.
func trimsOf(searches []*search) map[site.Hash]site.Trim {
	s, columns := searches[0], map[site.Hash]*column{}
	if kind := s.term.Kind; s.field.Format != "" || len(s.field.Enum) > 0 || s.term.Verbatim || s.wantsCode() || s.wantsLink() ||
		kind == vocab.Date || kind == vocab.Address || kind == vocab.Phone || kind == vocab.Body || kind == vocab.List {
		return nil
	}
	for _, s := range searches {
		for spot, o := range s.bestBySpot() {
			if columns[spot] == nil {
				columns[spot] = &column{search: s, first: o}
			}
			if text, isText := o.value.(string); isText && !slices.Contains(columns[spot].texts, text) {
				columns[spot].texts = append(columns[spot].texts, text)
			}
		}
	}
	trims := map[site.Hash]site.Trim{}
	for spot, c := range columns {
		if trim := c.trim(); trim != (site.Trim{}) {
			trims[spot] = trim
		}
	}
	return trims
}

// trim returns the longest ends that all the texts share and that read as the template's. Neighbouring pages also share
// words that belong to their values, as "Star Trek: Voyager" and "Star Trek: Discovery" do, so sharing is not enough.
func (c *column) trim() (trim site.Trim) {
	if len(c.texts) < site.MinSamples {
		return trim
	}
	first := c.texts[0]
	all := func(has func(text, end string) bool, end string) bool {
		return utf8.ValidString(end) && !slices.ContainsFunc(c.texts, func(text string) bool { return len(text) <= len(end) || !has(text, end) })
	}
	for size := 1; size <= min(maxTrimBytes, len(first)); size++ {
		if start, rest := first[:size], first[size:]; all(strings.HasPrefix, start) && (c.isStray(start, rest) || c.isFixedStart(start, rest)) {
			trim.Before = start
		}
		if rest, end := first[:len(first)-size], first[len(first)-size:]; all(strings.HasSuffix, end) && (c.isStray(end, rest) || c.isFixedEnd(end, rest)) {
			trim.After = end
		}
	}
	return trim
}

func (c *column) isFixedStart(start, rest string) bool {
	words, separator := start, " "
	for _, mark := range append(titleSeparators(), ": ") {
		if before, found := strings.CutSuffix(start, mark); found {
			words, separator = before, mark
		}
	}
	if words = strings.TrimSpace(words); !strings.HasSuffix(start, " ") || !c.mayCut(words) {
		return false
	}
	isLabel := separator == ": " && c.term.Kind != vocab.Title && c.first.label == "" && !c.wantsPassage() && len(titleParts(words)) == 1
	return c.isFormula(words, words[strings.LastIndexByte(words, ' ')+1:]) || isLabel ||
		separator != " " && c.term.Kind == vocab.Title && (separator == " | " || c.isSort(words) || c.isOfferedAlone(rest) || c.first.kind == "title" && c.isFixedElsewhere(words))
}

func (c *column) isFixedEnd(end, rest string) bool {
	words, separator := end, " "
	for _, mark := range append(titleSeparators(), ": ") {
		if after, found := strings.CutPrefix(end, mark); found {
			words, separator = after, mark
		}
	}
	if words = strings.TrimSpace(words); !strings.HasPrefix(end, separator) || !c.mayCut(words) {
		return false
	}
	inner, _, _ := strings.Cut(words, " ")
	return c.isFormula(words, inner) ||
		separator != " " && c.term.Kind == vocab.Title && (separator == " | " || c.first.kind == "title" || c.isOfferedAlone(rest) || c.isFixedElsewhere(words))
}

// mayCut is false for what structured data states, for half of a bracket, and for figures outside the title element.
func (c *column) mayCut(words string) bool {
	return !c.first.features.Has("source.structured") && strings.Count(words, "(") == strings.Count(words, ")") && (c.first.kind == "title" || !value.HasDigit(words))
}

// isOfferedAlone reports whether another source on the first page gives just that text.
func (c *column) isOfferedAlone(text string) bool {
	return slices.ContainsFunc(c.options, func(o option) bool { return o.value == any(text) })
}

// isFixedElsewhere reports whether the template shows the words by themselves before the headline, as it does the site's name.
func (c *column) isFixedElsewhere(words string) bool {
	for i, r := range c.Outline().Runs[:max(0, c.headline().at)] {
		if r.Text == words && c.isFixed(i, i+1) {
			return true
		}
	}
	return c.isSiteName(words)
}

// isSort reports whether the words only say what sort of thing the page is about, as "Product" or "User" does.
func (c *column) isSort(words string) bool {
	return isAmong(vocab.Key(words), vocab.Set.Covers, "sort-of-entry", "sort-of-subject", "sort-of-page")
}

func isAmong(key string, test func(vocab.Set, string) bool, lists ...string) bool {
	return key != "" && slices.ContainsFunc(lists, func(list string) bool { return test(vocab.Words(list), key) })
}

// isStray reports whether an end is one character that can be no part of the value. A code has no marks at its ends, but
// for a sign, a pair of brackets and the "#" of a colour.
func (c *column) isStray(end, rest string) bool {
	mark := strings.TrimSpace(end)
	r, size := utf8.DecodeRuneInString(mark)
	switch {
	case mark == "" || size < len(mark) || strings.HasPrefix(rest, mark) || strings.HasSuffix(rest, mark):
		return false
	case strings.ContainsRune("\ufffdÂ†‡¶•·|", r):
		return true
	case c.term.Kind == vocab.Code:
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && !strings.ContainsAny(rest, `()[]{}<>"`) && !c.isColours()
	}
	return !c.wantsPassage() && (strings.ContainsRune(":,›", r) || r == '*' && value.HasDigit(rest) && !strings.Contains(rest, " "))
}

func (c *column) isColours() bool {
	all := strings.ToLower(strings.Join(c.texts, ""))
	return len(all) == len(c.texts)*len("#1a2b3c") && strings.Trim(all, "#0123456789abcdef") == "" && strings.ContainsAny(all, "abcdef")
}

// isFormula reports whether words speak of the page or the field, as "Reviews of" and "(see all)" do. inner is the one next
// to the value.
func (c *column) isFormula(words, inner string) bool {
	key := vocab.Key(words)
	switch {
	case key == "":
		return false
	case vocab.Words("action")[key] && (words[0] == '(' || words[0] == '[' || strings.Contains(key, " ")):
		return true
	case words[0] == '(' || words[0] == '[':
		return strings.ContainsAny(words[len(words)-1:], ")]") && hasAnyPrefix(key, "all ", "see ", "more ", "view ", "show ")
	case !c.wantsPassage() && c.term.Kind != vocab.Title && c.term.Is(key) >= vocab.Synonym && strings.HasPrefix(c.texts[0], words):
		return true
	}
	return c.term.Kind == vocab.Title && isAmong(key, vocab.Set.In, "page-type-noun", "title-formula") &&
		isAmong(vocab.Key(inner), vocab.Set.In, "title-formula", "page-type", "manual", "sort-of-entry", "sort-of-page", "title-joint")
}
