package value

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxKnownBytes is the length of the longest well-known value.
const maxKnownBytes = 24

// Recogniser returns a function that recognises an unlabelled value of f, read as t, or nil if there is none. Such
// values include "Lyon, France", "4.5 out of 5", "45 min", a member of f's enum, and a well-known value.
func Recogniser(f *shape.Field, t *vocab.Term) func(string) bool {
	switch known := knownValues(f, t); {
	case len(known) > 0:
		return func(text string) bool { return isAmong(text, known, t.Concept.Closed) }
	case t.Kind == vocab.Place:
		return IsPlace
	case t.Concept.ID == "rating":
		return ratingPattern().MatchString
	case t.Concept.ID == "total-time" || t.Concept.ID == "duration":
		return isDuration
	}
	return nil
}

// isDuration reports whether text has nothing but figures and units of time, unlike "5 min read".
func isDuration(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return UnitOf(word) == 0 })
}

func knownValues(f *shape.Field, t *vocab.Term) vocab.Set {
	if len(f.Enum) == 0 && len(t.Concept.Values) == 0 {
		return t.Examples
	}
	if len(f.Enum) == 0 || t.Kind == vocab.Availability {
		known := maps.Clone(t.Concept.Values)
		if len(known) > 0 {
			maps.Copy(known, t.Examples)
		}
		return known
	}
	known := vocab.Set{}
	for _, member := range f.Enum {
		if text, ok := member.(string); ok && len(text) > 2 {
			known[vocab.Key(text)] = true
		}
	}
	return known
}

// isAmong reports whether text is one known value, or a list of them. Unless closed is set, up to half of a
// list may be unknown values.
func isAmong(text string, known vocab.Set, closed bool) bool {
	items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '/' })
	count := 0
	for _, item := range items {
		if isKnown(vocab.Key(item), known) {
			count++
		} else if closed || len(item) > maxKnownBytes {
			return false
		}
	}
	return count > 0 && 2*count >= len(items) && isKnown(vocab.Key(items[0]), known)
}

// isKnown reports whether key is a known value. It also accepts combinations, such as "Crime Drama"
// and "Italian Restaurant".
func isKnown(key string, known vocab.Set) bool {
	return known[key] || known.In(key) && !slices.ContainsFunc(strings.Fields(key), func(word string) bool {
		return !known[word] && !vocab.Words("establishment")[word]
	})
}

var ratingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Rated )?\d(?:[.,]\d+)? ?(?:/|out of|von|sur) ?(?:5|10)(?:$| )`)
})

var placePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\p{Lu}[\pL.'-]+(?: \pL[\pL.'-]+){0,3}, ?){1,3}(\p{Lu}[\pL. ]+?)(?: \d{5})?(?: \(\pL+\))?$`)
})

var codedPlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[A-Z]{2,3} ?- ?[A-Z]{2} ?- ?\p{Lu}[\pL .]+|(?:Remote|Hybrid)(?:, | \()\p{Lu}[\pL .,]{1,24}\)?)$`)
})

// IsPlace recognises a town with its state or country, a large city, and "Remote".
func IsPlace(text string) bool {
	m := placePattern().FindStringSubmatch(text)
	return m != nil && vocab.Words("region")[vocab.Key(m[1])] || m != nil && m[1] == "IN" ||
		len(text) < maxKnownBytes && vocab.Words("city")[vocab.Key(text)] || codedPlace().MatchString(text)
}

// RatingInClass reads a rating that only a class attribute states, such as "stars-4" or "rating four", or returns "".
func RatingInClass(classes string) string {
	stars := ""
	for word := range strings.FieldsSeq(vocab.Key(classes)) {
		if i := slices.Index([]string{"zero", "one", "two", "three", "four", "five"}, word); i >= 0 {
			word = strconv.Itoa(i)
		}
		if HasDigit(word) {
			stars += word
		}
	}
	if len(stars) != 1 || stars > "5" {
		return ""
	}
	return stars
}
