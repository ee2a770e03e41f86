package vocab

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Kind says what sort of value a name stands for, and so how text is read.
type Kind string

// The kinds that concepts.txt uses.
const (
	Text         Kind = "text"
	Title        Kind = "title"
	Prose        Kind = "prose"
	Body         Kind = "body"
	Person       Kind = "person"
	Organization Kind = "organization"
	Money        Kind = "money"
	Currency     Kind = "currency"
	Availability Kind = "availability"
	Code         Kind = "code"
	ISBN         Kind = "isbn"
	Date         Kind = "date"
	Duration     Kind = "duration"
	Quantity     Kind = "quantity"
	Phone        Kind = "phone"
	Email        Kind = "email"
	Address      Kind = "address"
	Place        Kind = "place"
	Link         Kind = "link"
	Image        Kind = "image"
	List         Kind = "list"
)

// A Concept is one thing that pages state, with the ways in which they name it.
type Concept struct {
	ID            string
	Kind          Kind
	Props         [][]string // schema.org property paths from the main entity, best first
	Meta          []string   // meta tag names in lower case, best first
	Avoid         Set        // words that turn a label into something else
	Values        Set        // well-known values, which need no label
	Closed        bool       // Values lists nearly every possible value
	Bound         Bound
	names         []string // keys that mean the concept, as a field's name and as a label
	asks          []string // keys that mean it only as a field's name
	near          []string // labels that may mean it
	loose, beside []string // loose names mean it only if the schema also asks for a concept in beside
	cues          []string // words that point to it in a longer name or a description
}

var (
	//go:embed concepts.txt
	conceptsFile string
	//go:embed words.txt
	wordsFile string
)

type tables struct {
	all    []*Concept
	byID   map[string]*Concept
	byName map[string]*Concept
	sets   map[string]Set
}

var load = sync.OnceValue(func() *tables {
	t := &tables{byID: map[string]*Concept{}, byName: map[string]*Concept{}, sets: map[string]Set{}}
	for head, lists := range Entries(conceptsFile) {
		id, kind, _ := strings.Cut(head, " ")
		c := &Concept{
			ID: id, Kind: Kind(kind), Meta: lists["meta"], Avoid: setOf(lists["avoid"]),
			Values: setOf(slices.Concat(lists["values"], lists["closed"])), Closed: lists["closed"] != nil,
			names: keys(lists["names"]), asks: keys(lists["asks"]), near: keys(lists["near"]), cues: keys(lists["cues"]),
			loose: keys(lists["loose"]), beside: lists["beside"], Bound: Bound(strings.Join(lists["bound"], "")),
		}
		for _, path := range lists["props"] {
			c.Props = append(c.Props, strings.Split(path, "."))
		}
		t.all, t.byID[id] = append(t.all, c), c
		for _, name := range slices.Concat(c.names, c.asks) {
			for _, spelling := range spellings(name) {
				if t.byName[spelling] == nil {
					t.byName[spelling] = c
				}
			}
		}
	}
	for name, lists := range Entries(wordsFile) {
		t.sets[name] = setOf(lists["words"])
	}
	return t
})

// byCue returns the first concept of one of the kinds that has the cue.
func (t *tables) byCue(cue string, kinds []Kind) *Concept {
	for _, c := range t.all {
		if slices.Contains(kinds, c.Kind) && slices.Contains(c.cues, cue) {
			return c
		}
	}
	return nil
}

// Words returns the set of that name in words.txt.
func Words(name string) Set { return load().sets[name] }

// Entries reads a table: a heading line, then indented "list: a, b, c" lines.
func Entries(file string) func(yield func(string, map[string][]string) bool) {
	return func(yield func(string, map[string][]string) bool) {
		for entry := range strings.SplitSeq(strings.TrimSpace(file), "\n\n") {
			if strings.HasPrefix(entry, "#") {
				continue
			}
			head, body, _ := strings.Cut(entry, "\n")
			lists := map[string][]string{}
			for line := range strings.Lines(body) {
				name, items, _ := strings.Cut(strings.TrimSpace(line), ": ")
				lists[name] = append(lists[name], strings.Split(items, ", ")...)
			}
			if !yield(head, lists) {
				return
			}
		}
	}
}

func keys(phrases []string) []string {
	out := make([]string, len(phrases))
	for i, phrase := range phrases {
		out[i] = Key(phrase)
	}
	return out
}

func setOf(phrases []string) Set {
	set := make(Set, len(phrases))
	for _, phrase := range phrases {
		set[Key(phrase)] = true
	}
	return set
}

// spellings gives "post date" also as "postdate" and "date post".
func spellings(key string) []string {
	first, rest, several := strings.Cut(key, " ")
	if !several {
		return []string{key}
	}
	out := []string{key, strings.ReplaceAll(key, " ", "")}
	if !strings.Contains(rest, " ") {
		out = append(out, rest+" "+first)
	}
	return out
}
