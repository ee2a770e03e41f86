package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/formula"
)

// formula writes n if it is a formula, and reports whether it is.
func (w *writer) formula(n *html.Node) bool {
	tex, ok := formula.Of(n)
	if !ok || tex == "" {
		return ok
	}
	if dom.IsBlock(n) {
		w.gap(blankLine)
		defer w.gap(blankLine)
	}
	displayed := dom.Attr(n, "display") == "block" || dom.Attr(n, "display") == "true" || strings.Contains(dom.Attr(n, "type"), "display")
	w.space = w.space || displayed
	w.tex(tex)
	w.space = displayed
	return true
}

func (w *writer) tex(tex string) {
	if n := len(w.out); n > 0 && (w.out[n-1] == '`' || w.out[n-1] == '$') { // or two formulas would read as one
		w.space = true
	}
	w.codeSpan("$" + tex + "$")
}

// textWithTeX writes the text that starts at first, and returns its last node. A formula may go on over line breaks.
func (w *writer) textWithTeX(first *html.Node) (last *html.Node) {
	var joined strings.Builder
	var breaks []int // where a br element stands in joined
	for n := first; n != nil; last, n = n, n.NextSibling {
		if n.Type == html.TextNode {
			joined.WriteString(n.Data)
		} else if n.DataAtom == atom.Br && w.shows(n) {
			breaks = append(breaks, joined.Len())
			joined.WriteByte('\n')
		} else if n.Type != html.CommentNode {
			break
		}
	}
	text, at := joined.String(), 0
	prose := func(end int) {
		for ; len(breaks) > 0 && breaks[0] < end; breaks = breaks[1:] {
			if breaks[0] >= at {
				w.prose(text[at:breaks[0]])
				w.lineBreak()
				at = breaks[0] + 1
			}
		}
		w.prose(text[at:end])
	}
	for match := range w.formulas.In(text, first.Parent) {
		prose(match.From)
		w.tex(match.TeX)
		at = match.To
	}
	prose(len(text))
	return last
}
