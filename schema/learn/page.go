package learn

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A page is a document as a sequence of texts, in which each element covers a range.
type page struct {
	doc      *dom.Document
	values   value.Reader
	texts    []text
	elements []*html.Node // in document order
	covers   []extent     // of each of elements, for searches that visit them all
	extents  map[*html.Node]extent
	ids      map[string]bool
	blobs    func() []blob
	sections func() sections
	titleKey func() string // between spaces

	asides    map[*html.Node]bool
	grids     map[*html.Node]grid // by table
	positions map[*html.Node]int
	joins     map[bool]joined  // by whether lines are kept
	opens     map[string][]int // by extent

	// pointed has an example's Pointed places. It is empty for any other page.
	pointed map[*shape.Field][]int
	// peers are an example's Peers.
	peers []sample

	// stopped reports that the results are no longer wanted. Every search of the page then ends early.
	stopped func() bool
}

type text struct {
	node   *html.Node
	value  string
	spaced bool // from the text before it
	line   int
	// heading and pre say that it is in such an element. gap is the white space before it there, as written.
	heading, pre bool
	gap          string
}

// A stretch is a half-open range of indexes.
type stretch struct{ from, to int }

type extent struct {
	texts, elements stretch
	blocks          int // around an element, itself included
}

// A scope is where rules look: a whole page, or one record.
type scope struct {
	*page
	extent
	root *html.Node // a record's first element
	data []blob     // of a record in embedded JSON
}

func newPage(doc *dom.Document, stopped func() bool) *page {
	p := &page{
		doc: doc, values: value.NewReader(doc), stopped: stopped,
		extents: map[*html.Node]extent{}, asides: map[*html.Node]bool{}, grids: map[*html.Node]grid{},
		ids: map[string]bool{}, positions: map[*html.Node]int{}, joins: map[bool]joined{}, opens: map[string][]int{},
	}
	p.read(doc.Root, &text{}, 0, false)
	p.blobs, p.sections = sync.OnceValue(p.readBlobs), sync.OnceValue(p.readSections)
	p.titleKey = sync.OnceValue(func() string { return " " + headingKey(dom.Text(dom.Find(doc.Root, atom.Title))) + " " })
	return p
}

func (p *page) whole() scope { return scope{page: p, extent: p.extents[p.doc.Root]} }

// read appends n's texts; next holds the spacing due before the next one. Text that only an attribute hides is kept,
// since tabs and accordions hold real values.
func (p *page) read(n *html.Node, next *text, blocks int, mute bool) {
	if dom.IsBlock(n) {
		blocks++
	}
	start := extent{stretch{from: len(p.texts)}, stretch{from: len(p.elements)}, blocks}
	if n.Type == html.ElementNode {
		p.elements, p.covers = append(p.elements, n), append(p.covers, start)
		p.ids[dom.Attr(n, "id")] = true
	}
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Svg, atom.Textarea:
		mute = true
	}
	apart := dom.IsBlock(n) || n.DataAtom == atom.Br || n.DataAtom == atom.Title
	if apart {
		next.line++
	}
	heading, pre := next.heading || isHeading(n), next.pre || n.DataAtom == atom.Pre
	for c := range n.ChildNodes() {
		if next.heading, next.pre = heading, pre; c.Type == html.ElementNode {
			p.read(c, next, blocks, mute)
		} else if c.Type == html.TextNode && !mute {
			p.add(c, next)
		}
	}
	if apart {
		next.line++
	}
	start.texts.to, start.elements.to = len(p.texts), len(p.elements)
	p.extents[n] = start
	if n.Type == html.ElementNode {
		p.covers[start.elements.from] = start
	}
}

func (p *page) add(n *html.Node, next *text) {
	data := dom.Spelling(n)
	first, _ := utf8.DecodeRuneInString(data)
	next.spaced = next.spaced || unicode.IsSpace(first)
	if value := dom.Collapse(data); value != "" {
		t := *next
		t.node, t.value, next.gap = n, value, ""
		if t.pre {
			t.gap += n.Data[:len(n.Data)-len(strings.TrimLeftFunc(n.Data, unicode.IsSpace))]
			next.gap = n.Data[len(strings.TrimRightFunc(n.Data, unicode.IsSpace)):]
		}
		p.texts = append(p.texts, t)
		last, _ := utf8.DecodeLastRuneInString(data)
		next.spaced = unicode.IsSpace(last)
	} else if next.pre && len(next.gap) < maxContextBytes {
		next.gap += n.Data
	}
}

// around returns the smallest element that holds a stretch of texts, and how
// many elements lie between it and the text at index from.
func (p *page) around(s stretch, from int) (n *html.Node, steps int) {
	for n = p.texts[from].node.Parent; ; n, steps = n.Parent, steps+1 {
		if e := p.extents[n].texts; e.from <= s.from && e.to >= s.to {
			return n, steps
		}
	}
}

// aside reports whether n is in a menu, among related items, or crossed out.
func (p *page) aside(n *html.Node) bool {
	if n == nil || n.DataAtom == atom.Body {
		return false
	}
	is, known := p.asides[n]
	if !known {
		switch n.DataAtom {
		case atom.Nav, atom.Aside, atom.Footer, atom.Del, atom.S, atom.Strike, atom.Select:
			is = true
		default:
			is = p.aside(n.Parent) || vocab.Words("aside").In(vocab.Key(dom.Attr(n, "class")+" "+ownID(n)))
		}
		p.asides[n] = is
	}
	return is
}

// ownID returns n's id, unless that only spells the main heading that n opens with, and so tells of the page's subject.
func ownID(n *html.Node) string {
	id := dom.Attr(n, "id")
	if id == "" {
		return ""
	}
	if heading := dom.Child(n, atom.H1); heading != nil && squash(dom.Text(heading)) == squash(id) {
		return ""
	}
	return id
}

// bareLabel drops the colon and spaces around a label.
func bareLabel(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == ' ' || r == ':' || r == '：' })
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isFiller reports whether a text only separates others.
func isFiller(text string) bool { return strings.Trim(text, " :：-–|,·•") == "" }
