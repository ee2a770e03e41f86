package formula

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// maxUnclosed is how many delimiters without an end a text may have before the rest of it is taken as prose.
// Each costs a search to the text's end.
const maxUnclosed = 32

// A Finder finds the TeX that one page has as plain text.
type Finder struct {
	Doc            *dom.Document
	known, typeset bool
}

// A Match is a formula that takes up text[From:To], with its delimiters.
type Match struct {
	From, To int
	TeX      string
}

// MayHold is a quick test that most text without a formula fails.
func MayHold(text string) bool {
	return strings.IndexByte(text, '\\') >= 0 || strings.IndexByte(text, '$') >= 0
}

// In yields the formulas in text, which stands in the element parent. The same signs also delimit prices and the groups
// of a regular expression, so doubtful ones count only where the element or the page says that it has formulas.
func (f *Finder) In(text string, parent *html.Node) iter.Seq[Match] {
	return matches(text, func() bool { return namesMath(parent) || namesMath(parent.Parent) || f.isTypeset() })
}

// isTypeset reports whether the page loads a typesetter, or has a formula that is beyond doubt.
func (f *Finder) isTypeset() bool {
	for n := f.Doc.Root; n != nil && !f.known && !f.typeset; {
		switch n.DataAtom {
		case atom.Script, atom.Link:
			f.typeset = namesTypesetter(dom.Attr(n, "src")+dom.Attr(n, "href")) || strings.Contains(dom.Attr(n, "type"), "mathjax") ||
				strings.Contains(dom.RawText(n), "inlineMath") || strings.Contains(dom.RawText(n), "renderMathInElement")
			fallthrough
		case atom.Pre, atom.Code, atom.Style:
			n = dom.After(n, f.Doc.Root)
			continue
		}
		if n.Type == html.TextNode && MayHold(n.Data) {
			for range matches(n.Data, func() bool { return false }) {
				f.typeset = true
			}
		}
		n = dom.Next(n, f.Doc.Root)
	}
	f.known = true
	return f.typeset
}

func namesTypesetter(address string) bool {
	address = strings.ToLower(address)
	return strings.Contains(address, "mathjax") || strings.Contains(address, "katex")
}

func matches(text string, expected func() bool) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for i, misses := 0, 0; i < len(text) && misses < maxUnclosed; {
			open, end := delimiters(text[i:])
			if end == "" {
				i += max(len(open), 1)
				continue
			}
			from := i + len(open)
			size := indexUnescaped(text[from:], open, end)
			if size < 0 || !isFormula(open, text[from:from+size], text[from+size+len(end):], expected) {
				if size < 0 || open[0] != '$' { // a search for a dollar sign ends at the next one
					misses++
				}
				i = from
				continue
			}
			m := Match{From: i, To: from + size + len(end), TeX: text[from : from+size]}
			if strings.HasPrefix(open, `\begin`) {
				m.TeX = text[m.From:m.To]
			}
			if m.TeX = oneLine(m.TeX); !yield(m) {
				return
			}
			i = m.To
		}
	}
}

// delimiters returns the sign at the start of s, and the one that ends the formula which it opens, if it opens one.
func delimiters(s string) (open, end string) {
	const longestEnvironment = 32 // bytes, with its command
	switch {
	case s[0] == '$':
		if open = s[:len(s)-len(strings.TrimLeft(s, "$"))]; len(open) > len("$$") {
			return open, ""
		}
		return open, open
	case s[0] != '\\' || len(s) == 1:
		return "", ""
	case s[1] == '(':
		return `\(`, `\)`
	case s[1] == '[':
		return `\[`, `\]`
	case strings.HasPrefix(s, `\begin{`):
		if i := strings.IndexByte(s[:min(len(s), longestEnvironment)], '}'); i >= 0 {
			return s[:i+1], `\end` + s[len(`\begin`):i+1]
		}
	}
	return s[:2], ""
}

// indexUnescaped finds the end that pairs with an open just before s. Environments may nest.
func indexUnescaped(s, open, end string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] != '\\' && s[i] != '$':
		case strings.HasPrefix(s[i:], end):
			if depth--; depth < 0 {
				return i
			}
		case len(open) > len(`\(`) && strings.HasPrefix(s[i:], open):
			depth++
		case s[i] == '\\':
			i++
		}
	}
	return -1
}

// isFormula judges what stands between two delimiters. after is the text that follows them.
func isFormula(open, inner, after string, expected func() bool) bool {
	trimmed := strings.TrimSpace(inner)
	switch {
	case trimmed == "":
		return false
	case strings.HasPrefix(open, `\begin`):
		return true
	case open[0] == '\\':
		return isTeX(inner) || expected()
	case after != "" && (after[0] == '$' && open == "$$" || isDigit(after[0])): // the sign of another price
		return false
	case open == "$$":
		return isTeX(inner) || !hasWord(inner) && hasOperand(inner) && expected()
	case trimmed != inner:
		return inner[0] == ' ' && inner[len(inner)-1] == ' ' && (hasCommand(inner) || isTeX(inner) && !hasWord(inner)) && expected()
	}
	return (isTeX(inner) || !hasWord(inner) && hasOperand(inner)) && !strings.ContainsAny(inner[len(inner)-1:], "/-,:") && expected()
}

// unwrap takes off the delimiters of a text that is one formula, and reports whether it had any.
func unwrap(text string) (string, bool) {
	if text = strings.TrimSpace(text); text == "" {
		return "", false
	}
	open, end := delimiters(text)
	if end == "" || len(open) > len(`\(`) {
		return text, false
	}
	inner := text[len(open):]
	if size := indexUnescaped(inner, open, end); size > 0 && size == len(inner)-len(end) {
		return inner[:size], true
	}
	return text, false
}

func hasOpener(s string) bool { return strings.Contains(s, `\(`) || strings.Contains(s, `\[`) }

// isTeX reports whether s has what only a formula would: a command, a power or an index, or a relation between symbols.
func isTeX(s string) bool {
	for i := 1; i+1 < len(s); i++ {
		follows := isLetter(s[i-1]) || isDigit(s[i-1]) || s[i-1] == '}' || s[i-1] == ')'
		isOneSymbol := isDigit(s[i+1]) || isLetter(s[i+1]) && (s[i] == '^' || i+2 == len(s) || !isLetter(s[i+2]))
		if (s[i] == '^' || s[i] == '_') && follows && (s[i+1] == '{' || isOneSymbol) {
			return true
		}
	}
	at := strings.IndexAny(s, "=<>+")
	return hasCommand(s) || at > 0 && hasOperand(s[:at]) && hasOperand(s[at:]) && !hasWord(s) && !strings.ContainsAny(s, `[*\`)
}

func hasCommand(s string) bool {
	for i := 0; i+2 < len(s); i++ {
		if s[i] == '\\' && isLetter(s[i+1]) && isLetter(s[i+2]) {
			return true
		}
	}
	return false
}

// hasArgument tells commands from the backslashes of a Windows path.
func hasArgument(s string) bool {
	return strings.Contains(s, "^") || strings.Contains(s, "{") && !strings.Contains(s, `:\`)
}

// hasWord reports whether s has more letters in a row than a product of variables usually does.
func hasWord(s string) bool {
	const shortestWord = 3
	letters := 0
	for i := range len(s) {
		if letters++; !isLetter(s[i]) {
			letters = 0
		}
		if letters == shortestWord {
			return true
		}
	}
	return false
}

func hasOperand(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r < 0x80 && (isLetter(byte(r)) || isDigit(byte(r))) })
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
