package regular

import (
	"strings"

	"golang.org/x/net/html"
)

func unescape(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	return html.UnescapeString(text)
}

// unescapeAttribute decodes an attribute's value, where "&copy=1" is not a character reference as it is in text.
// Ambiguous values go through the library's tokenizer.
func unescapeAttribute(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	references, parameters, others := 0, 0, 0
	for part := range strings.SplitSeq(value[strings.IndexByte(value, '&')+1:], "&") {
		end := 0
		for end < len(part) && (isLetter(part[end]) || '0' <= part[end] && part[end] <= '9') {
			end++
		}
		switch name := part[:min(end+1, len(part))]; {
		case name == "amp;", name == "quot;", name == "lt;", name == "gt;", end == 0:
			references++
		case strings.HasSuffix(name, "="):
			parameters++
		default:
			others++
		}
	}
	switch {
	case others+parameters == 0:
		return html.UnescapeString(value)
	case others+references == 0:
		return value
	}
	tokens := html.NewTokenizer(strings.NewReader(`<a b="` + strings.ReplaceAll(value, `"`, "&quot;") + `">`))
	tokens.Next()
	return tokens.Token().Attr[0].Val
}

// lower folds ASCII letters alone, as HTML does.
func lower(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		if isLetter(c) {
			folded[i] = c | 0x20
		}
	}
	return string(folded)
}

func hasPrefixFold(s, lowerPrefix string) bool {
	return len(s) >= len(lowerPrefix) && lower(s[:len(lowerPrefix)]) == lowerPrefix
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\f' }

func isBlank(text string) bool { return strings.TrimLeft(text, whitespace) == "" }
