package vocab

import (
	"cmp"
	"slices"
	"strings"
)

// A Bound is the end of a range that a field means.
type Bound string

// The bounds. words.txt has the words for each under its name.
const (
	Unbound Bound = ""
	Low     Bound = "low"
	High    Bound = "high"
)

// findBound reads a bound at either end of the name, or before its unit: "max_age", "price_from", "weight_max_kg".
func (t *Term) findBound() {
	words := strings.Fields(t.Key)
	for i, word := range words {
		bound := boundNamed(word)
		if bound == Unbound || i > 0 && core(strings.Join(words[i+1:], " ")) != "" && strings.Join(words[i+1:], " ") != "date" {
			continue
		}
		t.Bound = cmp.Or(t.Bound, bound)
		rest := slices.DeleteFunc(words, func(word string) bool { return word == "range" || boundNamed(word) != Unbound })
		if len(rest) > 0 {
			t.Range = NewTerm(strings.Join(rest, " "))
			t.Range.add(t.Range.Key+" range", Exact)
			t.Range.Bound, t.Range.NeedsRange = t.Bound, true
		}
		return
	}
}

func boundNamed(word string) Bound {
	for _, bound := range []Bound{Low, High} {
		if Words(string(bound))[word] {
			return bound
		}
	}
	return Unbound
}
