package scope

import (
	"strconv"
	"strings"
)

// NormalizeEscapes gives one spelling to a path or query (RFC 3986, 6.2.2):
// unreserved characters are plain, characters that a URL cannot hold are
// escaped, and escapes are in upper case.
func NormalizeEscapes(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' || mustEscape(byte(r)) }) {
		return text
	}
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c, escape := text[i], mustEscape(text[i])
		if c == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, escape = byte(value), !unreserved(byte(value))
				i += 2
			}
		}
		if escape {
			out = append(out, '%', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func mustEscape(c byte) bool {
	switch c {
	case '%', '"', '<', '>', '\\', '^', '`', '{', '|', '}', '[', ']', '\'':
		return true
	}
	return c <= ' ' || c > '~'
}

func unreserved(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~'
}
