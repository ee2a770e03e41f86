package vocab

import (
	"cmp"
	"maps"
	"slices"
	"strings"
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
	Examples Set  // values that its description names
	Guessed  bool // the concept is a guess, and is dropped if another field names it outright
	Assumed  bool // the concept rests on a name that pages also use for other things
	Extent   Extent
	Bound    Bound
	// Range is the meaning of the name without its bound, as "age" is for "max_age". It may be nil.
	Range *Term
	// NeedsRange says that only an end of a range is a value.
	NeedsRange bool
	// BesideSale marks a plain price whose sibling asks for the sale price.
	BesideSale bool

	described bool // the description chose the concept
	hint      string
	phrases   map[string]Fit
	openings  [4]uint64 // a bit for the first two bytes of each phrase
}

// NewTerm works out a field's meaning from its name and from hints, which are
// its title and description.
func NewTerm(name string, hints ...string) *Term {
	hint := strings.Join(hints, ". ")
	hint = hint[:min(len(hint), maxHintBytes)]
	t := &Term{Key: Key(name), Hint: Key(hint), hint: hint, phrases: map[string]Fit{}}
	t.Examples = examplesIn(hint)
	t.Verbatim = Words("verbatim").In(t.Hint)
	t.add(t.Key, Exact)
	t.add(core(t.Key), Synonym)

	concept := t.settle()
	t.adopt(concept)
	t.findBound()
	t.Assumed = !t.described && t.assumes(concept)
	if t.Examples == nil && t.Kind == Text {
		t.Examples = t.alternatives()
	}
	t.Extent = extentOf(t.Key + " " + t.Hint)
	t.add(doneBy(t.Key), Synonym)
	for _, label := range labelsIn(hint) {
		t.add(label, Synonym)
	}
	if subject, ok := subjectOf(t); ok && concept == nil {
		t.add(subject, Synonym)
		t.add(core(subject), Hinted)
	}
	if first, rest, _ := strings.Cut(t.Key, " "); concept == nil && Words("sort-of-value")[first] {
		t.add(rest, Hinted)
	}
	if space := strings.LastIndexByte(t.Key, ' '); concept == nil && Words("sort-of-value")[t.Key[space+1:]] && space > 0 {
		t.add(t.Key[:space], Hinted)
	}
	return t
}

// assumes reports whether the term's concept, or else its kind, rests on a word that is not one of that concept's names.
func (t *Term) assumes(concept *Concept) bool {
	if concept != nil {
		return !slices.Contains(concept.names, t.Key) && !slices.Contains(concept.names, core(t.Key))
	}
	last := t.Key[strings.LastIndexByte(t.Key, ' ')+1:]
	return t.Kind != Text && load().byName[last] != nil && !slices.Contains(load().byName[last].names, last)
}

// settle chooses the concept, and records the labels that the description suggests. A specific name decides the
// concept. For a vague or unknown name, the description does.
func (t *Term) settle() *Concept {
	named := conceptOf(t.Key)
	if named == nil {
		named = guessFromName(t.Key)
		t.Guessed = named != nil
	}
	concept := named
	open := named == nil || Words("vague")[t.Key] || Words("vague")[core(t.Key)]
	lead := phraseOf(t.hint)
	if answer := lead.answer(); answer != nil && !answer.Avoid.In(t.Key) && (open || t.yields(named, answer)) {
		concept, open, t.Guessed = answer, false, named != answer
	}
	listed := byValues(t.Hint)
	for i, clause := range clauses(t.hint) {
		if listed != nil && listed.Values[clause] {
			continue
		}
		described, guessed := conceptOf(clause), false
		if described == nil && i == 0 && concept == named {
			described, guessed = t.guessFromHint(lead, named, open), true
		}
		telling := !Words("vague")[clause]
		if described != nil && !described.Avoid.In(t.Key) && (open && (i == 0 || telling) || narrows(described, clause, concept, t.Key) ||
			i == 0 && telling && concept == named && t.yields(named, described)) {
			if concept != nil && concept != described && !t.Guessed {
				t.lower(t.Key, Near)
			}
			concept, open, t.Guessed = described, false, guessed && described != named || t.Guessed && described == named
		}
		if !Words("neutral").Covers(clause) && (described == nil || described == concept) {
			t.add(clause, Hinted)
		}
	}
	if open && listed != nil {
		concept = listed
	}
	t.described = concept != named
	return concept
}

// guessFromHint finds the concept of a description that does not open with one of its names.
func (t *Term) guessFromHint(lead phrase, named *Concept, open bool) *Concept {
	c := cmp.Or(listIn(t.Hint), lead.headConcept())
	if c == nil || named == nil {
		return c
	}
	if !Words("vague")[core(lead.head)] && c.Kind != Title && (open || t.yields(named, c)) {
		return c
	}
	return nil
}

// yields reports whether a description of another kind of value overrides the name. It does if the name only suggests
// its concept, as "writeup" does, or if the name is also used for the described concept.
func (t *Term) yields(named, described *Concept) bool {
	kin := func(kinds ...Kind) bool {
		return slices.Contains(kinds, named.Kind) && slices.Contains(kinds, described.Kind)
	}
	if described.Kind == Title || kin(Person, Organization) || kin(Place, Address, Link) || kin(Money, Currency) || kin(Image, Link) {
		return false
	}
	return slices.Contains(slices.Concat(described.near, described.cues, described.loose), t.Key) ||
		described.Kind != named.Kind && !slices.Contains(named.names, t.Key) && !slices.Contains(named.names, core(t.Key))
}

// Beside returns the term's meaning given the concepts of the other fields, or nil if they do not change it. Beside
// ingredients, for example, "makes" is the number of servings and not a brand.
func (t *Term) Beside(has func(conceptID string) bool) *Term {
	for _, c := range load().all {
		loose := slices.Contains(c.loose, t.Concept.ID) || !t.described && slices.Contains(c.loose, t.Key)
		if loose && !has(c.ID) && slices.ContainsFunc(c.beside, has) {
			return t.Also(c.ID)
		}
	}
	return nil
}

// narrows reports whether a description's clause says which sense of a name is
// meant, as "List price" does for price, and "City and highway MPG" for mileage.
func narrows(described *Concept, clause string, named *Concept, key string) bool {
	if named == nil {
		return false
	}
	return described.Kind == named.Kind && (strings.Contains(clause, key) || strings.Contains(clause, named.ID)) ||
		slices.Contains(described.near, key) && !slices.Contains(named.near, clause) && !Words("vague")[clause]
}

// As returns the term with another concept of concepts.txt, or with none for "".
func (t *Term) As(conceptID string) *Term {
	other := *t
	other.phrases = map[string]Fit{}
	other.add(t.Key, Exact)
	other.adopt(load().byID[conceptID])
	other.Assumed = t.Assumed && conceptID != ""
	return &other
}

// Plain returns the term with no concept and no kind, for text that is taken as it stands.
func (t *Term) Plain() *Term {
	plain := *t
	plain.Concept, plain.Kind = &Concept{}, Text
	return &plain
}

// Cut returns the term with another extent.
func (t *Term) Cut(extent Extent) *Term {
	cut := *t
	cut.Extent = extent
	return &cut
}

// Also returns the term with another concept, and the labels of both.
func (t *Term) Also(conceptID string) *Term {
	other := *t
	other.phrases = maps.Clone(t.phrases)
	other.adopt(load().byID[conceptID])
	return &other
}

// Without returns the term as it reads once the words that name the schema's subject are set aside.
func (t *Term) Without(subject Set) *Term {
	drop := func(text string) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return subject[Key(word)] }), " ")
	}
	short := NewTerm(drop(t.Key), drop(t.hint))
	if short.Concept.ID == "" && short.Key == t.Key || short.Key == "" {
		return t
	}
	short.add(t.Key, Exact)
	short.Bound, short.Range = t.Bound, t.Range
	return short
}

func (t *Term) adopt(c *Concept) {
	if c == nil {
		t.Concept, t.Kind = &Concept{}, kindOf(t.Key)
		return
	}
	t.Concept, t.Kind, t.Bound = c, c.Kind, cmp.Or(c.Bound, t.Bound)
	for _, name := range c.names {
		t.add(name, Synonym)
	}
	for _, name := range c.near {
		t.add(name, Near)
	}
}

// add records a phrase at its best fit.
func (t *Term) add(key string, fit Fit) {
	for _, spelling := range spellings(key) {
		if key != "" {
			t.phrases[spelling] = max(t.phrases[spelling], fit)
			t.openings[opening(spelling)/64] |= 1 << (opening(spelling) % 64)
		}
	}
}

func (t *Term) lower(key string, fit Fit) {
	for _, spelling := range spellings(key) {
		t.phrases[spelling] = min(t.phrases[spelling], fit)
	}
}
