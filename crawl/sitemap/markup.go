package sitemap

import (
	"html"
	"iter"
	"regexp"
	"strings"
)

type tokenKind int

const (
	characters tokenKind = iota // with its references still in it
	cdata
	startTag
	endTag
	// other is a declaration, or the start of a comment or CDATA section that has no end.
	other
)

type token struct {
	kind tokenKind
	// name is a tag's name in lower case, without its prefix.
	name string
	// text is character data, or a tag's attributes.
	text string
}

var (
	reference = regexp.MustCompile(`&(amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);`)
	attribute = regexp.MustCompile(`([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)`)
)

// tokens splits XML that may be broken. encoding/xml cannot go on after a fault, and an HTML tokenizer lets an
// unclosed quote or comment take the rest of the file. Here a tag ends at the next "<" at the latest, and a comment or
// CDATA section at the start of the next one.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for text != "" {
			var next token
			empty := false
			switch {
			case text[0] != '<':
				end := indexOrEnd(text, "<")
				next, text = token{kind: characters, text: text[:end]}, text[end:]
			case strings.HasPrefix(text, "<!--"):
				next, text = section(text, "<!--", "-->")
				next.text = ""
			case strings.HasPrefix(text, "<![CDATA["):
				next, text = section(text, "<![CDATA[", "]]>")
			default:
				next, empty, text = tag(text[1:])
			}
			if !yield(next) || empty && !yield(token{kind: endTag, name: next.name}) {
				return
			}
		}
	}
}

func section(text, opening, closing string) (_ token, rest string) {
	text = text[len(opening):]
	content, _, closed := strings.Cut(text[:indexOrEnd(text, opening)], closing)
	if !closed {
		return token{kind: other}, text
	}
	return token{kind: cdata, text: content}, text[len(content)+len(closing):]
}

// tag reads what follows a "<". An empty tag is one such as <link/>.
func tag(text string) (t token, empty bool, rest string) {
	inside := text[:indexOrEnd(text, "<")]
	rest = text[len(inside):]
	if end := tagEnd(inside); end >= 0 {
		inside, rest = text[:end], text[end+1:]
	}
	if strings.HasPrefix(inside, "?") || strings.HasPrefix(inside, "!") {
		return token{kind: other}, false, rest
	}
	t.kind = startTag
	if name, closing := strings.CutPrefix(inside, "/"); closing {
		t.kind, inside = endTag, name
	} else {
		inside, empty = strings.CutSuffix(inside, "/")
	}
	if space := strings.IndexAny(inside, " \t\r\n"); space >= 0 {
		inside, t.text = inside[:space], inside[space:]
	}
	t.name = strings.ToLower(strings.Map(dropStray, inside[strings.LastIndexByte(inside, ':')+1:]))
	return t, empty, rest
}

// tagEnd finds the first ">" outside quotes, or if a quote is left open, the first of all.
func tagEnd(inside string) int {
	var quote byte
	for i := range len(inside) {
		switch c := inside[i]; {
		case quote == 0 && c == '>':
			return i
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
	return strings.IndexByte(inside, '>')
}

func dropStray(char rune) rune {
	if char < ' ' || char > '~' {
		return -1
	}
	return char
}

func indexOrEnd(text, part string) int {
	if i := strings.Index(text, part); i >= 0 {
		return i
	}
	return len(text)
}

// attr returns the value of a start tag's attribute.
func (t token) attr(name string) (value string, ok bool) {
	for _, match := range attribute.FindAllStringSubmatch(t.text, maxAttributes) {
		if strings.EqualFold(match[1], name) {
			return unescape(strings.Trim(match[2], `"'`)), true
		}
	}
	return "", false
}

// maxAttributes is far above the six that Atom gives a link.
const maxAttributes = 64

// unescape reads only XML's references. Bare ampersands are common, and "&copy=1" is a parameter.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, html.UnescapeString)
}
