package learn

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Cut takes a value out of a longer text.
type Cut struct {
	After string `json:"after,omitempty"` // the value follows the first occurrence of this
	Last  bool   `json:"last,omitempty"`  // or the last one
	Until string `json:"until,omitempty"` // the value ends at the next occurrence of this
	// Sentence ends the value with its first sentence.
	Sentence bool `json:"sentence,omitempty"`
}

func (c Cut) apply(text string) (string, bool) {
	if c.Last {
		text = text[max(0, strings.LastIndex(text, c.After)):]
	}
	_, text, ok := strings.Cut(text, c.After)
	if ok && c.Until != "" {
		rest := strings.TrimLeft(text, " ")
		if text, _, ok = strings.Cut(rest, c.Until); !ok {
			text, ok = strings.CutSuffix(rest, strings.TrimRight(c.Until, " "))
		}
		// If Until is only punctuation or spaces, it may be missing: the value then runs to the end of the text.
		ok = ok || !strings.ContainsFunc(c.Until, isWordy)
	}
	if c.Sentence {
		text = firstSentence(text)
	}
	text = strings.TrimSpace(text)
	return text, ok && text != ""
}

// sentenceEnd passes over initials and abbreviations such as "e.g.", and over a stop before a small letter.
var sentenceEnd = regexp.MustCompile(`([^\s.]{2}[.!?]|\.\d[.!?])\s+\P{Ll}|(。)`)

func firstSentence(text string) string {
	if at := sentenceEnd.FindStringSubmatchIndex(text); at != nil {
		return text[:max(at[3], at[5])]
	}
	return text
}

func (c Cut) features() weigh.Features {
	features := weigh.Features{}.If(c.Last, "rule.cut-last").If(c.Sentence, "rule.cut-sentence")
	for _, mark := range []string{c.After, c.Until} {
		switch {
		case mark == "":
		case strings.ContainsFunc(mark, isWordy):
			features = features.With("rule.cut-at-word")
		case strings.Trim(mark, " ") != "":
			features = features.With("rule.cut-at-punctuation")
		default:
			features = features.With("rule.cut-at-space")
		}
	}
	return features
}

// cutsFor proposes ways to cut text down to text[from:to].
func cutsFor(text string, from, to int) []Cut {
	var cuts []Cut
	for _, after := range marksBefore(text[:from]) {
		last := after != "" && strings.Index(text, after)+len(after) < from
		for _, until := range endMarks(text[to:]) {
			cuts = append(cuts, Cut{After: after, Last: last, Until: until})
		}
		if to < len(text) {
			cuts = append(cuts, Cut{After: after, Last: last, Sentence: true})
		}
	}
	return cuts
}

// endMarks is marksAfter, except that a final stop must not match one within a value such as "3.5", and that a name,
// as in " by Ann", is no part of a mark even if the examples share it.
func endMarks(text string) []string {
	if text == "." {
		return []string{". "}
	}
	return slices.DeleteFunc(marksAfter(text), func(mark string) bool {
		words := strings.Fields(mark)
		return len(words) > 1 && strings.IndexFunc(words[0], unicode.IsLower) == 0 && strings.IndexFunc(words[1], unicode.IsUpper) == 0
	})
}

// marksBefore returns the suffixes of text that may mark the start of a value: two words, one, and none.
func marksBefore(text string) []string {
	reversed := marksAfter(reverse(text[max(0, len(text)-maxLabelBytes):]))
	for i, mark := range reversed {
		reversed[i] = reverse(mark)
	}
	return reversed
}

// marksAfter returns the prefixes of text that may mark the end of a value. They hold no digits, since
// those vary between pages.
func marksAfter(text string) []string {
	if text == "" {
		return []string{""}
	}
	var marks []string
	inWord := false
	for i, r := range text {
		if r == '\n' {
			return append(marks, text[:i+1])
		}
		if letter := unicode.IsLetter(r); i > 0 && (letter != inWord && (inWord || marks == nil) || unicode.IsDigit(r) && marks == nil) {
			marks = append(marks, text[:i])
		}
		inWord = unicode.IsLetter(r)
		if unicode.IsDigit(r) || r == utf8.RuneError || len(marks) == 3 || i > maxLabelBytes {
			slices.Reverse(marks)
			return marks
		}
	}
	marks = append(marks, text)
	slices.Reverse(marks)
	return marks
}

func reverse(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// squash keeps the letters and digits of text, in lower case.
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordy(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// spanOf finds want in text as whole words: exactly, or else ignoring case and punctuation.
func spanOf(text, want string) (from, to int, ok bool) {
	if from, ok := indexWords(text, want); ok {
		return from, from + len(want), true
	}
	squashed, key := squash(text), squash(want)
	at := strings.Index(squashed, key)
	if key == "" || at < 0 {
		return 0, 0, false
	}
	first, count := utf8.RuneCountInString(squashed[:at]), utf8.RuneCountInString(key)
	seen := 0
	for i, r := range text {
		if !isWordy(r) {
			continue
		}
		if seen == first {
			from = i
		}
		if seen++; seen == first+count {
			to = i + utf8.RuneLen(r)
			break
		}
	}
	return from, to, isWordBoundary(text, from) && isWordBoundary(text, to)
}

func indexWords(text, want string) (int, bool) {
	for at := 0; want != ""; at++ {
		i := strings.Index(text[at:], want)
		if i < 0 {
			break
		}
		if at += i; isWordBoundary(text, at) && isWordBoundary(text, at+len(want)) {
			return at, true
		}
	}
	return 0, false
}

// isWordBoundary reports whether a word or a number may begin or end at offset i.
func isWordBoundary(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	isCased := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) } // other scripts may have no spaces
	return (!isCased(before) || !isCased(after)) && (!unicode.IsDigit(before) || !unicode.IsDigit(after))
}
