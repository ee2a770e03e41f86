package evidence

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// An outline is the page as a reader meets it: runs of text in order, inside
// nested boxes. Any box's text, size and place follow from two indexes.
type outline struct {
	runs  []run
	boxes []*box // in document order
}

// A run is one text node that is not blank.
type run struct {
	text    string
	box     *box
	offset  int  // bytes of text before it
	newLine bool // a block or a line break comes before it
	spaced  bool // white space comes before it
}

// A box is an element, which holds runs[from:to].
type box struct {
	node                *html.Node
	parent, child, next *box
	from, to            int
	hidden              bool
	firstTeaser         bool // among its siblings; see Page.isCard
	zones               zone // see Page.zonesOf
	grid                grid // see Page.isCard
}

func (b *box) tag() atom.Atom { return b.node.DataAtom }

func (b *box) holds(i int) bool { return b.from <= i && i < b.to }

func (b *box) empty() bool { return b.from == b.to }

// within returns the nearest of b and its first few ancestors that has one of the tags.
func (b *box) within(levels int, tags ...atom.Atom) *box {
	for ; b != nil && levels >= 0; b, levels = b.parent, levels-1 {
		for _, tag := range tags {
			if b.tag() == tag {
				return b
			}
		}
	}
	return nil
}

// nextFilled returns the next sibling that holds text.
func (b *box) nextFilled() *box {
	for b = b.next; b != nil && b.empty(); b = b.next {
	}
	return b
}

type outliner struct {
	outline
	slab            []box
	offset          int
	newLine, spaced bool
}

// outlineOf outlines a body that has at most the given number of elements.
func outlineOf(body *html.Node, elements int) *outline {
	o := &outliner{newLine: true, slab: make([]box, elements)}
	o.runs, o.boxes = make([]run, 0, elements), make([]*box, 0, elements)
	if body != nil {
		o.add(body, nil)
	}
	return &o.outline
}

func (o *outliner) add(n *html.Node, parent *box) *box {
	b := &o.slab[0]
	o.slab = o.slab[1:]
	// A hidden box is kept, since closed tabs hold specifications. Pages hide the body itself until a script has run.
	*b = box{node: n, parent: parent, from: len(o.runs), hidden: parent != nil && (parent.hidden || dom.Hidden(n))}
	o.boxes = append(o.boxes, b)
	breaks := n.DataAtom == atom.Br || dom.IsBlock(n)
	o.newLine = o.newLine || breaks
	link := &b.child
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.TextNode {
			o.addText(child.Data, b)
		} else if child.Type == html.ElementNode && isReadable(child) {
			*link = o.add(child, b)
			link = &(*link).next
		}
	}
	o.newLine = o.newLine || breaks
	b.to = len(o.runs)
	return b
}

func (o *outliner) addText(data string, b *box) {
	if strings.Contains(data, "\xe2\x80") {
		data = strings.Map(dropInvisible, data)
	}
	text := dom.Collapse(data)
	if text == "" {
		o.spaced = o.spaced || data != ""
		return
	}
	o.runs = append(o.runs, run{text, b, o.offset, o.newLine, o.spaced || data[0] != text[0]})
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
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Svg, atom.Select, atom.Textarea, atom.Iframe, atom.Title, atom.Object:
		return false
	}
	return true
}

// size returns the bytes of text in runs[from:to].
func (o *outline) size(from, to int) int {
	if from >= to {
		return 0
	}
	return o.runs[to-1].offset + len(o.runs[to-1].text) - o.runs[from].offset
}

// lines returns the text of runs[from:to], without what is hidden beside visible text.
func (o *outline) lines(from, to int) []string {
	if to == from+1 {
		return []string{o.runs[from].text}
	}
	visible := false
	for i := from; i < to && !visible; i++ {
		visible = !o.runs[i].box.hidden
	}
	var lines []string
	var line strings.Builder
	for _, r := range o.runs[from:to] {
		if r.newLine && line.Len() > 0 {
			lines = append(lines, line.String())
			line.Reset()
		}
		if r.box.hidden && visible {
			continue
		}
		if r.spaced && line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(r.text)
	}
	if line.Len() > 0 {
		lines = append(lines, line.String())
	}
	return lines
}

// text returns runs[from:to] on one line.
func (o *outline) text(from, to int) string { return strings.Join(o.lines(from, to), " ") }

// maxLineRuns bounds how far a line is followed in either direction.
const maxLineRuns = 60

// lineEnd returns the index after the last run of i's line.
func (o *outline) lineEnd(i int) int {
	end := i + 1
	for end < len(o.runs) && !o.runs[end].newLine && end-i < maxLineRuns {
		end++
	}
	return end
}

// lineStart returns the first run of i's line.
func (o *outline) lineStart(i int) int {
	start := i
	for start > 0 && !o.runs[start].newLine && i-start < maxLineRuns {
		start--
	}
	return start
}

// holder returns the outermost box that holds runs[from:to] and nothing else, or nil.
func (o *outline) holder(from, to int) *box {
	var found *box
	for b := o.runs[from].box; b != nil && b.from == from && b.to <= to; b = b.parent {
		if b.to == to {
			found = b
		}
	}
	return found
}
