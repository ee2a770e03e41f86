// Package markdown writes part of a page as GitHub-flavoured Markdown or as plain text, in one pass
// and without changing the tree. The page's text stays text: it never turns into markup.
package markdown

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/formula"
	"github.com/swarmtab/swarmtab/schema/markdown/tabs"
)

// Source is the part of a page to write: Roots in order, less the elements that Omit accepts.
// A root is written even if Omit would accept it.
type Source struct {
	Doc   *dom.Document
	Roots []*html.Node
	Omit  func(*html.Node) bool
	// Excluded, which may be nil, accepts the elements that a user asked to leave out. A tab's label and a formula's
	// script are written in spite of Omit, but not of this.
	Excluded func(*html.Node) bool
	Tabs     tabs.Pairs
	// Prose leaves out of plain text the numbers of lists that only count upwards.
	Prose bool
	// WordsOnly gives Markdown a link's words alone, and no images.
	WordsOnly bool
}

// Markdown returns the source as Markdown, with absolute links and images.
func (s Source) Markdown() string { return s.write(false) }

// Text returns the source as plain text: a blank line between paragraphs, a tab between table cells.
func (s Source) Text() string { return s.write(true) }

func (s Source) write(plain bool) string {
	w := writer{Source: s, page: page{plain: plain}, survey: &survey{
		formulas: formula.Finder{Doc: s.Doc}, language: sync.OnceValue(s.Doc.Lang),
		listAnswers: map[*html.Node]answers{}, tickedRows: map[*html.Node]bool{},
	}}
	w.placeTabs()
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
	*survey

	moved     map[*html.Node]bool // the tabs that are written before their panels, and not in their own place
	spacing   spacing
	lists     int // how many are open
	endedList endedList
	cellNode  *html.Node // the cell that this writer fills, if any
	written   *html.Node // a later sibling, up to which the element just written has taken its siblings with it
	inMarker  bool
}

// survey holds what is found out about the page on the way. The writers of its cells share it.
type survey struct {
	formulas    formula.Finder
	language    func() string
	listAnswers map[*html.Node]answers
	tickedRows  map[*html.Node]bool
	lastHolder  *html.Node
	lastHolding holding
}

// inner returns a writer for a piece that is laid out by itself.
func (w *writer) inner(p page) writer {
	return writer{Source: w.Source, page: p, survey: w.survey, moved: w.moved, spacing: w.spacing}
}

// hasTargets reports whether the addresses of links and images are written.
func (w *writer) hasTargets() bool { return !w.plain && !w.WordsOnly }

// children writes what n holds.
func (w *writer) children(n *html.Node) { w.styled(n, lookOf(n)) }

func (w *writer) nodes(parent *html.Node) {
	for c := parent.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode && formula.MayHold(c.Data) {
			c = w.textWithTeX(c)
		} else if w.node(c); w.written != nil && w.written.Parent == parent {
			c, w.written = w.written, nil
		}
	}
}

func (w *writer) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.prose(n.Data)
	case w.shows(n):
		w.element(n)
	}
}

func (w *writer) shows(n *html.Node) bool {
	return n.Type == html.ElementNode && (!w.Omit(n) || formula.IsScript(n) && !w.excludes(n)) && !w.moved[n]
}

func (w *writer) excludes(n *html.Node) bool { return w.Excluded != nil && w.Excluded(n) }

func (w *writer) element(n *html.Node) {
	if n.DataAtom != atom.Li {
		w.panelLabel(n)
	}
	if w.formula(n) || w.icon(n) {
		return
	}
	switch n.DataAtom {
	case atom.Svg, atom.Select, atom.Textarea, atom.Canvas, atom.Video, atom.Audio:
		w.space = true // their content is graphics, options or a fallback
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n)
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		w.list(n)
	case atom.Li:
		w.item(entry{node: n}, nil, false, "")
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
	if !w.atLabel() {
		w.gap(blankLine)
	}
	w.children(n)
	if !w.atLabel() {
		w.gap(blankLine)
	}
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

func (w *writer) quote(n *html.Node) {
	w.gap(blankLine)
	if w.plain {
		w.children(n)
	} else {
		w.nest(quoteMarker, func() { w.children(n) })
	}
	w.gap(blankLine)
}

func (w *writer) rule() {
	w.gap(blankLine)
	if !w.plain && w.flow == blocks && len(w.out) > 0 {
		w.verbatim("* * *")
		w.gap(blankLine)
	}
}
