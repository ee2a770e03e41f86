package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/vocab"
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
	case field == SecretField && chars >= shortestSeen, isCardNumber(text), field == UnknownField && standsOut(longUnknownWords, longUnknownCode):
		s.Typed(text)
	case field == OrdinaryField && standsOut(longOrdinaryWords, longOrdinaryCode):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.entries = s.with(s.entries, text)
	}
}

// Opened adds the parts of an address from the owner that may be sign-in tokens.
func (s *Set) Opened(address string) {
	_, rest, _ := strings.Cut(address, "//")
	parts := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?&#", r) })
	for _, part := range parts[min(1, len(parts)):] { // the first is the host
		name, value, named := strings.Cut(part, "=")
		if !named || strings.Trim(value, "=") == "" { // base64 may end in "="
			name, value = "", name
		}
		if decoded, err := url.PathUnescape(value); err == nil {
			value = decoded
		}
		switch {
		case looksLikeToken(value):
			s.Typed(value)
		case name == "code" || Sensitive(name):
			s.Entered(UnknownField, value, "")
		}
	}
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

var secretWording = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`pass ?(word|wd|code|phrase|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|пароль|密码|验证码|パスワード|비밀번호`,
		`\b(pwd?|pin|t?otp|mfa|cvv|cvc|csc|ssn|iban|token|secret|two factor|social security|security (answer|question))\b`,
		`\b(one time|verification|security|auth\w*|sms|login|sign in|recovery|backup|access|confirmation|digit) ?code\b`,
		`\b(api|access|private|recovery) ?key\b|\b(card|cc) ?(number|num|no)\b|\bcredit ?card$`,
		`^(enter )?(the |your )?(code|pass)$`,
	}, "|"))
})

// AsksForSecret reports whether any of a field's labels and names, or a prompt's message, asks for a secret.
func AsksForSecret(wordings ...string) bool {
	return slices.ContainsFunc(wordings, func(wording string) bool {
		return strings.Contains(strings.ToLower(wording), "2fa") || secretWording().MatchString(strings.Join(vocab.Split(wording), " "))
	})
}

// FieldHolding is the kind of a field that was taken for an ordinary one, once its whole value is known.
func FieldHolding(value string) Field {
	if isCardNumber(value) {
		return SecretField
	}
	return OrdinaryField
}

// isCardNumber reports whether text is 14 to 19 digits, perhaps in groups, that pass Luhn's check. Thirteen digits are
// more often a barcode.
func isCardNumber(text string) bool {
	digits := strings.NewReplacer(" ", "", "-", "").Replace(text)
	if len(digits) < 14 || len(digits) > 19 || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	sum := 0
	for i, digit := range digits {
		value := int(digit-'0') << ((len(digits) - 1 - i) % 2)
		sum += value/10 + value%10
	}
	return sum%10 == 0
}
