package markdown

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/script"
)

// codeText returns the code in n as its author wrote it, without the highlighter's additions.
func (w *writer) codeText(n *html.Node) string { return Code(n, w.shows) }

// Code is the text of a block of code, read from the elements that show.
func Code(n *html.Node, shows func(*html.Node) bool) string {
	code := listing{shows: shows}
	code.read(n)
	if code.lineEnded {
		code.text = bytes.TrimSuffix(code.text, []byte("\n"))
	}
	text := strings.ReplaceAll(string(code.text), "\u00a0", " ")
	return strings.ReplaceAll(text, "\r", "\n")
}

type listing struct {
	shows     func(*html.Node) bool
	text      []byte
	lineEnded bool // a line's element has closed and ended its line, so a newline that follows in the source adds none
}

func (l *listing) write(s string) {
	if s != "" {
		if l.lineEnded {
			s = strings.TrimPrefix(s, "\n")
		}
		l.text, l.lineEnded = append(l.text, s...), false
	}
}

func (l *listing) endLine() {
	if len(l.text) > 0 && l.text[len(l.text)-1] != '\n' {
		l.text = append(l.text, '\n')
	}
}

func (l *listing) read(n *html.Node) {
	codeIsLine := n.DataAtom == atom.Pre && holdsOnlyCode(n)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			l.write(c.Data)
		case !l.shows(c), c.DataAtom == atom.Button, c.DataAtom == atom.Svg, isGutter(c) && !dom.HasAttr(c, "data-line"):
		case c.DataAtom == atom.Br:
			l.write("\n")
		case codeIsLine || isCodeLine(c):
			l.line(c, codeIsLine || isMarkedLine(c))
		case c.DataAtom == atom.Sup, c.DataAtom == atom.Sub:
			l.script(c)
		default:
			l.read(c)
		}
	}
}

// line reads an element that has a line to itself. If it is empty, it is a blank line only if it is marked as a line.
func (l *listing) line(n *html.Node, marked bool) {
	l.endLine()
	start := len(l.text)
	l.lineEnded = false
	if l.read(n); marked && len(l.text)-start <= len("\n\n") && len(bytes.Trim(l.text[start:], "\n")) == 0 {
		l.text = append(l.text[:start], '\n')
	}
	l.endLine()
	l.lineEnded = true
}

// script marks a power or an index, which manuals also set within code.
func (l *listing) script(n *html.Node) {
	text, _ := script.TextOf(n)
	before := string(l.text[max(len(l.text)-longestBase, 0):])
	s := script.Script{Text: text, Before: before, Lowered: n.DataAtom == atom.Sub, Language: func() string { return "" }}
	if spelling, kind := s.Spell(); kind == script.Attached && !script.IsNoteMarker(n) {
		l.write(spelling)
	} else {
		l.read(n)
	}
}

// holdsOnlyCode reports whether a pre element consists of several code elements.
func holdsOnlyCode(pre *html.Node) bool {
	count := 0
	for c := range pre.ChildNodes() {
		if c.DataAtom == atom.Code {
			count++
		} else if c.Type != html.CommentNode && c.DataAtom != atom.Button && (c.Type != html.TextNode || strings.Trim(c.Data, "\n") != "") {
			return false
		}
	}
	return count > 1
}

func isCodeLine(n *html.Node) bool { return dom.IsBlock(n) && n.DataAtom != atom.Td || isMarkedLine(n) }

func isMarkedLine(n *html.Node) bool {
	for _, a := range n.Attr {
		switch a.Key {
		case "data-line", "data-line-number":
			if n.DataAtom != atom.Td && (a.Key == "data-line" || n.FirstChild != nil) {
				return true
			}
		case "style":
			if strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:block") {
				return true
			}
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				switch class {
				case "line", "code-line", "codeline", "token-line", "highlight-line", "hljs-line", "cm-line", "ec-line", "view-line":
					return true
				}
			}
			if namesLine(a.Val) && (isOfClass(n.PrevSibling, a.Val) || isOfClass(n.NextSibling, a.Val)) {
				return true
			}
		}
	}
	return false
}

// namesLine recognises classes such as "hl-line" and "Code_line__x1". Tokens have them too, as in "single-line", so
// they mark a line only where they repeat.
func namesLine(classes string) bool {
	return classes == "block" || strings.Contains(classes, "line") &&
		slices.Contains(strings.FieldsFunc(classes, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }), "line") && !strings.Contains(classes, "comment")
}

func isOfClass(n *html.Node, classes string) bool { return n != nil && dom.Attr(n, "class") == classes }
