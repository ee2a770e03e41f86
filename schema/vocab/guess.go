package vocab

import (
	"cmp"
	"slices"
	"strings"
)

// guessFromName finds a concept within a name, if the name's other words are harmless or are associated with that
// concept, as in "retailer sku" and "ingredients needed".
func guessFromName(key string) *Concept {
	var best *Concept
	bestRank := -1
	for s := range spans(key) {
		c := load().byName[s.text]
		if c == nil || !c.explains(s.before) || !c.explains(s.after) {
			continue
		}
		rank := 2 * strings.Count(s.text, " ")
		if !isHarmless(s.text) {
			rank += 2*maxPhraseWords + 1
		}
		if rank >= bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

func isHarmless(word string) bool { return Words("neutral")[word] || Words("harmless")[word] }

// explains reports whether all of the words fit the concept, so that none could change its meaning.
func (c *Concept) explains(words string) bool {
	for word := range strings.FieldsSeq(words) {
		if c.Avoid[word] || !isHarmless(word) && (c.Kind == Title || !c.uses(word)) {
			return false
		}
	}
	return true
}

// uses reports whether word is a cue for the concept, or part of one of its names.
func (c *Concept) uses(word string) bool {
	if other := load().byName[word]; other != nil && other != c && !Words("vague")[word] && !slices.Contains(c.near, word) {
		return slices.Contains(c.cues, word)
	}
	return slices.ContainsFunc(slices.Concat(c.names, c.asks, c.cues), func(name string) bool {
		return slices.Contains(strings.Fields(name), word)
	})
}

// A phrase is a description's first clause: its head noun, and the words that narrow that.
type phrase struct {
	head, rest string // as keys
	link       string // the word between them, such as "of" or "that"
}

func phraseOf(hint string) phrase {
	clause := strings.ReplaceAll(strings.ToLower(hint), "(s)", "")
	if end := strings.IndexAny(clause, ",;:.("); end > 0 {
		clause = clause[:end]
	}
	words := strings.Fields(clause)
	for len(words) > 1 && strings.Contains(" the a an extract get find return provide ", " "+words[0]+" ") {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word string) bool { return strings.Contains(links, " "+word+" ") })
	switch {
	case len(words) > 1 && words[0] == "how":
		return phrase{head: "how " + words[1], rest: Key(strings.Join(words[2:], " "))}
	case end < 0:
		return phrase{head: Key(strings.Join(words, " "))}
	case end == 0:
		end = 1
	}
	p := phrase{head: Key(strings.Join(words[:end], " ")), rest: Key(strings.Join(words[end:], " "))}
	if end < len(words) {
		p.link = words[end]
	}
	return p
}

// HeadOf returns the key of the noun that opens a clause: "file" for "files are read at the start".
func HeadOf(clause string) string {
	for _, verb := range []string{" is ", " are ", " can ", " may ", " will ", " have "} {
		clause, _, _ = strings.Cut(clause, verb)
	}
	return phraseOf(clause).head
}

// links are the words that end a head noun. Keys drop some of them, so they cannot be a Set.
const links = " of for that which who whom when where what whether the this a an it in on at by from to with as after used shown listed given needed required "

// answer finds the concept of a description that names a kind of value and then qualifies it, such as "Who directed it"
// or "The day the story came out".
func (p phrase) answer() *Concept {
	var kinds []Kind
	if first, rest, _ := strings.Cut(p.head, " "); first == "person" || first == "date" { // "the person credited as ..."
		p.head, p.rest = first, strings.TrimSpace(rest+" "+p.rest)
	}
	for _, kind := range []Kind{Date, Person, Organization, Money, Quantity, Duration, Place, Address, Availability, Title, Phone, Link} {
		if asking := Words("asks-" + string(kind)); asking[p.head] || asking[core(p.head)] {
			kinds = append(kinds, kind)
		}
	}
	var found *Concept
	words := 0
	for s := range spans(p.rest) {
		c := cmp.Or(load().byCue(s.text, kinds), load().byName[s.text+" by"], load().byName[s.text])
		telling := !isHarmless(s.text) || c != nil && slices.Contains(c.cues, s.text)
		if n := strings.Count(s.text, " ") + 1; c != nil && n > words && telling && slices.Contains(kinds, c.Kind) && !c.Avoid.In(strings.TrimSpace(s.before)) &&
			(p.link != "of" || c.Kind != Title && c.explains(s.before) && c.explains(phraseOf(s.after).head)) {
			found, words = c, n
		}
	}
	return found
}

// headConcept finds the concept of "The price after any discount", but none for "Price of the warranty".
func (p phrase) headConcept() *Concept {
	c := cmp.Or(conceptOf(p.head), guessFromName(p.head))
	switch {
	case c == nil:
		return nil
	case strings.HasPrefix(p.head, "how "), p.link == "of" || p.link == "for" || Words("vague")[core(p.head)] || isHarmless(p.head):
		if noun := phraseOf(p.rest).head; !c.explains(noun) {
			return nil
		}
	}
	return c
}
