package main

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed phrases.txt
var phraseFile string

var phrases = sync.OnceValue(func() map[string][]string {
	lists, name := map[string][]string{}, ""
	for line := range strings.Lines(phraseFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			name = strings.Trim(line, "[]")
		default:
			lists[name] = append(lists[name], line)
		}
	}
	return lists
})

var slot = regexp.MustCompile(`\{[a-z ]+\}`)

// inventor makes up content. The same seed gives the same content.
type inventor struct{ random *rand.Rand }

func newInventor(seed string) inventor {
	return inventor{rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(seed))), 0))}
}

// between returns a number from low to high, both included.
func (v inventor) between(low, high int) int { return low + v.random.IntN(high-low+1) }

func (v inventor) oneOf(choices ...string) string { return choices[v.random.IntN(len(choices))] }

// maybe returns value two times in three, and otherwise nothing.
func (v inventor) maybe(value string) string { return v.oneOf(value, value, "") }

func (v inventor) phrase(list string) string { return v.several(list, 1, 1)[0] }

// several returns from low to high different lines of a list in phrases.txt, with their slots filled.
func (v inventor) several(list string, low, high int) []string {
	lines := phrases()[list]
	if len(lines) < high {
		check(fmt.Errorf("phrases.txt has %d lines under [%s], and %d are needed", len(lines), list, high))
	}
	var chosen []string
	for _, i := range v.random.Perm(len(lines))[:v.between(low, high)] {
		chosen = append(chosen, slot.ReplaceAllStringFunc(lines[i], func(name string) string {
			return v.phrase(strings.Trim(name, "{}"))
		}))
	}
	return chosen
}

func (v inventor) prose(list string, low, high int) string {
	return strings.Join(v.several(list, low, high), " ")
}

// moment returns a time in 2023 or 2024.
func (v inventor) moment() time.Time {
	return time.Date(2023, 1, v.between(2, 700), 0, 0, v.between(0, 86399), 0, time.UTC)
}

// after returns a time up to three days after t.
func (v inventor) after(t time.Time) time.Time {
	return t.Add(time.Duration(v.between(3600, 3*86400)) * time.Second)
}

type post struct {
	author, text string
	at           time.Time
}

// thread returns an opening post and from low to high replies, in order of time.
func (v inventor) thread(low, high int) (first post, replies []post) {
	first = post{v.phrase("person"), v.prose("report", 2, 4), v.moment()}
	at := first.at
	for range v.between(low, high) {
		at = v.after(at)
		replies = append(replies, post{v.phrase("person"), v.prose("reply", 1, 3), at})
	}
	return first, replies
}

// slug returns the words of a name in lower case, without accents and joined by hyphens.
func slug(name string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name))
	return strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

func login(person string) string {
	first, last, _ := strings.Cut(slug(person), "-")
	return first[:1] + last
}

func email(person string) string { return login(person) + "@example.org" }

func mailbox(person string) string { return person + " <" + email(person) + ">" }

func each[T, U any](items []T, convert func(T) U) []U {
	var out []U
	for _, item := range items {
		out = append(out, convert(item))
	}
	return out
}

// lines formats each item and ends it with a line break.
func lines(format string, items []string) string {
	return strings.Join(each(items, func(item string) string { return fmt.Sprintf(format+"\n", item) }), "")
}

// when returns text if the value that it shows is present.
func when(value, text string) string {
	if value == "" {
		return ""
	}
	return text
}
