package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// code writes a code element that is outside any pre.
func (w *writer) code(n *html.Node) {
	structure := dom.FindFunc(n, func(c *html.Node) bool {
		return c.DataAtom == atom.Pre || c.DataAtom == atom.Table || c.DataAtom == atom.A && dom.HasAttr(c, "href") && !w.WordsOnly
	})
	switch {
	case structure == nil:
		if text := w.codeText(n); isListing(n, text) || w.spacing >= spacesKept && strings.Contains(strings.TrimSpace(text), "\n") {
			w.codeBlock(n, text)
		} else {
			w.codeSpan(text)
		}
	case structure.DataAtom == atom.A:
		w.linkedCode(n)
	default:
		w.children(n)
	}
}

// isListing reports whether a code element is laid out in several lines, by its own markup or a highlighter's.
func isListing(n *html.Node, text string) bool {
	return strings.Contains(strings.TrimSpace(text), "\n") && (language(n) != "" || lookOf(n).spacing >= linesKept ||
		dom.FindFunc(n, func(c *html.Node) bool { return c.DataAtom == atom.Br || isCodeLine(c) }) != nil)
}

// linkedCode writes code that holds links. A code span cannot, so each link gets a span of its own.
func (w *writer) linkedCode(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			w.codeSpan(c.Data)
		case !w.shows(c):
		case c.DataAtom == atom.A:
			w.linked(c, func() { w.codeSpan(w.codeText(c)) })
		default:
			w.linkedCode(c)
		}
	}
}

func (w *writer) codeSpan(text string) {
	code := dom.Collapse(text)
	w.space = w.space || strings.TrimLeft(text, whitespace) != text
	if code == "" {
		return
	}
	w.beginText()
	switch fence := fenceFor(code, 1); {
	case w.plain:
		w.out = append(w.out, code...)
	case len(fence) == 1:
		w.openMark(fence)
		w.out = append(w.out, code...)
		w.closeMark(fence)
	default:
		w.out = append(w.out, fence+" "+code+" "+fence...)
	}
	w.space = strings.TrimRight(text, whitespace) != text
}

const whitespace = " \t\r\n"

// codeBlock writes text, which was read from n, as a fenced block.
func (w *writer) codeBlock(n *html.Node, text string) {
	text = strings.TrimRight(text, whitespace)
	indented := len(text) - len(strings.TrimLeft(text, whitespace))
	if text = text[strings.LastIndexByte(text[:indented], '\n')+1:]; text == "" {
		return
	}
	w.gap(blankLine)
	switch {
	case w.flow == tableCell && !w.plain:
		w.codeLines(text)
	case w.flow != blocks:
		for line := range strings.SplitSeq(text, "\n") {
			w.codeSpan(line)
			w.gap(newLine)
		}
	case w.plain:
		w.verbatim(text)
	default:
		fence := fenceFor(text, 3)
		w.verbatim(fence + language(n) + "\n" + text + "\n" + fence)
	}
	w.gap(blankLine)
}

// codeLines writes a block where Markdown allows no fence: a span for each line, spaces intact.
func (w *writer) codeLines(text string) {
	w.beginText()
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			w.out = append(w.out, "<br>"...)
		}
		line = strings.TrimRight(line, whitespace)
		if fence := fenceFor(line, 1); len(fence) > 1 {
			w.out = append(w.out, fence+" "+line+" "+fence...)
		} else if line != "" {
			w.out = append(w.out, fence+line+fence...)
		}
	}
}

// fenceFor returns a run of backticks that is longer than any in code.
func fenceFor(code string, shortest int) string {
	run := 0
	for i := range len(code) {
		if code[i] != '`' {
			run = 0
			continue
		}
		run++
		shortest = max(shortest, run+1)
	}
	return strings.Repeat("`", shortest)
}
