// Package markdown writes part of a page as GitHub-flavoured Markdown or as plain text, in one pass
// and without changing the tree. The page's text stays text: it never turns into markup.
package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Source is the part of a page to write: Roots in order, less the elements that Omit accepts.
// A root is written even if Omit would accept it.
type Source struct {
	Doc   *dom.Document
	Roots []*html.Node
	Omit  func(*html.Node) bool
}

// Markdown returns the source as Markdown, with absolute links and images.
func (s Source) Markdown() string { return s.write(false) }

// Text returns the source as plain text: a blank line between paragraphs, a tab between table cells.
func (s Source) Text() string { return s.write(true) }

func (s Source) write(plain bool) string {
	w := writer{Source: s, page: page{plain: plain}}
	for _, root := range s.Roots {
		w.gap(blankLine)
		w.element(root)
	}
	w.closeSpans(0)
	return string(w.out)
}

// writer walks the tree and decides what each element means; its page lays the result out.
type writer struct {
	Source
	page
}

func (w *writer) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		w.node(c)
	}
}

func (w *writer) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.text(n.Data)
	case w.shows(n):
		w.element(n)
	}
}

func (w *writer) shows(n *html.Node) bool { return n.Type == html.ElementNode && !w.Omit(n) }

func (w *writer) element(n *html.Node) {
	switch n.DataAtom {
	case atom.Svg, atom.Select, atom.Textarea, atom.Canvas, atom.Video, atom.Audio:
		w.space = true // their content is graphics, options or a fallback
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n)
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		w.list(n)
	case atom.Li:
		w.item(n, "- ")
	case atom.Blockquote:
		w.quote(n)
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		if !isGutterBlock(n) {
			w.codeBlock(n, w.codeText(n))
		}
	case atom.Table:
		w.table(n)
	case atom.Dt:
		w.term(n)
	case atom.Hr:
		w.rule()
	case atom.Br:
		w.lineBreak()
	default:
		if !dom.IsBlock(n) {
			w.inline(n)
		} else if !w.styledTable(n) {
			w.block(n)
		}
	}
}

func (w *writer) block(n *html.Node) {
	w.gap(blankLine)
	w.children(n)
	w.gap(blankLine)
}

// term writes a defined term. Sphinx marks up a declaration as one, and its italics would obscure it,
// so that is written as code.
func (w *writer) term(n *html.Node) {
	if !dom.HasToken(n, "class", "sig") {
		w.block(n)
		return
	}
	w.gap(blankLine)
	w.codeSpan(strings.TrimSuffix(w.codeText(n), "¶"))
	w.gap(blankLine)
}

func (w *writer) heading(n *html.Node) {
	if w.plain || w.flow != blocks {
		w.block(n)
		return
	}
	w.gap(blankLine)
	w.renewLink()
	w.flow, w.lead = headingLine, "###### "[6-dom.HeadingLevel(n):]
	w.children(n)
	w.flow, w.lead = blocks, ""
	w.gap(blankLine)
}

func (w *writer) list(n *html.Node) {
	number, err := strconv.Atoi(dom.Attr(n, "start"))
	if err != nil || number < 0 {
		number = 1
	}
	around := blankLine
	if w.inItem() && number == 1 { // only a list that starts at 1 may interrupt a paragraph
		around = newLine
	}
	w.gap(around)
	first := len(w.out)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.DataAtom != atom.Li:
			w.node(c)
		case w.shows(c):
			if len(w.out) > first {
				w.due = newLine // items stay together, whatever blocks they hold
			}
			if n.DataAtom != atom.Ol {
				w.item(c, "- ")
				continue
			}
			if value, err := strconv.Atoi(dom.Attr(c, "value")); err == nil && value >= 0 {
				number = value
			}
			w.item(c, strconv.Itoa(number)+". ")
			number++
		}
	}
	w.gap(blankLine)
}

func (w *writer) item(n *html.Node, marker string) {
	w.gap(newLine)
	// A section laid out as a list item is still a section: indenting it would hide its heading and code.
	if w.flow == blocks && w.opensWithSection(n) {
		w.block(n)
		return
	}
	w.nest(marker, func() { w.children(n) })
	w.gap(newLine)
}

func (w *writer) opensWithSection(n *html.Node) bool {
	for c := range dom.Children(n) {
		return c.DataAtom == atom.Section || c.DataAtom == atom.Article || dom.HeadingLevel(c) > 0 && !isOrdered(n)
	}
	return false
}

func isOrdered(item *html.Node) bool { return item.Parent != nil && item.Parent.DataAtom == atom.Ol }

func (w *writer) quote(n *html.Node) {
	w.gap(blankLine)
	w.nest(quoteMarker, func() { w.children(n) })
	w.gap(blankLine)
}

func (w *writer) rule() {
	w.gap(blankLine)
	if !w.plain && w.flow == blocks && len(w.out) > 0 {
		w.verbatim("* * *")
		w.gap(blankLine)
	}
}
