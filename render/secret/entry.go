package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Field is the kind of place where the owner enters text.
type Field string

// The kinds of field, as script/secret.js in render/control names them.
const (
	// SecretField is for a password, a one-time code, a card and the like.
	SecretField Field = "secret"
	// OrdinaryField is any other field that the page shows.
	OrdinaryField Field = "ordinary"
	// UnknownField is a canvas, a terminal or a prompt, which may be taking a password.
	UnknownField Field = "unknown"
)

// The lengths in characters from which an entry is masked outside its field. A code is one word that has a digit, and
// is less likely than plain words to be on a page by chance.
const (
	longOrdinaryWords, longOrdinaryCode = 12, 6
	longUnknownWords, longUnknownCode   = 6, 4
	// shortestLinkToken is the length from which a part of an address may be taken for a sign-in token.
	shortestLinkToken = 16
)

// Entered adds text that the owner entered in a field. before is what the page held until then. Unless the field is a
// secret one, text that is short or was there before is left out, since masking it would garble the page.
func (s *Set) Entered(field Field, text, before string) {
	text = strings.TrimSpace(text)
	chars := utf8.RuneCountInString(text)
	isCode := strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsSpace)
	standsOut := func(words, code int) bool {
		return (chars >= words || isCode && chars >= code) && !strings.Contains(strings.ToLower(before), strings.ToLower(text))
	}
	switch {
	case isCardNumber(text):
		s.Typed(text)
		for _, grouped := range cardGroupings(text) {
			s.Typed(grouped)
		}
	case field == SecretField && chars >= shortestSeen, field == UnknownField && standsOut(longUnknownWords, longUnknownCode):
		s.Typed(text)
	case field == OrdinaryField && standsOut(longOrdinaryWords, longOrdinaryCode):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.entries = s.with(s.entries, text)
	}
}

// SignedIn adds a user name and password for HTTP authentication at origin.
func (s *Set) SignedIn(origin, username, password string) {
	s.Entered(OrdinaryField, username, origin)
	s.Entered(SecretField, password, "")
	token := base64.StdEncoding.EncodeToString([]byte(username + ":" + password))
	s.Typed(token)
	s.Typed(strings.TrimRight(token, "="))
}

// Opened adds the parts of an address from the owner that may be a password or sign-in tokens.
func (s *Set) Opened(address string) {
	if parsed, err := whatwg.Parse(address); err == nil && parsed.Username()+parsed.Password() != "" {
		s.SignedIn(parsed.Host(), unescaped(parsed.Username()), unescaped(parsed.Password()))
		if parsed.Password() == "" { // the user name is then a token
			s.Entered(UnknownField, unescaped(parsed.Username()), "")
		}
	}
	_, rest, _ := strings.Cut(address, "//")
	parts := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?&#", r) })
	for _, part := range parts[min(1, len(parts)):] { // the first is the host
		name, value, named := strings.Cut(part, "=")
		if !named || strings.Trim(value, "=") == "" { // base64 may end in "="
			name, value = "", name
		}
		switch value = unescaped(value); {
		case looksLikeToken(value):
			s.Typed(value)
		case name == "code" || Sensitive(name):
			s.Entered(UnknownField, value, "")
		}
	}
}

func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func looksLikeToken(text string) bool {
	if len(text) < shortestLinkToken || isSlug(text) {
		return false
	}
	mixedCase := strings.ContainsFunc(text[1:], unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower) && !strings.ContainsAny(text, "/ ")
	return mixedCase || strings.ContainsFunc(text, unicode.IsDigit)
}

// isSlug reports whether text has two plain words between hyphens, as "summer-catalogue-2026" does and no UUID.
func isSlug(text string) bool {
	words := slices.DeleteFunc(strings.Split(text, "-"), func(word string) bool {
		return len(word) < shortSecret || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || strings.Trim(word, "abcdef") == ""
	})
	return len(words) >= 2
}

// ShowEntries lets entries in ordinary fields through, or masks them again. It has no effect on secrets.
func (s *Set) ShowEntries(show bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.showEntries, s.whole = show, nil
}

// ShowsEntries reports the choice that ShowEntries made.
func (s *Set) ShowsEntries() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.showEntries
}
