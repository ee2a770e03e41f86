// Package outline lays a page out as a reader meets it: runs of text in order, inside nested boxes, under headings.
// It is the one view of a page's structure that fields, lists and main content are read from.
package outline

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// An Outline serves one goroutine. Any box's text, size and place follow from two indexes into Runs.
type Outline struct {
	Runs  []Run
	Boxes []*Box // in document order, the root first

	sections    []*Section
	topSections int // those headed by h1
	cards
}

// A Run is one text node that is not blank, with its white space collapsed.
type Run struct {
	Text    string
	Node    *html.Node
	Box     *Box
	Offset  int  // bytes of text before it
	NewLine bool // a block or a line break comes before it
	Spaced  bool // white space comes before it
}

// A Span is Runs[From:To].
type Span struct{ From, To int }

// Holds reports whether run i is in the span.
func (s Span) Holds(i int) bool { return s.From <= i && i < s.To }

// Empty reports whether the span has no text.
func (s Span) Empty() bool { return s.From >= s.To }

// A Box is an element, with the span of its text.
type Box struct {
	Span
	Node                *html.Node
	Parent, Child, Next *Box
	Index, End          int  // it is Boxes[Index], and its descendants follow it up to Boxes[End]
	Hidden              bool // by its own markup or classes, or an ancestor's; kept, since closed tabs hold content
}

// Tag returns the element's tag.
func (b *Box) Tag() atom.Atom { return b.Node.DataAtom }

// Attr returns the value of the element's attribute, or "".
func (b *Box) Attr(name string) string { return dom.Attr(b.Node, name) }

// Contains reports whether inner is b or lies below it.
func (b *Box) Contains(inner *Box) bool { return b.Index <= inner.Index && inner.Index < b.End }

// Children yields the boxes directly below b.
func (b *Box) Children() iter.Seq[*Box] {
	return func(yield func(*Box) bool) {
		for child := b.Child; child != nil && yield(child); {
			child = child.Next
		}
	}
}

// Within returns the nearest of b and its first few ancestors that has one of the tags, or nil.
func (b *Box) Within(levels int, tags ...atom.Atom) *Box {
	for ; b != nil && levels >= 0; b, levels = b.Parent, levels-1 {
		if slices.Contains(tags, b.Tag()) {
			return b
		}
	}
	return nil
}

// NextFilled returns the next sibling that holds text, or nil.
func (b *Box) NextFilled() *Box {
	for b = b.Next; b != nil && b.Empty(); {
		b = b.Next
	}
	return b
}

// Of outlines the element root, which may be nil. The root is never hidden, since pages hide their body until a script has run.
func Of(root *html.Node) *Outline {
	if root == nil {
		return &Outline{}
	}
	elements := 1
	for range dom.Elements(root) {
		elements++
	}
	o := &outliner{newLine: true, slab: make([]Box, elements)}
	o.Runs, o.Boxes = make([]Run, 0, elements), make([]*Box, 0, elements)
	o.add(root, nil)
	return &o.Outline
}

type outliner struct {
	Outline
	slab            []Box
	offset          int
	newLine, spaced bool
}

func (o *outliner) add(n *html.Node, parent *Box) *Box {
	b := &o.slab[len(o.Boxes)]
	*b = Box{Span: Span{From: len(o.Runs)}, Node: n, Parent: parent, Index: len(o.Boxes), Hidden: parent != nil && (parent.Hidden || dom.Hidden(n) || hasHidingClass(n))}
	o.Boxes = append(o.Boxes, b)
	breaks := n.DataAtom == atom.Br || dom.IsBlock(n) || IsTypedHeading(n)
	o.newLine = o.newLine || breaks
	link := &b.Child
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.TextNode {
			o.addText(child, b)
		} else if child.Type == html.ElementNode && isReadable(child) {
			*link = o.add(child, b)
			link = &(*link).Next
		}
	}
	o.newLine = o.newLine || breaks
	b.To, b.End = len(o.Runs), len(o.Boxes)
	return b
}

func (o *outliner) addText(n *html.Node, b *Box) {
	data := dom.Spelling(n)
	if strings.Contains(data, "\xe2\x80") {
		data = strings.Map(dropInvisible, data)
	}
	text := dom.Collapse(data)
	if text == "" {
		o.spaced = o.spaced || data != ""
		return
	}
	o.Runs = append(o.Runs, Run{text, n, b, o.offset, o.newLine, o.spaced || data[0] != text[0]})
	o.offset += len(text)
	o.newLine, o.spaced = false, data[len(data)-1] != text[len(text)-1]
}

// dropInvisible drops the zero-width space and the marks of writing direction.
func dropInvisible(r rune) rune {
	if r == '\u200b' || r == '\u200e' || r == '\u200f' {
		return -1
	}
	return r
}

func isReadable(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Svg, atom.Select, atom.Textarea, atom.Iframe, atom.Title, atom.Object, atom.Head:
		return false
	case atom.Template:
		return !dom.Hidden(n)
	}
	return true
}

// hasHidingClass recognises the classes with which CSS frameworks hide an element, unless another shows it on wide screens.
func hasHidingClass(n *html.Node) (hides bool) {
	classes := dom.Attr(n, "class")
	if !strings.Contains(classes, "hidden") && !strings.Contains(classes, "d-none") && !strings.Contains(classes, "sr-only") {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		switch {
		case class == "hidden" || class == "tw-hidden" || class == "is-hidden" || class == "d-none" || class == "sr-only" || class == "visually-hidden":
			hides = true
		case strings.Contains(class, ":") || strings.HasPrefix(class, "d-"):
			return false
		}
	}
	return hides
}
