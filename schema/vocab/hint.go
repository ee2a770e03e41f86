package vocab

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An Extent is how much of a passage a field asks for.
type Extent int

// The extents. A Line is a short statement of purpose, or else the first sentence.
const (
	Whole Extent = iota
	Paragraph
	Line
	Sentence
)

// extentOf reads "the first paragraph" and "one-line summary".
func extentOf(words string) Extent {
	switch {
	case Words("first-sentence").In(words):
		return Sentence
	case Words("first-paragraph").In(words):
		return Paragraph
	case Words("one-line").In(words) && !strings.Contains(words, " per "):
		return Line
	}
	return Whole
}

// Of returns as much of some paragraphs as is asked for. Lines before the first sentence, such as a notice, are passed over.
func (e Extent) Of(paragraphs []string) []string {
	if e == Whole || len(paragraphs) == 0 {
		return paragraphs
	}
	first := paragraphs[max(0, slices.IndexFunc(paragraphs[:min(len(paragraphs), 3)], func(text string) bool {
		return strings.HasSuffix(text, ".") || strings.Contains(text, ". ")
	}))]
	if e != Paragraph {
		first = FirstSentence(first)
	}
	return []string{first}
}

// FirstSentence returns text up to the first full stop that ends no abbreviation.
func FirstSentence(text string) string {
	for i := 1; i+2 < len(text); i++ {
		if text[i] != '.' || text[i+1] != ' ' {
			continue
		}
		if word := text[strings.LastIndexByte(text[:i], ' ')+1 : i]; len(word) > 1 && !Words("abbreviation")[Key(word)] {
			return text[:i+1]
		}
	}
	return text
}

var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:^|[ (])[\"'“‘`]([^\"'“”‘’`]{2,48})[\"'”’`]")
})

// labelsIn returns the keys of the page's own words that a description quotes or points to, as in
// `The version after "New in"` and "Links in the See Also section".
func labelsIn(hint string) []string {
	for _, mark := range []string{"such as", "e.g", "for example", " like ", " not ", "without", "excluding"} {
		hint, _, _ = strings.Cut(hint, mark)
	}
	var labels []string
	for _, m := range quotation().FindAllStringSubmatch(hint, -1) {
		labels = append(labels, Key(strings.TrimRight(m[1], " XYN.…")))
	}
	words := strings.Fields(strings.ToLower(hint))
	for i, word := range words {
		if !Words("page-part")[Key(word)] && word != "under" {
			continue
		}
		name := words[:i]
		if word == "under" {
			name = words[i+1:]
			if end := slices.IndexFunc(name, func(w string) bool { return strings.ContainsAny(w, ",;.") }); end >= 0 {
				name = name[:end+1]
			}
		}
		for start := len(name); start > 0; start-- {
			if strings.Contains(" the in of from under its ", " "+name[start-1]+" ") {
				name = name[start:]
				break
			}
		}
		if key := Key(strings.Join(name, " ")); len(name) <= maxPhraseWords && !Words("neutral").Covers(key) {
			labels = append(labels, key)
		}
	}
	return labels
}

// doneBy returns the labels that name a person by the deed: "reported by" for a reporter, "assigned to" for an assignee.
func doneBy(key string) string {
	for _, ending := range [][2]string{{"ee", "ed to"}, {"er", "ed by"}, {"or", "ed by"}} {
		if stem, ok := strings.CutSuffix(key, ending[0]); ok && len(stem) > 2 {
			return stem + ending[1]
		}
	}
	return ""
}

// alternatives returns the values of a description that only lists them, as "Open or closed" does. Words that name
// things, as in "Make or model", are other names for the field.
func (t *Term) alternatives() Set {
	if !strings.Contains(t.hint, " or ") {
		return nil
	}
	listed := setOf(strings.Split(strings.ReplaceAll(t.hint, " or ", ","), ","))
	delete(listed, "")
	for key := range listed {
		if strings.Count(key, " ") > 1 || conceptOf(key) != nil || Words("neutral").In(key) || (Set{t.Key: true}).In(key) {
			return nil
		}
	}
	return listed
}
