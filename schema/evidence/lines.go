package evidence

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// linesOf returns the visible text of n, a line for each block. A table row is one line.
func linesOf(n *html.Node) []string {
	var w lineWriter
	w.write(n)
	w.endLine()
	return w.lines
}

type lineWriter struct {
	lines []string
	line  strings.Builder
}

func (w *lineWriter) write(n *html.Node) {
	if n.Type == html.TextNode {
		w.writeText(n)
	}
	for child := range n.ChildNodes() {
		switch {
		case dom.Hidden(child):
		case child.DataAtom == atom.Td || child.DataAtom == atom.Th:
			w.line.WriteByte(' ')
			w.write(child)
		case child.DataAtom == atom.Br || dom.IsBlock(child):
			w.endLine()
			w.write(child)
			w.endLine()
		default:
			w.write(child)
		}
	}
}

func (w *lineWriter) endLine() {
	if line := dom.Collapse(w.line.String()); line != "" {
		w.lines = append(w.lines, line)
	}
	w.line.Reset()
}

func (w *lineWriter) writeText(n *html.Node) {
	line := w.line.String()
	before := strings.TrimRightFunc(line[max(0, len(line)-maxPriceBytes):], unicode.IsSpace)
	raised, ok := dom.Raised(before, n, !strings.HasSuffix(line, before) || strings.TrimLeftFunc(n.Data, unicode.IsSpace) != n.Data)
	if !ok {
		w.line.WriteString(dom.Spelling(n))
		return
	}
	w.line.WriteString(raised + n.Data[len(strings.TrimRightFunc(n.Data, unicode.IsSpace)):])
}
