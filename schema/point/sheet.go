// Package point lets a person correct extraction by pointing. It gives a page as inert text with each value marked, reads
// what was pointed at as a value, and turns such corrections into examples.
package point

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/value"
)

// MaxNodes bounds the elements and texts of a page that is shown. A browser takes seconds to lay out more.
const MaxNodes = 150_000

// A Node is an element or a text of a page. It carries no script, style or attribute of the page's.
type Node struct {
	// Tag is one of a few that give text its structure. A text has none.
	Tag      string  `json:"tag,omitempty"`
	Children []*Node `json:"children,omitempty"`
	Columns  int     `json:"columns,omitempty"`
	Rows     int     `json:"rows,omitempty"`
	// Hidden says that the page does not show the element at first.
	Hidden bool `json:"hidden,omitempty"`

	Text string `json:"text,omitempty"`
	// Run numbers, from 1, a text that is more than white space.
	Run int `json:"run,omitempty"`
	// Place is where a run is, as schema.Pointed counts.
	Place int `json:"place,omitempty"`
	// Link and Picture are addresses to read as values, and never to load.
	Link    string `json:"link,omitempty"`
	Picture string `json:"picture,omitempty"`
	// Machine says that the text is written for programs.
	Machine bool `json:"machine,omitempty"`
}

// A Sheet is a page as numbered runs of text: first those of its body, and then those of its data.
type Sheet struct {
	Body *Node

	doc    *dom.Document
	values value.Reader
	nodes  int
	runs   []run
	// shown is the runs of the body, and spans those of each element.
	shown span
	spans map[*html.Node]span
	// places numbers the elements.
	places map[*html.Node]int
	// letters holds every run's key, one after another.
	letters strings.Builder
	// line is the end of the text so far, since a block began.
	line string
}

type run struct {
	*Node
	// from and to are its place in letters.
	from, to int
	// group and name place a run of the page's data.
	group, name string
}

// A span is a half-open range of runs.
type span struct{ from, to int }

// NewSheet fails for a page of more than MaxNodes.
func NewSheet(doc *dom.Document) (*Sheet, error) {
	s := &Sheet{doc: doc, values: value.NewReader(doc), spans: map[*html.Node]span{}, places: map[*html.Node]int{}}
	for n := range dom.Elements(doc.Root) {
		s.places[n] = len(s.places) + 1
	}
	s.Body = &Node{Tag: "div", Children: s.children(doc.Body(), "")}
	if s.nodes > MaxNodes {
		return nil, errcode.Errorf(errcode.TooLarge, "The page has more than %d elements and texts, which is too many to show.", MaxNodes)
	}
	s.shown = span{0, len(s.runs)}
	s.spans[doc.Body()] = s.shown
	s.addData()
	return s, nil
}

func (s *Sheet) children(parent *html.Node, link string) (nodes []*Node) {
	for n := parent.FirstChild; n != nil && s.nodes <= MaxNodes; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			nodes = append(nodes, s.add(&Node{Text: s.spell(n), Place: s.places[parent], Link: link}))
		case html.ElementNode:
			if dom.IsBlock(n) || n.DataAtom == atom.Br {
				s.line = ""
			}
			from := len(s.runs)
			nodes = append(nodes, s.element(n, link)...)
			s.spans[n] = span{from, len(s.runs)}
		default:
		}
	}
	return nodes
}

// spell gives a text as extraction reads it, so that raised cents do not join the number before them.
func (s *Sheet) spell(n *html.Node) string {
	const lineKept = 64
	text, before := dom.Spelling(n), strings.TrimRightFunc(s.line, unicode.IsSpace)
	if raised, ok := dom.Raised(before, n, before != s.line || text != strings.TrimLeftFunc(text, unicode.IsSpace)); ok {
		text = raised + text[len(strings.TrimRightFunc(text, unicode.IsSpace)):]
	}
	s.line += text
	s.line = s.line[max(0, len(s.line)-lineKept):]
	return text
}

// element gives no node for an element with nothing to read, and only the children of one that adds no structure.
func (s *Sheet) element(n *html.Node, link string) []*Node {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Noembed, atom.Noframes, atom.Iframe, atom.Svg, atom.Title, atom.Datalist:
		return nil
	case atom.Template:
		if dom.Hidden(n) {
			return nil
		}
	case atom.A:
		link = s.address(dom.Attr(n, "href"))
	default:
	}
	from, element := len(s.runs), &Node{Tag: tagOf(n), Hidden: dom.Hidden(n)}
	if element.Children = s.children(n, link); len(s.runs) == from {
		element.Children = append(element.Children, s.standIn(n, link)...)
	}
	switch isCell := n.DataAtom == atom.Td || n.DataAtom == atom.Th; {
	case isCell:
		element.Columns, _ = strconv.Atoi(dom.Attr(n, "colspan")) // a browser takes any other text for 1 too
		element.Rows, _ = strconv.Atoi(dom.Attr(n, "rowspan"))
	case n.DataAtom == atom.Br || n.DataAtom == atom.Hr:
	case len(s.runs) == from, element.Tag == "span" && !element.Hidden && len(element.Children) == 1:
		return element.Children
	}
	s.nodes++
	return []*Node{element}
}

// standIn gives an element that has no text a run for its picture, its link or its value.
func (s *Sheet) standIn(n *html.Node, link string) []*Node {
	text := &Node{Place: s.places[n], Link: link}
	switch {
	case n.DataAtom == atom.Img:
		if text.Picture = s.address(dom.ImageRef(n)); text.Picture != "" {
			text.Text = cmp.Or(dom.Collapse(dom.Attr(n, "alt")), path.Base(strings.Split(text.Picture, "?")[0]))
		}
	case n.DataAtom == atom.A && link != "":
		text.Text = cmp.Or(dom.Collapse(dom.Attr(n, "aria-label")), dom.Collapse(dom.Attr(n, "title")), "link")
	case n.DataAtom == atom.Input && !strings.EqualFold(dom.Attr(n, "type"), "password"):
		text.Text, text.Machine = dom.Attr(n, "value"), true
	default:
		text.Text, text.Machine = dom.Attr(n, "content"), true
	}
	if strings.TrimSpace(text.Text) == "" {
		return nil
	}
	return []*Node{s.add(text)}
}

func (s *Sheet) address(ref string) string {
	if address, ok := s.doc.Resolve(ref); ok && ref != "" && dom.IsAddress(address) {
		return address
	}
	return ""
}

// add makes a run of a text, unless it is white space.
func (s *Sheet) add(text *Node) *Node {
	if s.nodes++; dom.Collapse(text.Text) == "" {
		return &Node{Text: text.Text}
	}
	from := s.letters.Len()
	if text.Picture == "" {
		s.letters.WriteString(keyOf(text.Text))
	}
	s.runs = append(s.runs, run{Node: text, from: from, to: s.letters.Len()})
	text.Run = len(s.runs)
	return text
}

// keyOf keeps a text's letters and digits, in lower case.
func keyOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func tagOf(n *html.Node) string {
	if dom.HasToken(n, "role", "navigation") {
		return "aside"
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.P, atom.Pre, atom.Blockquote, atom.Br, atom.Hr,
		atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd,
		atom.Table, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Th, atom.Td,
		atom.B, atom.Strong, atom.I, atom.Em, atom.S, atom.Sub, atom.Sup, atom.Code:
		return n.Data
	case atom.Del, atom.Strike:
		return "s"
	case atom.Nav, atom.Footer, atom.Aside, atom.Select:
		return "aside"
	case atom.Article:
		return "section"
	default:
	}
	if dom.IsBlock(n) {
		return "div"
	}
	return "span"
}
