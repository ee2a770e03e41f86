package vocab

import (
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
	Examples Set  // values that its description names after "such as"
	phrases  map[string]float64
}

// NewTerm works out a field's meaning from its name and from hints, which are
// its title and description.
func NewTerm(name string, hints ...string) *Term {
	hint := strings.Join(hints, ". ")
	hint = hint[:min(len(hint), maxHintBytes)]
	t := &Term{Key: Key(name), Hint: Key(hint), phrases: map[string]float64{}}
	t.Examples = examplesIn(hint)
	t.Verbatim = Words("verbatim").In(t.Hint)
	t.add(t.Key, Exact)
	t.add(core(t.Key), Synonym)

	concept := conceptOf(t.Key)
	open := concept == nil || Words("vague")[t.Key] || Words("vague")[core(t.Key)]
	for _, clause := range clauses(hint) {
		described := conceptOf(clause)
		// "List price" narrows a field named price.
		narrows := described != nil && concept != nil && described.Kind == concept.Kind && (strings.Contains(clause, t.Key) || strings.Contains(clause, concept.ID))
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
	if concept == nil {
		concept = listIn(t.Hint)
	}
	t.adopt(concept)
	if subject, ok := subjectOf(t); ok && concept == nil {
		t.add(subject, Synonym)
		t.add(core(subject), Hinted)
	}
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
		case len(s.text) > 2 && neutral.Covers(s.after) && strings.Count(s.before, " ") <= 2:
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
		if t.Concept.Avoid.In(s.before) || Words("styling").In(s.before) {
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
