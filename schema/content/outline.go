package content

import (
	"iter"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

// Minimum lengths, in bytes without spaces: for text to count as a sentence, and to count as more than a
// command such as "Add to basket".
const (
	shortestProse = 50
	shortestTitle = 20
)

// tally measures what an element holds. Text is counted in bytes, without whitespace.
type tally struct {
	text     int32
	linked   int32 // the part of text that is in links
	prose    int32 // the part of text that is in sentences
	titled   int32 // the part of linked that is long enough to be a title, unlike a menu item
	links    int32
	images   int32
	headings int32
	exhibits int32 // code blocks and tables with headers
}

func (t *tally) add(u tally) {
	t.text += u.text
	t.linked += u.linked
	t.titled += u.titled
	t.prose += u.prose
	t.links += u.links
	t.images += u.images
	t.headings += u.headings
	t.exhibits += u.exhibits
}

// weight says how much there is to read: sentences count in full, labels and links for less.
func (t tally) weight() int32 {
	return t.prose + max(0, t.text-t.linked+t.titled-t.prose)/2 + t.linked/8
}

func (t tally) mostlyLinks() bool { return t.linked*2 > t.text }

func (t tally) unlinkedShare() float64 { return 1 - float64(t.linked)/float64(t.text+1) }

// box is a visible element. Its descendants are the boxes after it, up to end.
type box struct {
	node        *html.Node
	parent, end int
	hint        hint
	inMain      bool // in the main landmark
	literal     bool // see place
	dropped     bool
	own         tally // its own text and, if it is a block, that block's prose
	tally             // own, and that of every descendant that is not dropped
}

// outline lists a page's visible elements in document order, the body first. Finding content is a
// few linear passes over it, which mark boxes as dropped and leave the tree as it is.
type outline struct {
	doc        *dom.Document
	unwanted   func(*html.Node) bool
	boxes      []box
	discussion bool // the page is a thread, so replies are content
}

// place is what an element inherits from those around it.
type place struct {
	parent  int
	inLink  bool
	literal bool // in code, a note or a data table, where class names describe the text and not the page
	inStory bool // in an article or the main landmark, whose header and footer are not the site's
}

// run is the inline text of one block.
type run struct{ text, linked int32 }

func measure(doc *dom.Document, root *html.Node, unwanted func(*html.Node) bool) *outline {
	elements := 1
	for range dom.Elements(root) {
		elements++
	}
	o := &outline{doc: doc, unwanted: unwanted, boxes: make([]box, 0, elements)}
	o.visit(root, place{parent: -1}, &run{})
	o.recount()
	return o
}

func (o *outline) visit(n *html.Node, at place, line *run) {
	i := len(o.boxes)
	o.boxes = append(o.boxes, box{node: n, parent: at.parent})
	b := &o.boxes[i] // stays valid: boxes has room for every element
	if !at.literal && i > 0 {
		b.hint = hintOf(n, at.inStory)
	}
	b.inMain = b.hint&landmark != 0 || i > 0 && o.boxes[at.parent].inMain
	at.parent = i
	b.note(&at)
	b.literal = at.literal
	isBlock := dom.IsBlock(n)
	if isBlock {
		line = &run{}
	}
	for c := n.FirstChild; c != nil && !isOpaque(n); c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			size := inkIn(c.Data)
			b.own.text += size
			line.text += size
			if at.inLink {
				b.own.linked += size
				line.linked += size
				if size >= shortestTitle {
					b.own.titled += size
				}
			}
		case c.Type == html.ElementNode && !o.unwanted(c):
			o.visit(c, at, line)
		}
	}
	if isBlock && line.text-line.linked >= shortestProse && line.linked*3 < line.text*2 {
		b.own.prose = line.text
	}
	b.end = len(o.boxes)
}

// note counts the element itself, and updates the place that its children inherit.
func (b *box) note(at *place) {
	switch n := b.node; n.DataAtom {
	case atom.A:
		if dom.HasAttr(n, "href") {
			b.own.links, at.inLink = 1, true
		}
	case atom.Img:
		b.own.images = 1
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		b.own.headings = 1
	case atom.Pre:
		b.own.exhibits, at.literal = 1, true
	case atom.Code:
		at.literal = true
	case atom.Table:
		if hasHeaderCell(n) {
			b.own.exhibits, at.literal = 1, true
		}
	case atom.Div:
		if markdown.IsStyledTable(n) {
			b.own.exhibits, at.literal = 1, true
		}
	case atom.Article, atom.Section:
		at.inStory = true
	}
	at.literal = at.literal || b.hint&note != 0
	at.inStory = at.inStory || b.hint&landmark != 0
}

func hasHeaderCell(table *html.Node) bool {
	return dom.Child(table, atom.Thead) != nil || dom.Child(dom.Child(dom.Child(table, atom.Tbody), atom.Tr), atom.Th) != nil
}

// isOpaque reports whether n's children are never written.
func isOpaque(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Svg, atom.Select, atom.Textarea, atom.Canvas, atom.Video, atom.Audio:
		return true
	}
	return false
}

func inkIn(text string) (size int32) {
	for i := range len(text) {
		if text[i] > ' ' {
			size++
		}
	}
	return size
}

// recount brings every box's tally up to date with what has been dropped.
func (o *outline) recount() {
	for i := range o.boxes {
		o.boxes[i].tally = o.boxes[i].own
	}
	for i := len(o.boxes) - 1; i > 0; i-- {
		if b := &o.boxes[i]; !b.dropped {
			o.boxes[b.parent].add(b.tally)
		}
	}
}

// within yields the boxes below root that are not dropped, in order. The loop's body may drop the
// box that it is given, and its descendants are then skipped.
func (o *outline) within(root int) iter.Seq2[int, *box] {
	return func(yield func(int, *box) bool) {
		for i := root + 1; i < o.boxes[root].end; i++ {
			b := &o.boxes[i]
			if !b.dropped && !yield(i, b) {
				return
			}
			if b.dropped {
				i = b.end - 1
			}
		}
	}
}

// children yields the boxes directly below parent that are not dropped.
func (o *outline) children(parent int) iter.Seq2[int, *box] {
	return func(yield func(int, *box) bool) {
		for i := parent + 1; i < o.boxes[parent].end; i = o.boxes[i].end {
			if b := &o.boxes[i]; !b.dropped && !yield(i, b) {
				return
			}
		}
	}
}

// holds reports whether box inner is outer or lies below it.
func (o *outline) holds(outer, inner int) bool { return outer <= inner && inner < o.boxes[outer].end }

// source returns what is left below root as a markdown.Source.
func (o *outline) source(root int) markdown.Source {
	dropped := map[*html.Node]bool{}
	for i := root + 1; i < o.boxes[root].end; i++ {
		if b := &o.boxes[i]; b.dropped {
			dropped[b.node] = true
			i = b.end - 1
		}
	}
	omit := func(n *html.Node) bool { return dropped[n] || o.unwanted(n) }
	return markdown.Source{Doc: o.doc, Roots: []*html.Node{o.boxes[root].node}, Omit: omit}
}
