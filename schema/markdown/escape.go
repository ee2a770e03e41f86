package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// text writes a text node with its whitespace collapsed. It escapes what Markdown would otherwise
// read as markup, and little else, since backslashes cost a reader tokens.
func (p *page) text(s string) {
	begun := false
	for s != "" {
		size := ordinaryPrefix(s)
		if size == 0 {
			var r rune
			r, size = utf8.DecodeRuneInString(s)
			if isSpace := unicode.IsSpace(r); isSpace || unicode.IsControl(r) || dom.IsInvisible(r) {
				p.space = p.space || isSpace
				s = s[size:]
				continue
			}
		}
		if !begun || p.space {
			p.beginText()
			begun = true
		}
		if !p.plain && size == 1 && p.isMarkup(s[0], s[1:]) {
			p.out = append(p.out, '\\')
		}
		p.out, s = append(p.out, s[:size]...), s[size:]
	}
}

// ordinaryPrefix measures the words at the start of s that can be copied as they are.
func ordinaryPrefix(s string) int {
	for i := range len(s) {
		if !isAlphanumeric(s[i]) && (s[i] != ' ' || i == 0 || i+1 == len(s) || !isAlphanumeric(s[i+1])) {
			return i
		}
	}
	return len(s)
}

// isMarkup reports whether c could be read as markup at the current position. rest is what follows in the same text
// node. If rest is too short to decide, it returns true.
func (p *page) isMarkup(c byte, rest string) bool {
	line := p.out[p.lineStart:]
	opensLine := len(line) == 0 && p.flow == blocks
	afterSpace := len(line) > 0 && line[len(line)-1] == ' '
	beforeSpace := rest != "" && rest[0] == ' '
	switch c {
	case '\\', '`', '[', ']':
		return true
	case '*':
		return !afterSpace || !beforeSpace || len(p.spans) > 0
	case '_':
		return len(line) == 0 || !isAlphanumeric(line[len(line)-1]) || rest == "" || !isAlphanumeric(rest[0])
	case '~':
		return !afterSpace || rest == "" || rest[0] == '~' || len(p.spans) > 0
	case '<':
		return !beforeSpace
	case '&':
		return mayBeEntity(rest)
	case '#':
		return opensLine || p.flow == headingLine && (afterSpace || len(line) == 0) && (rest == "" || !isAlphanumeric(rest[0]))
	case '-', '+':
		return opensLine && (rest == "" || !isAlphanumeric(rest[0]))
	case '>', '=', '|', ':':
		return opensLine
	case '.', ')':
		return p.flow == blocks && (rest == "" || !isAlphanumeric(rest[0])) && isItemNumber(line)
	}
	return false
}

// mayBeEntity reports whether rest, after an ampersand, is a character reference or could be the start of one.
func mayBeEntity(rest string) bool {
	i := 0
	for i < len(rest) && (isAlphanumeric(rest[i]) || rest[i] == '#') {
		i++
	}
	return i == len(rest) || i > 0 && rest[i] == ';'
}

func isItemNumber(line []byte) bool {
	const longest = 9 // digits, in CommonMark
	return len(line) > 0 && len(line) <= longest && strings.Trim(string(line), "0123456789") == ""
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// destination makes a URL safe between a link's parentheses.
func destination(url string) string {
	unsafe := " \t\r\n<>\\`|"
	if !hasPairedParentheses(url) {
		unsafe += "()"
	}
	if !strings.ContainsAny(url, unsafe) {
		return url
	}
	var safe []byte
	for _, c := range []byte(url) {
		if strings.IndexByte(unsafe, c) >= 0 {
			safe = fmt.Appendf(safe, "%%%02X", c)
		} else {
			safe = append(safe, c)
		}
	}
	return string(safe)
}

func hasPairedParentheses(s string) bool {
	open := false
	for i := range len(s) {
		if c := s[i]; c == '(' || c == ')' {
			if open == (c == '(') {
				return false
			}
			open = !open
		}
	}
	return !open
}
