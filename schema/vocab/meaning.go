package vocab

import (
	"cmp"
	"slices"
	"strings"
)

// Known reports whether key is the name of any concept, and so likely a label.
func Known(key string) bool { return load().byName[key] != nil }

// KindNamed returns the kind of the concept that key names, or "".
func KindNamed(key string) Kind {
	if c := load().byName[key]; c != nil {
		return c.Kind
	}
	return ""
}

// conceptOf finds the concept that key names, ignoring neutral words. The longest matching phrase wins,
// and the last one on a tie.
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
	if best != nil {
		return best
	}
	short := core(key)
	return cmp.Or(tables.byName[short], saidTwice(short))
}

// saidTwice finds the concept in "cuisine style" and "fuel economy mpg", whose two halves both name it.
func saidTwice(key string) *Concept {
	for i := range len(key) {
		if key[i] != ' ' {
			continue
		}
		for _, halves := range [][2]string{{key[:i], key[i+1:]}, {key[i+1:], key[:i]}} {
			c, other := load().byName[halves[0]], halves[1]
			if c != nil && c.Kind != Title && slices.Contains(slices.Concat(c.names, c.asks, c.near), other) && !c.Avoid.In(key) {
				return c
			}
		}
	}
	return nil
}

// listIn finds the list concept in a description such as "one line per ingredient".
func listIn(hint string) *Concept {
	if _, item, ok := strings.Cut(" "+hint, " per "); ok {
		if c := load().byName[item[:wordEnd(item, 0)]]; c != nil && c.Kind == List {
			return c
		}
	}
	return nil
}

// subjectOf drops a last word that only gives the kind of value, since labels omit it: "manual url",
// "shipping cost", "warranty years".
func subjectOf(t *Term) (string, bool) {
	space := strings.LastIndexByte(t.Key, ' ')
	if space < 0 || t.Kind == Text && !Words("counted")[t.Key[space+1:]] || strings.HasPrefix(t.Key, "date ") {
		return "", false
	}
	return t.Key[:space], true
}

func examplesIn(hint string) Set {
	for _, mark := range []string{"such as ", "e.g.", "for example"} {
		if _, list, ok := strings.Cut(strings.ToLower(hint), mark); ok {
			examples := setOf(strings.Split(strings.ReplaceAll(list, " or ", ","), ","))
			delete(examples, "")
			return examples
		}
	}
	return nil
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

// clauses gives the keys of a description's phrases, leaving out examples.
func clauses(hint string) []string {
	hint = strings.ToLower(hint)
	for _, mark := range []string{"such as", "e.g", "for example", " like ", " not ", "without", "excluding"} {
		hint, _, _ = strings.Cut(hint, mark)
	}
	// In "job or requisition number", the first word only qualifies the last.
	if first, rest, ok := strings.Cut(hint, " or "); ok && Words("subject")[Key(first)] {
		hint = rest
	}
	for _, mark := range []string{" or ", " as ", " if ", " that ", " with "} {
		hint = strings.ReplaceAll(hint, mark, ",")
	}
	phrases := strings.FieldsFunc(hint, func(r rune) bool { return strings.ContainsRune(",;:.()/", r) })
	phrases = slices.DeleteFunc(phrases, func(p string) bool { return strings.HasPrefix(p, "of ") }) // it narrows the name, and is none
	if sentence, _, _ := strings.Cut(hint, "."); strings.Contains(sentence, " and ") {               // "year, make and model" is one thing
		phrases = slices.Insert(phrases, 0, sentence)
	}
	return keys(phrases)
}

// IsHarmless reports whether every word of key could be left out of a field's name.
func IsHarmless(key string) bool {
	return !slices.ContainsFunc(strings.Fields(key), func(word string) bool { return !isHarmless(word) })
}

// byValues finds the concept whose well-known values a description lists, as in "Public or private".
func byValues(hint string) *Concept {
	for _, c := range load().all {
		if len(c.Values) == 0 {
			continue
		}
		listed := 0
		for s := range spans(hint) {
			if c.Values[s.text] {
				listed++
			}
		}
		if listed > 1 {
			return c
		}
	}
	return nil
}

// IsWellKnownValue reports whether key is one of any concept's well-known values, such as "full time".
func IsWellKnownValue(key string) bool {
	return slices.ContainsFunc(load().all, func(c *Concept) bool { return c.Values[key] })
}
