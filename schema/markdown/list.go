package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const bullet = "- "

// An entry is a child of a list: an item, or something else that stands among them.
type entry struct {
	node  *html.Node
	item  bool
	level int // Quill gives its items a level, and does not nest them
	counter
	sublists []*html.Node // those that follow the item, as editors write them, and are not in it
}

// endedList is where a numbered list ended, since a renderer would take one that follows at once as more of it.
type endedList struct {
	end, depth, next int
	delimiter        string
}

func (w *writer) list(n *html.Node) {
	w.entries(w.readList(n))
	w.gap(blankLine)
}

// entries writes a list. Its first entry gives the level of its own items.
func (w *writer) entries(entries []entry) {
	if len(entries) == 0 {
		w.gap(blankLine)
		return
	}
	level := entries[0].level
	start, native := nativeStart(entries)
	if w.lists == 0 || !w.plain && (!w.inItem() || native && start != 1) { // only a list that starts at 1 may interrupt a paragraph
		w.gap(blankLine)
	}
	delimiter := ". "
	if e := w.endedList; native && e.end == len(w.out) && e.depth == len(w.containers) && e.end > 0 && (e.next == start) == (e.delimiter != ". ") {
		delimiter = ") "
	}
	w.lists++
	together := -1 // where the last item ended
	for len(entries) > 0 {
		e, deeper := entries[0], 1
		for deeper < len(entries) && e.item && entries[deeper].level > max(level, e.level) {
			deeper++
		}
		if !e.item {
			w.lists--
			w.node(e.node)
			w.lists, w.written = w.lists+1, nil
		} else {
			if together == len(w.out) {
				w.due = newLine // items stay together, whatever blocks they hold
			} else if together >= 0 {
				w.gap(blankLine)
			}
			before := len(w.out)
			if w.item(e, entries[1:deeper], native, delimiter); len(w.out) > before {
				together = len(w.out)
				if native {
					w.endedList = endedList{len(w.out), len(w.containers), e.number + 1, delimiter}
				}
			}
		}
		entries = entries[deeper:]
	}
	w.lists--
}

// nativeStart reports whether Markdown's own numbers give a list's markers, and the first of them. A renderer
// reads only that one, and counts upwards.
func nativeStart(entries []entry) (start int, ok bool) {
	count := 0
	for _, e := range entries {
		if !e.item || e.level > entries[0].level {
			continue
		}
		if count == 0 {
			start = e.number
		}
		if !e.isMarkdownNumber() || e.number != start+count {
			return 0, false
		}
		count++
	}
	return start, count > 0
}

// item writes a list item and the deeper entries that belong to it. A number that Markdown would not count to goes
// after a bullet, where it begins a list of its own. Any other marker is text.
func (w *writer) item(e entry, deeper []entry, native bool, delimiter string) {
	w.gap(newLine)
	content := func() {
		w.panelLabel(e.node)
		w.children(e.node)
		for _, sublist := range e.sublists {
			w.list(sublist)
		}
		if len(deeper) > 0 {
			w.entries(deeper)
		}
	}
	label := e.label()
	if native && w.plain && w.Prose {
		label = ""
	}
	// A section laid out as a list item is still a section: indenting it would hide its heading and code.
	if w.flow == blocks && (native || label == "") && opensWithSection(e.node) {
		w.gap(blankLine)
		content()
		w.gap(blankLine)
		return
	}
	marker := bullet
	switch {
	case w.plain && w.lists > 1:
		marker = "  "
	case w.plain:
		marker = ""
	case w.flow != blocks || len(w.containers) == maxNesting:
	case native:
		marker, label = strconv.Itoa(e.number)+delimiter, ""
	case e.isMarkdownNumber():
		marker, label = bullet+label+" ", ""
	}
	if label == "" && w.flow == tableCell && w.lists > 1 {
		label = "-"
	}
	w.nest(marker, func() {
		w.label(label)
		switch dom.Attr(e.node, "data-list") {
		case "checked":
			w.label(ticked)
		case "unchecked":
			w.label(unticked)
		}
		content()
	})
	w.labelEnd = 0
	w.gap(newLine)
}

func opensWithSection(n *html.Node) bool {
	for c := range dom.Children(n) {
		return c.DataAtom == atom.Section || c.DataAtom == atom.Article || dom.HeadingLevel(c) > 0 && !isOrdered(n)
	}
	return false
}

func isOrdered(item *html.Node) bool { return item.Parent != nil && item.Parent.DataAtom == atom.Ol }

func isList(n *html.Node) bool {
	return n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Menu || n.DataAtom == atom.Dir
}

// readList numbers a list's items as a browser does. One that is left out or empty keeps its number from the others.
func (w *writer) readList(list *html.Node) []entry {
	nodes := w.listChildren(nil, list)
	entries := make([]entry, 0, len(nodes))
	numbers := newNumbering(list, nodes)
	for _, n := range nodes {
		e := entry{node: n, item: n.DataAtom == atom.Li}
		if e.item && !dom.Hidden(n) {
			e.level, e.counter = numbers.next(n)
		}
		last := len(entries) - 1
		switch sublist := asSublist(n); {
		case n.Type == html.ElementNode && !w.shows(n), e.style != unnumbered && isBlank(n):
		case sublist != nil && last >= 0 && entries[last].item:
			if w.shows(sublist) {
				entries[last].sublists = append(entries[last].sublists, sublist)
			}
		case sublist != nil && e.item:
			entries = append(entries, entry{node: sublist})
		case !isSpace(n) || last >= 0 && !entries[last].item:
			entries = append(entries, e)
		}
	}
	return entries
}

// listChildren appends a list's children. The wrappers of a numbered list's items give way to what they hold.
func (w *writer) listChildren(nodes []*html.Node, n *html.Node) []*html.Node {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		isWrapper := n.DataAtom != atom.Ul && c.Type == html.ElementNode && (c.DataAtom == atom.Div || c.DataAtom == atom.Span || c.DataAtom == 0)
		if isWrapper && dom.Child(c, atom.Li) != nil && w.shows(c) {
			nodes = w.listChildren(nodes, c)
		} else if c.Type != html.CommentNode {
			nodes = append(nodes, c)
		}
	}
	return nodes
}

// asSublist returns n if it is a list, or the list in an item that has no marker and holds nothing else.
func asSublist(n *html.Node) *html.Node {
	if isList(n) {
		return n
	}
	if n.DataAtom != atom.Li || !strings.Contains(dom.Attr(n, "style"), "none") || hasOwnText(n) {
		return nil
	}
	for c := range dom.Children(n) {
		if isList(c) && dom.PrevElement(c) == nil && dom.NextElement(c) == nil {
			return c
		}
	}
	return nil
}

func isSpace(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" }

// isBlank reports whether n holds nothing but white space and bare wrappers.
func isBlank(n *html.Node) bool {
	for c := n.FirstChild; c != nil; c = dom.Next(c, n) {
		if !isSpace(c) && c.DataAtom != atom.Br && (len(c.Attr) > 0 || c.DataAtom != atom.P && c.DataAtom != atom.Span) {
			return false
		}
	}
	return true
}
