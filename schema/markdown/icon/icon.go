// Package icon recognises the pictures and boxes that stand for a word, such as a tick in a comparison of plans.
package icon

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// An Answer is what an icon says of the thing beside it.
type Answer int

// The answers.
const (
	None Answer = iota
	Yes
	No
	Dash // no, but only where other items say yes; it is also a bullet
)

// An Icon is a drawing, a picture, a glyph of an icon font, or a box to tick.
type Icon struct {
	Label    string // the page's own words for it
	Answer   Answer
	Box      bool   // a checkbox or a radio button
	Ligature string // the name that an icon font draws as the icon
}

// Word returns what the icon says, or "".
func (i Icon) Word() string {
	return cmp.Or(i.Label, [...]string{None: "", Yes: "Yes", No: "No", Dash: "No"}[i.Answer])
}

// longestName is the length, in bytes, beyond which a text is neither an icon's name nor an answer.
const longestName = 64

// MayBe is a quick test that most elements other than icons fail.
func MayBe(n *html.Node) bool {
	return n.DataAtom == atom.Svg || n.DataAtom == atom.Img || n.DataAtom == atom.Input ||
		(mayBeIcon(n.DataAtom) || n.DataAtom == atom.Button) && (isTextless(n) || IsLigature(n))
}

// Of reads n as an icon, and reports whether it is one.
func Of(n *html.Node) (i Icon, ok bool) {
	switch role := dom.Attr(n, "role"); {
	case n.DataAtom == atom.Input:
		kind := strings.ToLower(dom.Attr(n, "type"))
		return box(dom.HasAttr(n, "checked")), kind == "checkbox" || kind == "radio"
	case (role == "checkbox" || role == "switch" || role == "radio") && isTextless(n):
		return box(dom.Attr(n, "aria-checked") == "true"), true
	case n.DataAtom == atom.Svg:
		i = Icon{Label: cmp.Or(Label(n), svgTitle(n)), Answer: cmp.Or(namedAnswer(n), drawnAnswer(n))}
	case n.DataAtom == atom.Img:
		file, _, _ := strings.Cut(path.Base(dom.Attr(n, "src")), ".")
		i = Icon{Label: cmp.Or(dom.Collapse(dom.Attr(n, "alt")), Label(n))}
		if i.Label == "" {
			i.Answer = cmp.Or(namedAnswer(n), answerOfName(file, false))
		}
	case len(n.Attr) == 0 && n.DataAtom != 0 || !mayBeIcon(n.DataAtom):
		return i, false
	case IsLigature(n):
		name := strings.TrimSpace(n.FirstChild.Data)
		i = Icon{Label: Label(n), Answer: answerOfName(name, true), Ligature: strings.ReplaceAll(name, "_", " ")}
	case !isTextless(n):
		return i, false
	default:
		if i = (Icon{Label: Label(n), Answer: namedAnswer(n)}); i == (Icon{}) {
			return i, false
		}
	}
	if answer := AnswerOf(i.Label); answer != None {
		i.Answer = answer
	} else if answer := answerOfName(i.Label, true); answer != None { // drawing programs give the icon's name as its title
		i.Label, i.Answer = "", answer
	}
	return i, true
}

// OfCell returns the word for an empty cell that a style sheet draws an answer in, or "".
func OfCell(n *html.Node) string {
	if label := Label(n); AnswerOf(label) != None {
		return label
	}
	if dom.PrevElement(n) == nil { // there, "no" is a number and "check" selects the row
		return ""
	}
	return Icon{Answer: namedAnswer(n)}.Word()
}

func box(checked bool) Icon {
	if checked {
		return Icon{Answer: Yes, Box: true}
	}
	return Icon{Answer: No, Box: true}
}

func mayBeIcon(tag atom.Atom) bool {
	return tag == atom.I || tag == atom.Span || tag == atom.Em || tag == atom.B || tag == atom.Div || tag == atom.Abbr || tag == 0
}

// Label returns the words that an element's attributes give it.
func Label(n *html.Node) string {
	return dom.Collapse(cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n, "data-original-title"), dom.Attr(n, "data-bs-original-title")))
}

// IsSmall reports whether a picture's size, class or address says that it is an icon, and no photograph.
func IsSmall(img *html.Node) bool {
	const widest = 48 // pixels
	width, err := strconv.Atoi(dom.Attr(img, "width"))
	src := dom.Attr(img, "src")
	return err == nil && width <= widest || strings.Contains(dom.Attr(img, "class"), "icon") ||
		!strings.HasPrefix(src, "data:") && (strings.Contains(src, "icon") || strings.HasSuffix(src, ".svg")) && dom.ImageRef(img) == src
}

func svgTitle(n *html.Node) string {
	if title := dom.Child(n, atom.Title); title != nil {
		return dom.Collapse(dom.RawText(title))
	}
	return ""
}

// isTextless reports whether n is small, and holds nothing to read, follow or tick.
func isTextless(n *html.Node) bool {
	const mostNodes = 24
	c := n.FirstChild
	for range mostNodes {
		switch {
		case c == nil:
			return true
		case c.DataAtom == atom.Svg:
			c = dom.After(c, n)
		case c.Type == html.TextNode && HasText(c.Data), c.Type == html.ElementNode && !mayBeIcon(c.DataAtom):
			return false
		default:
			c = dom.Next(c, n)
		}
	}
	return false
}

// HasText reports whether s has more than white space and the private characters of icon fonts.
func HasText(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsSpace(r) && !dom.IsInvisible(r) && (r < 0xe000 || r > 0xf8ff) })
}

// IsLigature reports whether n's text is a name that its font draws as an icon.
func IsLigature(n *html.Node) bool {
	c := n.FirstChild
	if c == nil || c != n.LastChild || c.Type != html.TextNode || len(c.Data) > longestName {
		return false
	}
	class := dom.Attr(n, "class")
	return n.Data == "mat-icon" || n.Data == "md-icon" || strings.Contains(class, "material-icons") || strings.Contains(class, "material-symbols")
}

// namedAnswer reads the icon's name from a class, or from an attribute in which an icon set keeps it.
func namedAnswer(n *html.Node) (answer Answer) {
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				answer = cmp.Or(answer, answerOfName(class, false))
			}
		case "data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name", "fonticon":
			answer = cmp.Or(answer, answerOfName(a.Val, true))
		}
	}
	return answer
}

// drawnAnswer reads the symbol that a drawing uses, or knows the drawing by its first stroke.
func drawnAnswer(svg *html.Node) Answer {
	for c := range dom.Children(svg) {
		if _, symbol, ok := strings.Cut(dom.Attr(c, "href"), "#"); ok && c.Data == "use" {
			return answerOfName(symbol, true)
		}
		if c.Data == "path" && dom.NextElement(c) == nil && dom.PrevElement(c) == nil {
			return answerOfStroke(dom.Attr(c, "d"))
		}
	}
	return None
}
