package vocab

import (
	"slices"
	"strings"
)

// How well a label fits a term. Match gives these, or a share of them.
const (
	Exact   = 1.0  // the field's own name
	Synonym = 0.95 // another name for its concept
	Hinted  = 0.85 // a phrase from its title or description
	Near    = 0.7  // a label that often, but not always, means the concept

	qualified = 0.92 // share left when the label adds harmless words
	partial   = 0.62 // share left when it adds unknown ones
)

// maxHintBytes bounds how much of a description is read for hints.
const maxHintBytes = 400

// A Term is the meaning of one field. It is read-only and safe for concurrent use.
type Term struct {
	Key      string   // the field's name
	Hint     string   // the key of its title and description
	Concept  *Concept // never nil; its ID is empty when the tables do not know the field
	Kind     Kind
	Verbatim bool // the user asked for the page's own wording
	phrases  map[string]float64
}

// NewTerm works out a field's meaning from its name and from hints, which are
// its title and description.
func NewTerm(name string, hints ...string) *Term {
	hint := strings.Join(hints, ". ")
	hint = hint[:min(len(hint), maxHintBytes)]
	t := &Term{Key: Key(name), Hint: Key(hint), phrases: map[string]float64{}}
	t.Verbatim = Words("verbatim").In(t.Hint)
	t.add(t.Key, Exact)
	t.add(core(t.Key), Synonym)

	concept := conceptOf(t.Key)
	open := concept == nil || Words("vague")[t.Key]
	for _, clause := range clauses(hint) {
		described := conceptOf(clause)
		// "List price" narrows a field named price.
		narrows := described != nil && concept != nil && described.Kind == concept.Kind && strings.Contains(clause, t.Key)
		if (open || narrows) && described != nil && !described.Avoid.In(t.Key) {
			if concept != nil && concept != described {
				t.add(t.Key, -Near)
			}
			concept, open = described, false
		}
		if !Words("neutral").Covers(clause) && (described == nil || described == concept) {
			t.add(clause, Hinted)
		}
	}
	t.adopt(concept)
	return t
}

// As returns the term with another concept of concepts.txt, or with none for "".
func (t *Term) As(conceptID string) *Term {
	other := *t
	other.phrases = map[string]float64{}
	other.add(t.Key, Exact)
	other.adopt(load().byID[conceptID])
	return &other
}

func (t *Term) adopt(c *Concept) {
	if c == nil {
		t.Concept, t.Kind = &Concept{}, kindOf(t.Key)
		return
	}
	t.Concept, t.Kind = c, c.Kind
	for _, name := range c.names {
		t.add(name, Synonym)
	}
	for _, name := range c.near {
		t.add(name, Near)
	}
}

// add records a phrase at its best weight. A negative weight lowers it instead.
func (t *Term) add(key string, weight float64) {
	if key == "" {
		return
	}
	for _, spelling := range spellings(key) {
		if weight < 0 {
			t.phrases[spelling] = -weight
		} else {
			t.phrases[spelling] = max(t.phrases[spelling], weight)
		}
	}
}

// Is says how well a key names the term as a whole, from 0 to 1. It is one map lookup.
func (t *Term) Is(key string) float64 { return t.phrases[key] }

// Match says how well a key names the term, from 0 to 1. "Our price" fits a
// price well, "Member price" poorly (below Near) and "Shipping price" not at all.
func (t *Term) Match(key string) float64 {
	if weight, ok := t.phrases[key]; ok {
		return weight
	}
	best := 0.0
	for s := range spans(key) {
		weight := t.phrases[s.text]
		if weight == 0 {
			continue
		}
		neutral := Words("neutral")
		switch {
		case t.Concept.Avoid.In(s.before) || t.Concept.Avoid.In(strings.TrimSpace(s.after)):
			return 0
		case neutral.Covers(s.before) && neutral.Covers(s.after):
			best = max(best, weight*qualified)
		case strings.Count(key, " ") <= strings.Count(s.text, " ")+2:
			best = max(best, weight*partial)
		}
	}
	if best > 0 {
		if other := conceptOf(key); other != nil && other != t.Concept && t.Concept.ID != "" {
			return 0
		}
	}
	return best
}

// MatchClass is Match for a class name or id, where any words may come first,
// as in "pdp-sku", and words about layout may follow, as in "sku-wrapper".
func (t *Term) MatchClass(key string) float64 {
	best := 0.0
	for s := range spans(key) {
		weight := t.phrases[s.text]
		if weight == 0 || len(s.text) < 3 || Words("not-class")[s.text] {
			continue
		}
		if t.Concept.Avoid.In(s.before) {
			return 0
		}
		if s.before != "" || s.after != "" {
			weight *= qualified
		}
		if Words("layout").Covers(s.after) {
			best = max(best, weight)
		}
	}
	return best
}

// Known reports whether key is the name of any concept, and so likely a label.
func Known(key string) bool { return load().byName[key] != nil }

// KindNamed returns the kind of the concept that key names, or "".
func KindNamed(key string) Kind {
	if c := load().byName[key]; c != nil {
		return c.Kind
	}
	return ""
}

// conceptOf finds the concept that key names once harmless words are set aside.
// The longest phrase wins, and a telling word beats a harmless one.
func conceptOf(key string) *Concept {
	tables, neutral := load(), Words("neutral")
	if c := tables.byName[key]; c != nil {
		return c
	}
	var best *Concept
	longest := -1
	for s := range spans(key) {
		c := tables.byName[s.text]
		if c == nil || !neutral.Covers(s.before) || !neutral.Covers(s.after) {
			continue
		}
		if words := strings.Count(s.text, " "); words >= longest {
			best, longest = c, words
		}
	}
	if short := core(key); best == nil && short != key {
		return tables.byName[short]
	}
	return best
}

// core is key without its harmless words.
func core(key string) string {
	neutral := Words("neutral")
	return strings.Join(slices.DeleteFunc(strings.Fields(key), func(w string) bool { return neutral[w] }), " ")
}

// kindOf reads the kind from the last word: a "shipping cost" is not the price, but it is money.
func kindOf(key string) Kind {
	words := strings.Fields(key)
	if len(words) == 0 {
		return Text
	}
	if words[0] == "date" {
		return Date
	}
	if c := load().byName[words[len(words)-1]]; c != nil {
		switch c.Kind {
		case Money, Date, Duration, Phone, Email, Link, Image:
			return c.Kind
		}
	}
	return Text
}

// clauses gives the keys of a description's first sentence and of its phrases, leaving out examples.
func clauses(hint string) []string {
	hint = strings.ToLower(hint)
	for _, mark := range []string{"such as", "e.g", "for example", " like ", " not ", "without", "excluding"} {
		hint, _, _ = strings.Cut(hint, mark)
	}
	for _, mark := range []string{" or ", " as ", " if ", " that ", " with "} {
		hint = strings.ReplaceAll(hint, mark, ",")
	}
	sentence, _, _ := strings.Cut(hint, ".")
	return keys(append([]string{sentence}, strings.FieldsFunc(hint, func(r rune) bool { return strings.ContainsRune(",;:.()/", r) })...))
}
