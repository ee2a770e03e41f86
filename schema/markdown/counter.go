package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// counterStyle is how a list writes its numbers, named as in the type attribute.
type counterStyle byte

const (
	unnumbered counterStyle = 0
	decimal    counterStyle = '1'
	lowerAlpha counterStyle = 'a'
	upperAlpha counterStyle = 'A'
	lowerRoman counterStyle = 'i'
	upperRoman counterStyle = 'I'
	lowerGreek counterStyle = 'g'
)

// counterStyles holds the values of the type attribute and of list-style-type.
var counterStyles = map[string]counterStyle{
	"1": decimal, "a": lowerAlpha, "A": upperAlpha, "i": lowerRoman, "I": upperRoman,
	"decimal": decimal, "decimal-leading-zero": decimal, "lower-alpha": lowerAlpha, "lower-latin": lowerAlpha,
	"upper-alpha": upperAlpha, "upper-latin": upperAlpha, "lower-roman": lowerRoman, "upper-roman": upperRoman,
	"lower-greek": lowerGreek, "disc": unnumbered, "circle": unnumbered, "square": unnumbered,
}

// A counter is an item's number, and how it is shown.
type counter struct {
	style  counterStyle
	number int
}

func (c counter) isMarkdownNumber() bool {
	const largest = 999_999_999 // in CommonMark
	return c.style == decimal && 0 <= c.number && c.number <= largest
}

// label returns the marker that a browser shows, or "" for a bullet. Numbers outside a style's range are decimal.
func (c counter) label() string {
	const largestRoman = 3999
	text := ""
	switch {
	case c.style == unnumbered:
		return ""
	case c.style == decimal || c.number < 1:
	case c.style == lowerAlpha || c.style == upperAlpha:
		text = alphabetic(c.number, []rune("abcdefghijklmnopqrstuvwxyz"))
	case c.style == lowerGreek:
		text = alphabetic(c.number, []rune("αβγδεζηθικλμνξοπρστυφχψω"))
	case c.number <= largestRoman:
		text = roman(c.number)
	}
	if text == "" {
		text = strconv.Itoa(c.number)
	} else if c.style == upperAlpha || c.style == upperRoman {
		text = strings.ToUpper(text)
	}
	return text + "."
}

func alphabetic(n int, letters []rune) (text string) {
	for ; n > 0; n = (n - 1) / len(letters) {
		text = string(letters[(n-1)%len(letters)]) + text
	}
	return text
}

func roman(n int) (text string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text += strings.Repeat(signs[i], n/value)
		n %= value
	}
	return text
}

// styleOf returns the style that a list or an item declares, or else fallback. A numbered list that hides its markers
// keeps its numbers, since a style sheet usually draws them.
func styleOf(n *html.Node, fallback counterStyle) counterStyle {
	if len(n.Attr) == 0 {
		return fallback
	}
	if style, ok := counterStyles[dom.Attr(n, "type")]; ok {
		fallback = style
	}
	for property, value := range declarations(dom.Attr(n, "style")) {
		for word := range strings.FieldsSeq(value) {
			if style, ok := counterStyles[word]; ok && (property == "list-style-type" || property == "list-style") {
				fallback = style
			}
		}
	}
	return fallback
}

// maxQuillLevel is the deepest indentation that Quill has a style for.
const maxQuillLevel = 9

// numbering counts the items of one list.
type numbering struct {
	style counterStyle
	step  int
	last  [maxQuillLevel + 1]int // by level
}

func newNumbering(list *html.Node, children []*html.Node) numbering {
	if list.DataAtom != atom.Ol {
		return numbering{style: styleOf(list, unnumbered), step: 1}
	}
	n, start := numbering{style: styleOf(list, decimal), step: 1}, 1
	if dom.HasAttr(list, "reversed") {
		n.step, start = -1, 0
		for _, c := range children {
			if c.DataAtom == atom.Li && !dom.Hidden(c) {
				start++
			}
		}
	}
	n.last[0] = integer(list, "start", start) - n.step
	return n
}

func (n *numbering) next(item *html.Node) (level int, c counter) {
	c.style = n.style
	if _, rest, ok := strings.Cut(dom.Attr(item, "class"), "ql-indent-"); ok && rest != "" && '1' <= rest[0] && rest[0] <= '9' {
		if level = int(rest[0] - '0'); c.style == decimal {
			c.style = [...]counterStyle{decimal, lowerAlpha, lowerRoman}[level%3]
		}
	}
	clear(n.last[level+1:])
	switch dom.Attr(item, "data-list") {
	case "bullet", "checked", "unchecked":
		return level, counter{}
	}
	n.last[level] = integer(item, "value", n.last[level]+n.step)
	return level, counter{styleOf(item, c.style), n.last[level]}
}

func integer(n *html.Node, attribute string, fallback int) int {
	if text := dom.Attr(n, attribute); text != "" {
		if value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32); err == nil {
			return int(value)
		}
	}
	return fallback
}
