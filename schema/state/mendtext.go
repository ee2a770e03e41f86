package state

import (
	"strconv"
	"strings"
)

// closingQuote returns the quote that ends the string that s begins with, or "". Both quotes have one length.
func closingQuote(s string) string {
	switch {
	case strings.HasPrefix(s, `"`), strings.HasPrefix(s, "'"):
		return s[:1]
	case strings.HasPrefix(s, "“"), strings.HasPrefix(s, "”"):
		return "”"
	}
	return ""
}

// text copies a string. A quote ends it only if what follows could follow a value. The quotes that are then inside it
// must be pairs, inches or apostrophes, since any other suggests that the string's end was mistaken.
func (m *mender) text(closer byte) bool {
	quote := closingQuote(m.rest)
	s, unpaired := m.rest[len(quote):], false
	m.out = append(m.out, '"')
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case strings.HasPrefix(s[i:], quote):
			after := s[i+len(quote):]
			if endsValue(after, closer) {
				m.out, m.rest = append(m.out, '"'), after
				return !unpaired
			}
			if resemblesSyntax(after, quote) {
				return false
			}
			if isInch := i > 0 && s[i-1] >= '0' && s[i-1] <= '9'; quote == `"` && (unpaired || !isInch) {
				unpaired = !unpaired
			}
			m.plain(c)
		case c == '\\' && i+1 < len(s):
			i += m.escape(s[i+1:])
		default:
			m.plain(c)
		}
	}
	return false
}

func (m *mender) plain(c byte) {
	switch c {
	case '"', '\\':
		m.out = append(m.out, '\\', c)
	case '\n':
		m.out = append(m.out, `\n`...)
	default:
		m.out = append(m.out, max(c, ' '))
	}
}

// escape copies a backslash and what follows it, and returns how many bytes of that it used.
func (m *mender) escape(s string) int {
	hasHex := func(digits int) bool {
		_, err := strconv.ParseUint(s[1:min(len(s), 1+digits)], 16, 16)
		return err == nil && len(s) > digits
	}
	switch c := s[0]; {
	case strings.IndexByte(`"\/bfnrt`, c) >= 0, c == 'u' && hasHex(4):
		m.out = append(m.out, '\\', c)
	case c == 'x' && hasHex(2):
		m.out = append(m.out, `\u00`...)
	case c == ' ' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z': // the backslash is part of the text
		m.plain('\\')
		return 0
	default:
		m.plain(c)
	}
	return 1
}

// lookaheadBytes bounds the space and comments that are passed over to tell whether a quote ends a string.
const lookaheadBytes = 1000

// endsValue reports whether s can follow a value in the container that closer ends.
func endsValue(s string, closer byte) bool {
	if strings.HasPrefix(s, "//") { // as in href="//host/"
		return false
	}
	ahead := s[:min(len(s), lookaheadBytes)]
	next := skipSpace(ahead)
	switch {
	case next == "":
		return len(s) < lookaheadBytes && strings.TrimSpace(s) == ""
	case next[0] == closer:
		next = skipSpace(next[1:])
		key, _ := cutKey(next)
		return next == "" || strings.IndexByte(",;{}[]", next[0]) >= 0 || key != "" || strings.HasPrefix(next, "-->")
	case next[0] != ',': // a comma may be missing
		key, _ := cutKey(next)
		return closer == '}' && key != "" && len(next) < len(ahead) && closingQuote(next) != ""
	}
	for strings.HasPrefix(next, ",") {
		next = skipSpace(next[1:])
	}
	if next == "" || next[0] == closer {
		return true
	}
	if closer == ']' {
		return closingQuote(next) != "" || strings.IndexByte("{[-0123456789", next[0]) >= 0 || strings.HasPrefix(next, "null")
	}
	key, rest := cutKey(next)
	rest = strings.TrimLeft(rest, space)
	// Without quotes, a key could be a word of the text, as in: 2", width: 3".
	return key != "" && (closingQuote(next) != "" || opensValue(rest))
}

// opensValue reports whether s begins with a string, a container, or a plain value that is followed by the next.
func opensValue(s string) bool {
	end := strings.IndexAny(s, ",}\n")
	return s != "" && (closingQuote(s) != "" || s[0] == '{' || s[0] == '[' || end > 0 && !strings.ContainsAny(strings.TrimSpace(s[:end]), ` "'`))
}

// resemblesSyntax reports whether what follows a quote inside a string looks like JSON or code rather than text.
func resemblesSyntax(s, quote string) bool {
	next := strings.TrimLeft(s, space)
	if value, ok := strings.CutPrefix(next, ":"); ok {
		return opensValue(strings.TrimLeft(value[:min(len(value), maxKeyBytes)], space))
	}
	if joined, ok := strings.CutPrefix(next, "+"); ok {
		return strings.Contains(joined[:min(len(joined), maxKeyBytes)], "+") || strings.HasPrefix(strings.TrimLeft(joined, space), quote)
	}
	// Two strings with no comma between them, unless the second quote is the string's end.
	return len(next) < len(s) && strings.HasPrefix(next, quote) && !endsValue(next[len(quote):], '}')
}
