// Package secret keeps passwords and tokens out of what an agent is shown. It masks known values wherever a page
// repeats them, and any value that has a sensitive name.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

// Mask stands in for a value that is withheld.
const Mask = scope.Mask

const (
	// shortSecret is the length in characters below which a secret is masked
	// only as a whole word: masking every "a" would leave nothing to read.
	shortSecret = 4
	// shortestSeen is the shortest value that Seen records. It excludes the one-digit boxes of a one-time code.
	shortestSeen = 3
	// longSecret is the greatest length in characters of the pieces in which a secret is matched.
	longSecret = 256
	// maxSecrets bounds the cost of masking on a page that keeps rewriting a
	// password field. Past it, the oldest values that the page supplied are forgotten.
	maxSecrets = 200
)

// Set holds the secret values of one session. The zero value is empty and ready;
// it is safe for concurrent use.
type Set struct {
	mu    sync.Mutex
	typed []string // entered through Swarmtab; never dropped
	seen  []string // found in the page's fields
	// entries are what the owner entered in ordinary fields. They are masked unless showEntries is set.
	entries     []string
	showEntries bool

	whole, partial *regexp.Regexp // built on demand
}

// Typed adds text that was entered as a secret.
func (s *Set) Typed(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.typed = s.with(s.typed, value)
}

// Seen adds the values found in a page's secret fields.
func (s *Set) Seen(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if utf8.RuneCountInString(value) >= shortestSeen {
			s.seen = s.with(s.seen, value)
		}
	}
	s.seen = s.seen[max(0, len(s.seen)-maxSecrets):]
}

func (s *Set) with(list []string, value string) []string {
	if strings.TrimSpace(value) == "" || value == Mask || slices.Contains(list, value) {
		return list
	}
	s.whole, s.partial = nil, nil
	return append(list, value)
}

// Hide masks every secret and entry in text, in any letter case and in the encodings that
// pages commonly give it.
func (s *Set) Hide(text string) string { return replace(s.wholePattern(), text) }

// HideInLog is like Hide, but also masks a secret's prefixes, since a page that logs each
// keystroke reveals it gradually.
func (s *Set) HideInLog(text string) string { return replace(s.partialPattern(), s.Hide(text)) }

// Empty reports whether there is nothing to hide.
func (s *Set) Empty() bool { return s.wholePattern() == nil }

func replace(pattern *regexp.Regexp, text string) string {
	if pattern == nil {
		return text
	}
	return pattern.ReplaceAllLiteralString(text, Mask)
}

func (s *Set) wholePattern() *regexp.Regexp {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.whole == nil {
		values := slices.Concat(s.typed, s.seen)
		if !s.showEntries {
			values = append(values, s.entries...)
		}
		s.whole = compile(values, spellings)
	}
	return s.whole
}

func (s *Set) partialPattern() *regexp.Regexp {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.partial == nil {
		s.partial = compile(slices.Concat(s.typed, s.seen), beginnings)
	}
	return s.partial
}

// compile returns nil if there are no values.
func compile(values []string, patterns func([]rune) []string) *regexp.Regexp {
	if len(values) == 0 {
		return nil
	}
	all := []string{regexp.QuoteMeta(Mask)} // so that masking twice changes nothing
	for _, value := range values {
		// The pieces are of like length, since a short last one would match all over a page.
		chars := []rune(value)
		pieces := (len(chars) + longSecret - 1) / longSecret
		for i := range pieces {
			if trimmed := strings.TrimSpace(string(chars[i*len(chars)/pieces : (i+1)*len(chars)/pieces])); trimmed != "" {
				all = append(all, patterns([]rune(trimmed))...)
			}
		}
	}
	slices.Sort(all)
	pattern := regexp.MustCompile("(?i)" + strings.Join(slices.Compact(all), "|"))
	pattern.Longest()
	return pattern
}
