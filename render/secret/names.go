package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// Sensitive reports whether a storage key, header, parameter or field of this
// name is likely to hold a credential.
func Sensitive(name string) bool {
	lower := strings.ToLower(name)
	joined := strings.NewReplacer("-", "", "_", "", ".", "", " ", "").Replace(lower)
	for _, part := range []string{
		"token", "secret", "password", "passwd", "passphrase", "passcode", "credential", "apikey", "accesskey", "privatekey",
		"authoriz", "authentic", "oauth", "session", "sessid", "cookie", "csrf", "xsrf", "jwt", "bearer", "signature",
	} {
		if strings.Contains(joined, part) {
			return true
		}
	}
	// These are too short to look for inside other words: "author", "keyword", "design".
	return slices.ContainsFunc(vocab.Split(name), func(word string) bool {
		return slices.Contains([]string{"auth", "key", "pass", "pwd", "pw", "pin", "otp", "sid", "sig", "cvv", "cvc", "ssn"}, word)
	})
}

var patterns = sync.OnceValue(func() (p struct{ parameter, member, mention, literal, credential, userinfo *regexp.Regexp }) {
	p.parameter = regexp.MustCompile(`([\w.%\[\]-]+)=([^&#?\s"'<>;]+)`)
	p.member = regexp.MustCompile(`"?([\w.-]+)"?\s*:\s*("(?:\\.|[^"\\])*")`)
	// Prose has colons too, so an unquoted value counts only if it has a digit in it.
	p.mention = regexp.MustCompile(`([\w.-]+)"?:\s+([\w.~+/=-]*\d[\w.~+/=-]*)`)
	// As in token = "...", "token": "..." and setItem('token', '...'). The closing quote is left in place.
	p.literal = regexp.MustCompile(`([\w-]+)(?:\\?["']?\]?\s*[:=]|["']\s*,)\s*\\?["'\x60]((?:[\w.~+/=%|:-]|\\/){8,})`)
	p.credential = regexp.MustCompile(`\b(?:Bearer|Basic) [\w.~+/=-]{8,}|\beyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*`)
	p.userinfo = regexp.MustCompile(`(//[^/\s:@]*:)[^/\s@]+@`)
	return p
})

// Scrub masks the credentials in text that can be recognised by name or shape: sensitive parameters of a URL or form,
// sensitive members of JSON, a password in a URL, bearer tokens and JWTs.
func Scrub(text string) string {
	p := patterns()
	text = p.userinfo.ReplaceAllString(text, "${1}"+Mask+"@")
	text = p.credential.ReplaceAllLiteralString(text, Mask)
	text = maskValues(p.parameter, text, Mask, func(name string) bool {
		if decoded, err := url.QueryUnescape(name); err == nil {
			name = decoded
		}
		return name == "code" || Sensitive(name) // OAuth's one-time code
	})
	text = maskValues(p.mention, text, Mask, Sensitive)
	return maskValues(p.member, text, `"`+Mask+`"`, Sensitive)
}

// maskValues replaces the second group of each match whose first group is a sensitive name.
func maskValues(pair *regexp.Regexp, text, mask string, sensitive func(string) bool) string {
	return pair.ReplaceAllStringFunc(text, func(match string) string {
		at := pair.FindStringSubmatchIndex(match)
		if !sensitive(match[at[2]:at[3]]) {
			return match
		}
		return match[:at[4]] + mask
	})
}

// HideInPairs masks the whole value of each sensitive name, and the secrets and credentials in the others.
func (s *Set) HideInPairs(pairs map[string]string) map[string]string {
	hidden := make(map[string]string, len(pairs))
	for name, value := range pairs {
		if Sensitive(name) {
			value = Mask
		}
		hidden[s.Hide(name)] = Scrub(s.Hide(value))
	}
	return hidden
}
