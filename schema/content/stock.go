package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// longestCommand is the most text, in bytes without spaces, that a stock phrase has.
const longestCommand = 64

// dropStockPhrases drops lines that are only interface text, such as "Add to basket" and "Click to expand", and
// template placeholders that a script has yet to fill.
func (o *outline) dropStockPhrases(root, title int) {
	for i, b := range o.within(root) {
		if b.literal || b.own.text == 0 || b.text != b.own.text || b.text > longestCommand || o.holds(i, title) || !o.isLine(i) {
			continue
		}
		text := ownText(b.node)
		if strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") {
			b.dropped = true
		} else if key := vocab.Key(text); vocab.Words("command")[key] || o.discussion && vocab.Words("forum-command")[key] {
			b.dropped = true
		}
	}
}

// isLine reports whether a box stands by itself, and not in a sentence, a heading, or a manual's list or table.
func (o *outline) isLine(i int) bool {
	for b := &o.boxes[i]; b.parent >= 0; b = &o.boxes[b.parent] {
		if dom.IsBlock(b.node) {
			tag := b.node.DataAtom
			return b.own.prose+b.own.headings == 0 && tag != atom.Dt && (o.discussion || tag != atom.Td && tag != atom.Li)
		}
		if o.boxes[b.parent].own.text > 1 {
			return false
		}
	}
	return false
}

func ownText(n *html.Node) (text string) {
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode {
			text += c.Data
		}
	}
	return strings.TrimSpace(text)
}
