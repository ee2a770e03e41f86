package state

import (
	"encoding/json"
	"strings"
)

// maxMendedDepth bounds the nesting of a damaged block.
const maxMendedDepth = 100

// Mend returns the values in a block of templated JSON, each as valid JSON. It forgives the faults that leave no doubt
// about the meaning. A value that is cut short, or can be read in two ways, is left out with all that follows it.
func Mend(source string) []string {
	if json.Valid([]byte(source)) {
		return []string{source}
	}
	if _, inner, ok := strings.Cut(source, "CDATA["); ok && !strings.Contains(source[:len(source)-len(inner)], "{") {
		source = inner
		if end := strings.LastIndex(inner, "]]>"); end >= 0 {
			source = inner[:end]
		}
	}
	values := mendAll(source)
	if len(values) == 0 && strings.Contains(source, "&") {
		quotes := strings.NewReplacer("&quot;", `"`, "&amp;quot;", `"`, "&#34;", `"`, "&#034;", `"`, "&#x22;", `"`)
		return mendAll(quotes.Replace(source))
	}
	return values
}

// A mender copies JSON from rest to out.
type mender struct {
	rest string
	out  []byte
}

func mendAll(source string) (values []string) {
	m := mender{rest: skipSpace(source)}
	start := strings.IndexAny(m.rest, "{[")
	if start < 0 {
		return nil
	}
	for m.rest = m.rest[start:]; ; {
		if m.out = m.out[:0]; !m.value(0, 0) || !json.Valid(m.out) {
			return values
		}
		for m.skip(); m.rest != "" && strings.IndexByte(",;}]", m.rest[0]) >= 0; m.skip() {
			m.rest = m.rest[1:]
		}
		more := strings.HasPrefix(m.rest, "{") || strings.HasPrefix(m.rest, "[")
		if !more && strings.ContainsAny(m.rest, `"}]`) { // the value ended early
			return values
		}
		if values = append(values, string(m.out)); !more {
			return values
		}
	}
}

func (m *mender) skip() { m.rest = skipSpace(m.rest) }

// skipSpace passes over white space, control characters and comments.
func skipSpace(s string) string {
	for {
		s = strings.TrimLeftFunc(s, func(r rune) bool { return r <= ' ' || r == '\u00a0' || r == '\ufeff' })
		switch {
		case strings.HasPrefix(s, "//"):
			_, s, _ = strings.Cut(s, "\n")
		case strings.HasPrefix(s, "/*"):
			_, s, _ = strings.Cut(s[2:], "*/")
		case strings.HasPrefix(s, "<!--") && !strings.HasPrefix(strings.TrimLeft(s[4:], space), "{") && !strings.HasPrefix(strings.TrimLeft(s[4:], space), "["):
			_, s, _ = strings.Cut(s, "-->")
		default:
			return s
		}
	}
}

// value copies one value, which stands in the container that closer ends.
func (m *mender) value(closer byte, depth int) bool {
	switch {
	case m.rest == "" || depth > maxMendedDepth:
		return false
	case m.rest[0] == '{':
		return m.container('}', depth)
	case m.rest[0] == '[':
		return m.container(']', depth)
	case closingQuote(m.rest) != "":
		return m.text(closer)
	}
	end := strings.IndexAny(m.rest, ",}]/"+space)
	if end < 0 { // it may be cut short
		return false
	}
	word := m.rest[:end]
	switch m.rest = m.rest[end:]; {
	case word == "" || word == "undefined" || word == "None" || word == "NaN":
		word = "null"
	case word == "True" || word == "False":
		word = strings.ToLower(word)
	case strings.Trim(word, "0123456789") == "" && word[0] == '0' && len(word) > 1: // a code
		word = `"` + word + `"`
	}
	m.out = append(m.out, word...)
	return json.Valid([]byte(word))
}

func (m *mender) container(closer byte, depth int) bool {
	m.out, m.rest = append(m.out, m.rest[0]), m.rest[1:]
	for count := 0; ; count++ {
		parted := count == 0
		for m.skip(); strings.HasPrefix(m.rest, ","); m.skip() {
			m.rest, parted = m.rest[1:], true
		}
		// Only a brace may be missing at the end: a list that is left open may have had more items.
		if m.rest == "" || m.rest[0] == closer {
			ends := m.rest != "" || closer == '}' && !parted
			m.out, m.rest = append(m.out, closer), m.rest[min(1, len(m.rest)):]
			return ends
		}
		if count > 0 {
			m.out = append(m.out, ',')
		}
		if closer == '}' {
			key, rest := cutKey(m.rest)
			if key == "" {
				return false
			}
			m.out, m.rest = append(append(append(m.out, '"'), key...), '"', ':'), skipSpace(rest)
		} else if !parted && m.rest[0] != '{' || m.rest[0] == '}' {
			return false
		}
		if !m.value(closer, depth+1) {
			return false
		}
	}
}

// maxKeyBytes bounds a key with its quotes and colon.
const maxKeyBytes = 200

// cutKey returns the key that s begins with, in any quotes or none, and what follows its colon. Without one, key is "".
func cutKey(s string) (key, rest string) {
	head := s[:min(len(s), maxKeyBytes)]
	if quote := closingQuote(head); quote != "" {
		key, rest, _ = strings.Cut(head[len(quote):], quote)
	} else if rest = strings.TrimLeft(head, "@$_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"); head != "" && head[0] > '9' {
		key = head[:len(head)-len(rest)]
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(rest, space), ":")
	if !ok || strings.ContainsAny(key, "\"\n") {
		return "", s
	}
	return key, s[len(head)-len(rest):]
}
