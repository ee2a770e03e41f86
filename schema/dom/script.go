package dom

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxScriptBytes and maxScriptNodes bound an exponent or an index.
const maxScriptBytes, maxScriptNodes = 24, 12

// scriptAround returns the sup or sub element that n is in, or nil.
func scriptAround(n *html.Node) *html.Node {
	for e, level := n.Parent, 0; e != nil && level < 2; e, level = e.Parent, level+1 {
		if e.DataAtom == atom.Sup || e.DataAtom == atom.Sub {
			return e
		}
	}
	return nil
}

// respelt is Raised for the text n in script, where that is more than a plain number: an exponent with a sign or a letter,
// a number's base, or the upper part of a fraction. The first text of a script stands for all of it, and the others are empty.
func respelt(before string, n, script *html.Node, apart bool) (string, bool) {
	text, first, last := scriptText(script)
	if text == "" {
		return "", false
	}
	if script.DataAtom == atom.Sub {
		isBase := len(text) == 1 && endsWithDigit(text) || text == "10" || text == "16"
		return mapDigits(text, "₀₁₂₃₄₅₆₇₈₉"), isBase && n == first && !apart && endsWithDigit(before) && !isInPrice(before, "", n)
	}
	if IsOverSubscript(last) {
		return " " + text, n == first && endsWithDigit(before) && endsWithDigit(text) && !apart
	}
	spelling, isSigned := spellRaised(text)
	if spelling == "" || n != first {
		return "", spelling != "" && strings.HasSuffix(before, spelling)
	}
	base, size := utf8.DecodeLastRuneInString(before)
	if apart {
		return spelling, isSigned && strings.HasSuffix(before, "10")
	}
	earlier, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	if unicode.IsDigit(base) { // a letter may be the unit of a price or a larger number, as in "85p" and "50k"
		return spelling, len(text) > 1 || text == "n" || !isInPrice(before, "", n) && (!unicode.IsDigit(earlier) && earlier != '.' || strings.HasSuffix(before, "10"))
	}
	isVariable := isLatin(base) && !unicode.IsLetter(earlier) && (unicode.IsLower(base) || text != "t") // not "St"
	return spelling, isVariable || isSigned && (unicode.IsLetter(base) || base == ')')
}

// scriptText returns the text of a script, its first text node and its last element: word processors split one script into
// several. The text is "" for a link and for small print.
func scriptText(script *html.Node) (text string, first, last *html.Node) {
	for range maxScriptNodes {
		if script.PrevSibling == nil || script.PrevSibling.DataAtom != script.DataAtom {
			break
		}
		script = script.PrevSibling
	}
	count := 0
	for e := script; e != nil && e.DataAtom == script.DataAtom; e = e.NextSibling {
		for c := e; c != nil; c = Next(c, e) {
			if count++; count > maxScriptNodes || c.DataAtom == atom.A || c != e && c.DataAtom == e.DataAtom || len(text)+len(c.Data) > maxScriptBytes {
				return "", nil, nil
			}
			if c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" {
				if text += strings.Join(strings.Fields(c.Data), ""); first == nil {
					first = c
				}
			}
		}
		last = e
	}
	return text, first, last
}

// spellRaised writes a signed number in superscript, an expression after a caret, and the markers of several notes in
// brackets. It returns "" for what may be one marker, cents or the end of an ordinal, as "a", "99" and "th" may.
func spellRaised(text string) (spelling string, isSigned bool) {
	text = strings.Map(func(r rune) rune {
		if r == '−' || unicode.Is(unicode.Pd, r) {
			return '-'
		}
		return r
	}, text)
	digits := strings.TrimLeft(text, "+-")
	if isSigned = len(digits) == len(text)-1 && endsWithDigit(digits) && strings.Trim(digits, "0123456789.") == ""; isSigned {
		if strings.Contains(digits, ".") {
			return "^" + text, true
		}
		return Superscript(text), true
	}
	if marks := strings.Trim(text, "0123456789"); marks != "" && endsWithDigit(text[:1]) && endsWithDigit(text) {
		switch {
		case strings.Trim(marks, "0123456789,-") == "":
			return "[" + text + "]", false
		case marks == ".":
			return "^" + text, false
		case marks == "/":
			return "^(" + text + ")", false
		}
	}
	letters, previous := 0, ' '
	for _, r := range text {
		if isLatin(r) && isLatin(previous) || !isLatin(r) && !strings.ContainsRune("0123456789+-/()", r) {
			return "", false
		}
		if previous = r; isLatin(r) {
			letters++
		}
	}
	switch {
	case len(text) == 1 && strings.Contains("ijknqtxyzN", text):
		return "^" + text, false
	case letters == 0 || len(text) == 1 || text[0] == '(' || text[0] == '/' || strings.Trim(text, "abcdef-") == "":
		return "", false
	}
	return "^(" + text + ")", false
}

func isLatin(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// IsOverSubscript reports whether n is the upper part of a fraction: a slash follows it, and then a lowered number.
func IsOverSubscript(n *html.Node) bool {
	slash := n.NextSibling
	if slash == nil {
		return false
	}
	text, below := shortRawText(slash), slash.NextSibling
	if strings.HasPrefix(text, "⁄") {
		return true
	}
	return (text == "/" || text == "∕") && below != nil && (below.DataAtom == atom.Sub || strings.Contains(Attr(below, "style"), "sub")) &&
		endsWithDigit(shortRawText(below))
}

// shortRawText returns the first text in n, if few elements are around it.
func shortRawText(n *html.Node) string {
	for level := 0; n != nil && level <= maxWrappers; n, level = n.FirstChild, level+1 {
		if n.Type == html.TextNode {
			return strings.TrimSpace(n.Data)
		}
	}
	return ""
}
