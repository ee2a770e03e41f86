package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

// longestBeginning is the length in characters up to which the beginnings of a secret are matched.
const longestBeginning = 64

// forms returns the forms that value may take: plain or escaped, and base64. Each form is one pattern per character.
func forms(value []rune) [][]string {
	all := [][]string{spellEach(string(value))}
	if len(value) < shortSecret {
		return all
	}
	latin1 := make([]byte, len(value)) // what btoa encodes
	for i, r := range value {
		latin1[i] = byte(r)
	}
	for _, raw := range [][]byte{[]byte(string(value)), latin1} {
		all = append(all, spellEach(base64.RawStdEncoding.EncodeToString(raw)), spellEach(base64.RawURLEncoding.EncodeToString(raw)))
	}
	return all
}

// spellings gives patterns for the whole of value.
func spellings(value []rune) (patterns []string) {
	for _, form := range forms(value) {
		patterns = append(patterns, strings.Join(form, ""))
	}
	if len(value) < shortSecret {
		patterns[0] = wordEdge(value[0]) + patterns[0] + wordEdge(value[len(value)-1])
	}
	return patterns
}

// beginnings gives patterns for the first few characters of value, and as many more as follow.
func beginnings(value []rune) (patterns []string) {
	if len(value) < shortSecret {
		return nil
	}
	for _, form := range forms(value[:min(len(value), longestBeginning)]) {
		optional := form[shortSecret:]
		pattern := strings.Join(form[:shortSecret], "")
		for _, char := range optional {
			pattern += "(?:" + char
		}
		patterns = append(patterns, pattern+strings.Repeat(")?", len(optional)))
	}
	return patterns
}

func spellEach(text string) (patterns []string) {
	for _, r := range text {
		patterns = append(patterns, spell(r))
	}
	return patterns
}

// spell returns a pattern that matches one character as itself, or as a URL, JSON, HTML or Markdown escapes it.
// Characters are matched separately, since encoders differ in which they escape.
func spell(r rune) string {
	if isWordChar(r) && r != '_' {
		return string(r)
	}
	var percent, units strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%(?:25)*%02X", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		fmt.Fprintf(&units, `\\+u%04x`, unit)
	}
	escapes := []string{percent.String(), units.String(), fmt.Sprintf("&#0*%d;|&#x0*%x;", r, r)}
	if entity := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}[r]; entity != "" {
		escapes = append(escapes, "&"+entity+";")
	}
	if unicode.IsSpace(r) {
		// A page collapses runs of spaces, so each may be missing.
		return "(?:" + strings.Join(escapes, "|") + `|[\s\x{a0}+]|%(?:25)*2B|\\+[nrt])?`
	}
	return "(?:" + strings.Join(escapes, "|") + `|\\*` + regexp.QuoteMeta(string(r)) + ")"
}

func wordEdge(r rune) string {
	if isWordChar(r) {
		return `\b`
	}
	return ""
}

func isWordChar(r rune) bool {
	return r <= unicode.MaxASCII && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
}
