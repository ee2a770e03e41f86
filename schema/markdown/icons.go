package markdown

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/icon"
)

const (
	ticked   = "[x]"
	unticked = "[ ]"
)

// A holder is a cell, a list item or a definition: a place in which an icon may be a value.
type holder struct {
	node   *html.Node
	isCell bool
	inLink bool // the icon at hand is in a link within it
}

// holding is what a holder says.
type holding struct {
	text     string      // its first words, apart from notes' markers
	answered bool        // a part of its text is an answer, or is for screen readers
	answer   icon.Answer // that of its first icon that has one
	marker   *html.Node  // that icon
	leading  bool        // that icon comes before all text
}

// answers records which answers the items of a list give.
type answers [icon.Dash + 1]bool

// icon writes n if it is an icon that says something, and reports whether there is no more of n to write.
func (w *writer) icon(n *html.Node) bool {
	if len(n.Attr) == 0 && n.DataAtom != atom.Svg && n.DataAtom != 0 || !icon.MayBe(n) {
		return false
	}
	h := w.holderOf(n)
	if h.node == nil && !icon.IsLigature(n) {
		return false
	}
	i, ok := icon.Of(n)
	if !ok || n.DataAtom == atom.Img && i.Label != "" && w.hasTargets() && w.imageURL(n) != "" {
		return false
	}
	if h.node == nil {
		w.space = true
		return i.Answer == icon.None
	}
	if h.inLink { // it shows what the link does
		i.Answer, i.Ligature = icon.None, ""
	}
	held := w.holding(h.node)
	word := ""
	switch {
	case i.Box && held.text != "":
		w.box(n, h, i, held)
		return true
	case held.text == "" && !held.answered:
		word = w.wordAlone(n, h, i)
	case n == held.marker && !held.answered && w.marksText(h, held) && !strings.EqualFold(i.Word(), held.text):
		if word = i.Word(); held.leading && !strings.HasPrefix(held.text, "(") {
			word += ":"
		}
	}
	if word == "" {
		w.space = w.space || i.Ligature != ""
		return i.Ligature != ""
	}
	w.space = true
	if w.text(word); held.text != "" && held.leading {
		w.labelEnd = len(w.out)
	}
	w.space = true
	return true
}

// wordAlone returns the word for an icon that has no text beside it.
func (w *writer) wordAlone(n *html.Node, h holder, i icon.Icon) string {
	switch {
	case i.Box && i.Answer == icon.No && !dom.HasAttr(n, "disabled") && (!h.isCell || dom.PrevElement(h.node) == nil || !w.hasTick(h.node.Parent.Parent)):
		return "" // it is there to select the row, to fold the item, or to be filled in
	case !h.isCell && (h.inLink || dom.HasAttr(n, "tabindex") && i.Answer == icon.None || n.DataAtom == atom.Img && i.Answer == icon.None && !icon.IsSmall(n)):
		return "" // a share bar or a gallery
	case h.inLink && dom.IsBlock(n):
		return "" // a link that is drawn as a button
	case i.Label == "" && !i.Box && n.DataAtom != atom.Img && w.holding(h.node).marker == n:
		return cmp.Or(icon.Label(h.node), i.Word())
	}
	return cmp.Or(i.Word(), i.Ligature)
}

// marksText reports whether an icon says that the text beside it holds or does not. Ticks alone are bullets, and
// a cross after the text may be there to remove it.
func (w *writer) marksText(h holder, held holding) bool {
	if held.answer == icon.No && held.leading {
		return true
	}
	if h.isCell {
		return held.answer != icon.Dash && strings.HasPrefix(held.text, "(") || held.answer == icon.Yes && !held.leading
	}
	given := w.answersIn(h.node.Parent)
	return given[icon.Yes] && (given[icon.No] || given[icon.Dash])
}

// box writes a checkbox or radio button that has a label. Radio buttons of which none is chosen say nothing.
func (w *writer) box(n *html.Node, h holder, i icon.Icon, held holding) {
	isRadio := strings.EqualFold(dom.Attr(n, "type"), "radio")
	if held.answered && h.isCell && held.marker == n && icon.AnswerOf(held.text) == i.Answer || isRadio && !h.isCell && !w.answersIn(h.node.Parent)[icon.Yes] {
		return
	}
	w.space = true
	if i.Answer == icon.Yes {
		w.label(ticked)
	} else {
		w.label(unticked)
	}
	if !held.leading {
		w.labelEnd = 0
	}
}

// holderOf returns the holder that n is in. It has no node if there is none, or if n is a part of a button.
func (w *writer) holderOf(n *html.Node) (h holder) {
	const farthest = 6 // levels
	for range farthest {
		if n = n.Parent; n == nil || n.DataAtom == atom.Button || dom.Attr(n, "role") == "button" {
			break
		}
		switch role := dom.Attr(n, "role"); {
		case n.DataAtom == atom.Td, n.DataAtom == atom.Th, n == w.cellNode, role == "cell", role == "gridcell":
			h.node, h.isCell = n, true
			return h
		case n.DataAtom == atom.Li, n.DataAtom == atom.Dd, role == "listitem":
			h.node = n
			return h
		case n.DataAtom == atom.A:
			h.inLink = true
		}
	}
	return holder{}
}

// holding reads what a holder says. It remembers the last one, since a holder may have many icons.
func (w *writer) holding(n *html.Node) holding {
	const mostNodes = 64
	if w.lastHolder == n {
		return w.lastHolding
	}
	var h holding
	c := n.FirstChild
	for count := 0; c != nil && count < mostNodes; count++ {
		next := dom.After(c, n)
		if c.Type == html.TextNode && icon.HasText(c.Data) {
			h.answered = h.answered || icon.AnswerOf(c.Data) != icon.None || lookOf(c.Parent).spoken && (h.text == "" || h.marker != nil && !h.leading)
			if h.text == "" && strings.Trim(c.Data, "*†‡ \n") != "" {
				h.text = strings.TrimSpace(c.Data)
			}
		} else if w.shows(c) && c.DataAtom != atom.Sup && c.DataAtom != atom.Button && !isList(c) {
			i, ok := icon.Of(c)
			if ok && h.marker == nil && i.Answer != icon.None && !w.holderOf(c).inLink {
				h.answer, h.marker, h.leading = i.Answer, c, h.text == ""
			}
			if !ok || i.Answer == icon.None && i.Ligature == "" && c.DataAtom != atom.Svg {
				next = dom.Next(c, n)
			}
		}
		c = next
	}
	if c != nil && h.text == "" {
		h.text = "…"
	}
	w.lastHolder, w.lastHolding = n, h
	return h
}

func (w *writer) answersIn(list *html.Node) answers {
	given, known := w.listAnswers[list]
	if !known {
		for item := range dom.Children(list) {
			given[w.holding(item).answer] = true
		}
		w.listAnswers[list] = given
	}
	return given
}

// hasTick reports whether some cell of a group of rows says yes, and nothing else.
func (w *writer) hasTick(rows *html.Node) bool {
	found, known := w.tickedRows[rows]
	if !known {
		for row := range dom.Children(rows) {
			for cell := range dom.Children(row) {
				held := w.holding(cell)
				found = found || held.text == "" && held.answer == icon.Yes
			}
		}
		w.tickedRows[rows] = found
	}
	return found
}

// isAnswer reports whether n is an icon that says yes or no.
func isAnswer(n *html.Node) bool {
	i, ok := icon.Of(n)
	return ok && i.Answer != icon.None && (!i.Box || i.Answer == icon.Yes || dom.HasAttr(n, "disabled"))
}
