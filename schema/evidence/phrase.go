package evidence

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxPhraseBytes bounds a sentence that may be a set phrase.
const maxPhraseBytes = 120

// maxWordsBefore bounds the words before a name, unless a figure follows it.
const maxWordsBefore = 4

// A phrase is a short sentence, which may state one fact: "New in version 3.5.", "The default is 10."
type phrase struct {
	outline.Span
	words, keys []string // the key of a word such as "in" is empty
}

// readPhrases returns the short lines about the subject that have a figure, a link or code in them.
func (p *Page) readPhrases() []phrase {
	o := p.Outline()
	var phrases []phrase
	known := map[string]string{} // the keys of words, which recur
	for i := 0; i < len(o.Runs); i = o.LineEnd(i) {
		end := o.LineEnd(i)
		if o.Size(i, end) > 3*maxPhraseBytes || end == i+1 && !value.HasDigit(o.Runs[i].Text) || o.Preformatted(i) != nil || p.isInEntry(i) {
			continue
		}
		sentence := vocab.FirstSentence(o.Text(i, end))
		if sentence, _, _ = strings.Cut(sentence, ": "); len(sentence) <= maxPhraseBytes && strings.Contains(sentence, " ") {
			words := strings.Fields(sentence)
			keys := make([]string, len(words))
			for n, word := range words {
				if _, ok := known[word]; !ok {
					known[word] = vocab.Key(word)
				}
				keys[n] = known[word]
			}
			phrases = append(phrases, phrase{outline.Span{From: i, To: end}, words, keys})
		}
	}
	return phrases
}

// fromPhrases offers the value that follows the field's name in a set phrase.
func fromPhrases(s *search) {
	if s.term.Concept.ID != "" && !s.wantsVersion() && !s.term.Assumed || s.term.Kind == vocab.Title || s.wantsLink() || s.field.Type == shape.Boolean {
		return
	}
	first := len(s.options)
	for _, p := range s.phrases() {
		for start := range p.words {
			if fit, rest := s.nameAt(p, start); fit >= vocab.Hinted && s.zonesOf(s.Outline().Runs[p.From].Box)&(chrome|related|card) == 0 {
				if text, run := s.valueAfter(p, rest); text != "" && (start < maxWordsBefore || value.HasDigit(text)) {
					features := weigh.Of("source.phrase").If(start > 1, "phrase.inside")
					s.offerFrom(p.From, candidate{texts: []string{text}, features: features, fit: fit, kind: "text", node: s.Outline().Runs[run].Box.Node, spelled: true})
					break
				}
			}
		}
	}
	if s.field.Type == shape.Array && len(s.options) > first+1 {
		s.options = s.options[:first] // each has only a part of the list
	}
	s.doubtRepeated(s.options[first:])
}

// nameAt returns the fit of the longest name of the field that begins at a word, and the index of the word after it.
func (s *search) nameAt(p phrase, start int) (fit vocab.Fit, end int) {
	key := make([]byte, 0, maxLabelBytes)
	for i := start; i < min(len(p.keys), start+maxNameWords) && p.keys[start] != ""; i++ {
		if p.keys[i] == "" {
			continue
		}
		if len(key) > 0 && s.wantsVersion() && i+1 < len(p.keys) && p.keys[i+1] == "version" && p.words[i] != strings.ToLower(p.words[i]) {
			continue // the product's name
		}
		key = append(append(key, ' '), p.keys[i]...)
		if named := s.term.Is(string(key[1:])); named >= vocab.Hinted || string(key[1:]) == s.term.Key {
			fit, end = max(named, vocab.Hinted), i+1
		}
		if strings.HasSuffix(p.words[i], ",") {
			return vocab.NoFit, 0
		}
	}
	return fit, end
}

// valueAfter returns the version, figure, link or code that follows a name and the words that lead up to a value,
// and the run that holds it.
func (s *search) valueAfter(p phrase, at int) (string, int) {
	for at < len(p.words) && (p.keys[at] == "" && !strings.ContainsAny(p.words[at], "<\"'") || vocab.Words("leads-to-value")[p.keys[at]]) {
		at++
	}
	rest, o := strings.TrimRight(strings.Join(p.words[at:], " "), ".,;:)"), s.Outline()
	if rest == "" || s.wantsVersion() && value.Version(rest) == "" && len(p.words) > at+1 && !value.HasDigit(p.words[at]) {
		return "", 0
	}
	for i := p.From + 1; i < p.To; i++ {
		if b := o.Runs[i].Box.Within(2, atom.A, atom.Code, atom.Tt, atom.Samp); b != nil && b.From == i && strings.HasPrefix(rest, strings.TrimRight(o.Runs[i].Text, ".)")) {
			if s.field.Type == shape.Array {
				return rest, i
			}
			return o.Text(b.From, b.To), i
		}
	}
	words := strings.Fields(rest)
	figure := slices.IndexFunc(words, value.HasDigit)
	if figure < 0 || figure > 2 || figure > 0 && !unicode.IsUpper([]rune(words[0])[0]) {
		return "", 0
	}
	isName := !slices.ContainsFunc(words[figure+1:], func(word string) bool { return !unicode.IsUpper([]rune(word)[0]) })
	if len(words) > figure+2 && !isName || s.term.Concept.ID != "" && s.term.Kind == vocab.Text {
		rest = strings.TrimRight(strings.Join(words[:figure+1], " "), ".,;:)")
	}
	run := slices.IndexFunc(o.Runs[p.From:p.To], func(r outline.Run) bool { return strings.Contains(r.Text, strings.TrimRight(words[figure], ".,;:)")) })
	return rest, p.From + max(run, 0)
}

func (s *search) wantsVersion() bool {
	return s.term.Concept.ID == "version" || s.term.Concept.ID == "since"
}
