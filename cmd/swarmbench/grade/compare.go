package grade

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A comparison grades an answer against one acceptable value.
type comparison func(got, want any) Score

// whole makes a comparison that gives no partial credit.
func whole(same func(got, want string) bool) comparison {
	return func(got, want any) Score {
		if same(fmt.Sprint(got), fmt.Sprint(want)) {
			return scoreOf(1, 1)
		}
		return Score{}
	}
}

func isGap(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func words(text string) []string {
	return strings.FieldsFunc(cases.Fold().String(norm.NFKC.String(text)), isGap)
}

// tokens are words as written, in which underscores count as letters.
// Tokens returns the words of a text as they are written.
func Tokens(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && isGap(r) })
}

// Plain reduces a value or a record to the letters and digits by which it is compared. A number keeps its sign and its point.
func Plain(v any) string {
	if number, ok := v.(json.Number); ok && strings.Contains(string(number), ".") {
		v, _ = number.Float64()
	}
	if _, err := strconv.ParseFloat(fmt.Sprint(v), 64); err == nil && strings.ContainsAny(fmt.Sprint(v), ".-") {
		return fmt.Sprint(v)
	}
	record, ok := v.(map[string]any)
	if !ok {
		return strings.Join(words(fmt.Sprint(v)), "")
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(record)) {
		if !isEmpty(record[name]) {
			parts = append(parts, name+"="+Plain(record[name]))
		}
	}
	return strings.Join(parts, "|")
}

func isEmpty(v any) bool {
	record, isRecord := v.(map[string]any)
	return v == nil || v == "" || len(items(v)) == 0 || isRecord && len(record) == 0
}

func items(v any) []any {
	if list, ok := v.([]any); ok {
		return list
	}
	return []any{v}
}

func identical(got, want string) bool   { return got == want }
func sameLetters(got, want string) bool { return Plain(got) == Plain(want) }
func sameDay(got, want string) bool     { return strings.HasPrefix(got, want) }

func sameNumber(got, want string) bool {
	a, errGot := strconv.ParseFloat(got, 64)
	b, errWant := strconv.ParseFloat(strings.TrimSpace(want), 64)
	return errGot == nil && errWant == nil && a == b
}

var betweenNames = regexp.MustCompile(`[,;&/|]| (?:and|und|et|y) `)

func sameNames(got, want string) bool {
	names := func(text string) map[string]bool {
		set := map[string]bool{"": true}
		for _, name := range betweenNames.Split(text, -1) {
			set[Plain(name)] = true
		}
		return set
	}
	return sameLetters(got, want) || maps.Equal(names(got), names(want))
}

// nearlySame also accepts a value that is cut a little short or long, but no lone word or whole page.
func nearlySame(got, want string) bool {
	short, long := words(got), words(want)
	if sameLetters(got, want) || len(long) >= 20 && overlap(short, long).F1 >= 0.8 {
		return true
	}
	if len(short) < 2 {
		return false
	}
	if len(short) > len(long) {
		short, long = long, short
	}
	spaced := func(w []string) string { return " " + strings.Join(w, " ") + " " }
	letters := func(w []string) int { return len([]rune(strings.Join(w, ""))) }
	return strings.Contains(spaced(long), spaced(short)) && 2*letters(short) >= letters(long)
}

func overlap(got, want []string) Score {
	left, shared := map[string]int{}, 0
	for _, w := range want {
		left[w]++
	}
	for _, g := range got {
		if left[g]--; left[g] >= 0 {
			shared++
		}
	}
	return shares(shared, len(got), len(want))
}

// byParts makes a comparison of the parts into which split cuts each item, in any order.
func byParts(split func(item any) []string) comparison {
	parts := func(v any) (all []string) {
		for _, item := range items(v) {
			all = append(all, split(item)...)
		}
		return all
	}
	return func(got, want any) Score { return overlap(parts(got), parts(want)) }
}

var (
	byItems    = byParts(func(v any) []string { return []string{Plain(v)} })
	byWords    = byParts(func(v any) []string { return words(fmt.Sprint(v)) })
	byShingles = byParts(func(v any) (shingles []string) {
		all := Tokens(fmt.Sprint(v))
		for i := range min(len(all), max(1, len(all)-3)) {
			shingles = append(shingles, strings.Join(all[i:min(len(all), i+4)], " "))
		}
		return shingles
	})
)

const linkTarget = `\((?:\\.|[^()\\\n]|\([^()\n]*\))*\)`

var imagesAndTargets = regexp.MustCompile(`!\[(?:\\.|[^\]\\])*\]` + linkTarget + `|\]` + linkTarget + `|(?m)^\[[^\]\n]+\]: +(?:https?:|/)\S*$`)

func byMarkdownWords(got, want any) Score {
	text := strings.ReplaceAll(imagesAndTargets.ReplaceAllString(fmt.Sprint(got), " "), `\_`, "_")
	return overlap(Tokens(strings.ToLower(text)), Tokens(strings.ToLower(fmt.Sprint(want))))
}

var schemeAndFragment = regexp.MustCompile(`^https?://(www\.)?|#.*`)

// link reduces a URL to what tells two links apart.
func link(address string) string {
	address = schemeAndFragment.ReplaceAllString(strings.TrimSpace(address), "")
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	return strings.TrimRight(address, "/")
}

func sameLink(got, want string) bool { return link(got) == link(want) }

// samePathEnd compares links from a page whose own path is unknown.
func samePathEnd(got, want string) bool {
	_, a, _ := strings.Cut(link(got), "/")
	_, b, _ := strings.Cut(link(want), "/")
	return a != "" && b != "" && (strings.HasSuffix("/"+a, "/"+b) || strings.HasSuffix("/"+b, "/"+a))
}

// A key is a field by which two records are known to be the same one.
type key struct {
	field string
	same  func(got, want string) bool
}

func (k key) agrees(got, want any) bool {
	a, _ := got.(map[string]any)
	b, _ := want.(map[string]any)
	return a[k.field] != nil && b[k.field] != nil && k.same(fmt.Sprint(a[k.field]), fmt.Sprint(b[k.field]))
}

// byKeys makes a comparison that pairs records one to one: first those that agree on all keys, then on each in turn.
func byKeys(keys ...key) comparison {
	passes := slices.AppendSeq([][]key{keys}, slices.Chunk(keys, 1))
	return func(got, want any) Score {
		free, wanted := slices.Clone(items(got)), slices.Clone(items(want))
		for _, pass := range passes {
			wanted = slices.DeleteFunc(wanted, func(label any) bool {
				i := slices.IndexFunc(free, func(record any) bool {
					return !slices.ContainsFunc(pass, func(k key) bool { return !k.agrees(record, label) })
				})
				if i >= 0 {
					free = slices.Delete(free, i, i+1)
				}
				return i >= 0
			})
		}
		return shares(len(items(got))-len(free), len(items(got)), len(items(want)))
	}
}
