package dom

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxRaisedBytes bounds the text of an element that holds cents, an exponent or a footnote's number.
const maxRaisedBytes = 8

// Raised returns the text of n in the form in which it follows a number at the end of before, with no space between. Joined as
// they are, "$24<sup>99</sup>" and "10<sup>3</sup>" would read as 2499 and 103. So cents and exponents are written in
// superscript or after a caret, a number's base in subscript, and a linked footnote in brackets. It reports false for any
// other text. apart says that white space or a new line comes before n.
func Raised(before string, n *html.Node, apart bool) (string, bool) {
	if before == "" || n.Parent == nil {
		return "", false
	}
	if script := scriptAround(n); script != nil && strings.TrimSpace(n.Data) != "" {
		if spelling, ok := respelt(before, n, script, apart); ok {
			return spelling, true
		}
	}
	if n.PrevSibling != nil || n.Parent.Namespace == "math" {
		return "", false
	}
	last, size := utf8.DecodeLastRuneInString(before)
	afterSign := unicode.Is(unicode.Sc, last) && endsWithDigit(strings.TrimRight(before[:len(before)-size], " \u00a0"))
	if !afterSign && !endsWithDigit(before) {
		return "", false
	}
	text := strings.TrimSpace(n.Data)
	rest := strings.TrimLeft(strings.TrimLeft(text, "+-−"), "0123456789")
	number := text[:len(text)-len(rest)]
	if len(text) > maxRaisedBytes || !endsWithDigit(number) {
		return "", false
	}
	var inSup, isNote, namedCents bool
	for e, level := n, 0; level < maxWrappers && e.Parent != nil && e.PrevSibling == nil && e.NextSibling == nil; e, level = e.Parent, level+1 {
		class := vocab.Key(Attr(e.Parent, "class"))
		inSup, namedCents = inSup || e.Parent.DataAtom == atom.Sup, namedCents || vocab.Words("cents").In(class)
		isNote = isNote || e.Parent.DataAtom == atom.A || vocab.Words("footnote").In(class)
	}
	isCents := len(number) == 2 && number[0] >= '0' && strings.TrimFunc(rest, isAfterCents) == ""
	switch {
	case inSup && isNote && rest == "":
		return "[" + number + "]", true
	case isCents && (namedCents || inSup && afterSign),
		isCents && !afterSign && (inSup || !apart) && isInPrice(before, rest, n),
		inSup && !apart && rest == "":
		return Superscript(number) + Collapse(rest), true
	}
	return "", false
}

// maxWrappers is how many elements around a number are looked at.
const maxWrappers = 3

// Superscript writes the digits and signs of a number raised.
func Superscript(number string) string {
	return mapDigits(strings.ReplaceAll(number, "−", "-"), "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
}

// mapDigits replaces the digits, and then plus and minus, with as many forms as are given.
func mapDigits(number, forms string) string {
	runes := []rune(forms)
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune("0123456789+-"[:len(runes)], r); i >= 0 {
			return runes[i]
		}
		return r
	}, number)
}

func endsWithDigit(text string) bool {
	return text != "" && '0' <= text[len(text)-1] && text[len(text)-1] <= '9'
}

func isAfterCents(r rune) bool { return r == '*' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }

// isInPrice reports whether a currency's sign stands before the number that ends before, or after n.
func isInPrice(before, rest string, n *html.Node) bool {
	const maxNumberBytes, maxSteps = 24, 4
	before = strings.TrimRight(before[max(0, len(before)-maxNumberBytes):], "0123456789.,")
	sign, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \u00a0"))
	for step := 0; step < maxSteps && n != nil && strings.TrimSpace(rest) == ""; step++ {
		if n = Next(n, nil); n != nil && n.Type == html.TextNode {
			rest = n.Data
		}
	}
	rest = strings.TrimSpace(rest)
	next, size := utf8.DecodeRuneInString(rest)
	return unicode.Is(unicode.Sc, sign) || unicode.Is(unicode.Sc, next) && !strings.ContainsAny(rest[size:min(len(rest), size+2)], "0123456789")
}
