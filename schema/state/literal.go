package state

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"
)

// maxNumberBytes bounds a number that is not written as JSON would have it.
const maxNumberBytes = 64

func literal(token js.TokenType, source string) *Node {
	switch {
	case token == js.StringToken:
		return textNode(unquote(source))
	case token == js.TrueToken || token == js.FalseToken || js.IsNumeric(token) && json.Valid([]byte(source)):
		return &Node{Kind: Literal, Text: source}
	case !js.IsNumeric(token) || len(source) > maxNumberBytes:
		return nil
	}
	if whole, ok := new(big.Int).SetString(strings.TrimSuffix(source, "n"), 0); ok { // 0x1f, 1_000, 12n
		return &Node{Kind: Literal, Text: whole.String()}
	}
	if number, err := strconv.ParseFloat(strings.ReplaceAll(source, "_", ""), 64); err == nil { // .5
		return &Node{Kind: Literal, Text: strconv.FormatFloat(number, 'f', -1, 64)}
	}
	return nil
}

// unquote returns the text of a JavaScript string in any quotes. The parser leaves its escapes as they are.
func unquote(source string) string {
	rest := source[1 : len(source)-1]
	var text strings.Builder
	for {
		plain, escape, found := strings.Cut(rest, `\`)
		if !found && text.Len() == 0 {
			return plain
		}
		if text.WriteString(plain); escape == "" {
			return text.String()
		}
		r, size := escaped(escape)
		if rest = escape[size:]; utf16.IsSurrogate(r) && strings.HasPrefix(rest, `\u`) {
			low, size := escaped(rest[1:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				rest = rest[1+size:]
			}
		}
		if r >= 0 {
			text.WriteRune(r)
		}
	}
}

// escaped reads what follows a backslash, and returns its size. The rune is negative where a line is continued.
func escaped(s string) (r rune, size int) {
	hex := func(from, to, size int) (rune, int) {
		if to <= len(s) {
			if code, err := strconv.ParseUint(s[from:to], 16, 31); err == nil {
				return rune(code), size
			}
		}
		return rune(s[0]), 1
	}
	switch end := strings.IndexByte(s[:min(len(s), len("u{10ffff}"))], '}'); {
	case strings.HasPrefix(s, "u{") && end > 0:
		return hex(2, end, end+1)
	case s[0] == 'u':
		return hex(1, 5, 5)
	case s[0] == 'x':
		return hex(1, 3, 3)
	case strings.HasPrefix(s, "\r\n"):
		return -1, 2
	case s[0] == '\n' || s[0] == '\r':
		return -1, 1
	}
	for ; size < min(3, len(s)) && s[size] >= '0' && s[size] <= '7' && r < 32; size++ { // octal
		r = 8*r + rune(s[size]-'0')
	}
	if size > 0 {
		return r, size
	}
	if i := strings.IndexByte("bfnrtv", s[0]); i >= 0 {
		return rune("\b\f\n\r\t\v"[i]), 1
	}
	return utf8.DecodeRuneInString(s)
}
