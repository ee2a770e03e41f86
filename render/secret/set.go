// Package secret keeps passwords and tokens out of what an agent is shown: by
// value, wherever a page repeats them, and by the name under which they travel.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mask stands in for a value that is withheld.
const Mask = "[secret]"

const (
	// shortSecret is the length in characters below which a secret is masked
	// only as a whole word: masking every "a" would leave nothing to read.
	shortSecret = 4
	// shortestSeen spares the boxes of a one-time code, which hold a digit each.
	shortestSeen = 3
	// longSecret is the length in bytes of the pieces in which a longer secret is matched.
	longSecret = 256
	// maxSecrets bounds the cost of masking on a page that keeps rewriting a
	// password field. Past it, the oldest values that the page supplied are forgotten.
	maxSecrets = 200
)

// Set holds the secret values of one session. The zero value is empty and ready;
// it is safe for concurrent use.
type Set struct {
	mu    sync.Mutex
	typed []string // entered through us: never forgotten
	seen  []string // found in the page's fields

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

// Hide masks every secret in text, in any letter case and in the encodings that
// pages commonly give it.
func (s *Set) Hide(text string) string {
	return replace(s.pattern(&s.whole, spellings), text)
}

// HideInLog is Hide that also masks the beginning of a secret, since a page
// that logs each keystroke spells it out bit by bit.
func (s *Set) HideInLog(text string) string {
	return replace(s.pattern(&s.partial, beginnings), s.Hide(text))
}

// Empty reports whether there is nothing to hide.
func (s *Set) Empty() bool { return s.pattern(&s.whole, spellings) == nil }

func replace(pattern *regexp.Regexp, text string) string {
	if pattern == nil {
		return text
	}
	return pattern.ReplaceAllLiteralString(text, Mask)
}

func (s *Set) pattern(cached **regexp.Regexp, forms func(string) []string) *regexp.Regexp {
	s.mu.Lock()
	defer s.mu.Unlock()
	if *cached != nil || len(s.typed)+len(s.seen) == 0 {
		return *cached
	}
	all := []string{Mask} // matched first and kept, so that masking twice changes nothing
	for _, value := range slices.Concat(s.typed, s.seen) {
		for piece := range slices.Chunk([]rune(value), longSecret) {
			all = append(all, forms(string(piece))...)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var alternatives []string
	for _, form := range slices.Compact(all) {
		if form != "" {
			alternatives = append(alternatives, quote(form))
		}
	}
	*cached = regexp.MustCompile("(?i)" + strings.Join(alternatives, "|"))
	return *cached
}

func quote(form string) string {
	quoted := regexp.QuoteMeta(form)
	if utf8.RuneCountInString(form) >= shortSecret {
		return quoted
	}
	if isWordByte(form[0]) {
		quoted = `\b` + quoted
	}
	if isWordByte(form[len(form)-1]) {
		quoted += `\b`
	}
	return quoted
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func spellings(value string) []string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	form := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(form)
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value)
	forms := []string{
		value, strings.Join(strings.Fields(value), " "),
		quoted.String()[1 : quoted.Len()-2],
		form, strings.NewReplacer("%2A", "*", "~", "%7E").Replace(form), // as Go and as a browser encode a form
		component, strings.ReplaceAll(component, "'", "%27"), url.PathEscape(value),
		strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E").Replace(value), // pasted into a URL as it is
		markup, strings.ReplaceAll(markup, `"`, "&quot;"), html.EscapeString(value),
	}
	if len(value) >= shortSecret {
		forms = append(forms, base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)))
	}
	return forms
}

func beginnings(value string) []string {
	var forms []string
	for end := range value {
		if end >= shortSecret && end <= 64 {
			forms = append(forms, value[:end], url.QueryEscape(value[:end]))
		}
	}
	return forms
}
