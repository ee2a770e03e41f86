package regular

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxDepth is below the library's limit, so that only the library reports a page that is too deep.
	maxDepth = 500
	// blockSize is how many nodes, or attributes, are allocated at once.
	blockSize = 128
)

// tree is the document so far, and its stack of open elements.
type tree struct {
	document  *html.Node
	open      []*html.Node // the document first
	templates int          // how many of them are templates
	spare     []html.Node
	allowance int // bytes that may still be copied to join texts, which keeps joining linear
}

func newTree(sourceBytes int) tree {
	document := &html.Node{Type: html.DocumentNode}
	return tree{document: document, open: append(make([]*html.Node, 0, 32), document), allowance: 4 * sourceBytes}
}

func (t *tree) overgrown() bool { return len(t.open) > maxDepth || t.allowance < 0 }

func (t *tree) top() *html.Node { return t.open[len(t.open)-1] }

func (t *tree) pop() { t.open = t.open[:len(t.open)-1] }

func (t *tree) add(parent *html.Node, kind html.NodeType, data string) *html.Node {
	if len(t.spare) == 0 {
		t.spare = make([]html.Node, blockSize)
	}
	n := &t.spare[0]
	t.spare = t.spare[1:]
	n.Type, n.Data = kind, data
	parent.AppendChild(n)
	return n
}

func (t *tree) addText(text string) {
	switch last := t.top().LastChild; {
	case text == "":
	case last != nil && last.Type == html.TextNode:
		last.Data += text
		t.allowance -= len(last.Data)
	default:
		t.add(t.top(), html.TextNode, text)
	}
}

func (t *tree) push(tag atom.Atom, name string, attrs []html.Attribute) *html.Node {
	n := t.add(t.top(), html.ElementNode, name)
	n.DataAtom, n.Attr = tag, attrs
	t.open = append(t.open, n)
	return n
}

// find returns the position of the innermost open element with the tag, or 0 if there is none
// inside the nearest element that has one of the barrier's traits.
func (t *tree) find(tag atom.Atom, barrier traits) int {
	for i := len(t.open) - 1; i > 0; i-- {
		switch open := t.open[i].DataAtom; {
		case open == tag:
			return i
		case traitsOf(open)&barrier != 0:
			return 0
		}
	}
	return 0
}

// nearest returns the position of the innermost open element with one of the traits, or 0.
func (t *tree) nearest(wanted traits) int {
	i := len(t.open) - 1
	for i > 0 && traitsOf(t.open[i].DataAtom)&wanted == 0 {
		i--
	}
	return i
}

// close ends the element at position i, if i is not 0, and those inside it. It declines if one of
// those is a formatting element, which the standard would open again further on.
func (t *tree) close(i int) bool {
	if i == 0 {
		return true
	}
	for _, n := range t.open[i+1:] {
		if traitsOf(n.DataAtom)&formatting != 0 {
			return false
		}
	}
	t.open = t.open[:i]
	return true
}

func (t *tree) closeParagraph() bool { return t.close(t.find(atom.P, scope|button)) }
