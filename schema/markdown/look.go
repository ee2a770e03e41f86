package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// spacing says what becomes of the white space in an element's text.
type spacing uint8

const (
	inherited spacing = iota
	collapsed
	linesKept   // pre-line
	spacesKept  // pre-wrap
	unwrappable // pre
)

var spacings = map[string]spacing{
	"normal": collapsed, "nowrap": collapsed, "pre-line": linesKept, "preserve-breaks": linesKept,
	"pre-wrap": spacesKept, "break-spaces": spacesKept, "preserve": spacesKept, "pre": unwrappable,
}

// A look is what an element's inline style and utility classes say that bears on its meaning.
type look struct {
	spacing   spacing
	shift     atom.Atom // Sup or Sub, if it is raised or lowered
	struck    bool
	monospace bool
	spoken    bool // for screen readers alone
}

func lookOf(n *html.Node) (l look) {
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "class":
			l.readClasses(a.Val)
		case "style":
			l.readStyle(a.Val)
		}
	}
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
		l.shift = n.DataAtom
	}
	return l
}

func (l *look) readClasses(classes string) {
	for classes != "" {
		var class string
		switch class, classes, _ = strings.Cut(classes, " "); class {
		case "line-through", "text-decoration-line-through", "strikethrough", "strike":
			l.struck = true
		case "font-mono", "font-monospace", "text-monospace":
			l.monospace = true
		case "cm-content", "CodeMirror-code", "view-lines": // code editors
			l.monospace, l.spacing = true, unwrappable
		case "whitespace-pre", "whitespace-pre-wrap", "whitespace-pre-line", "whitespace-break-spaces", "whitespace-normal":
			l.spacing = spacings[class[len("whitespace-"):]]
		case "superscript", "align-super":
			l.shift = atom.Sup
		case "subscript", "align-sub":
			l.shift = atom.Sub
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text":
			l.spoken = true
		}
	}
}

func (l *look) readStyle(style string) {
	for property, value := range declarations(style) {
		switch property {
		case "white-space", "white-space-collapse":
			l.spacing = spacings[value]
		case "text-decoration", "text-decoration-line":
			l.struck = strings.Contains(value, "line-through")
		case "font", "font-family":
			l.monospace = strings.Contains(value, "mono") || strings.Contains(value, "courier") || strings.Contains(value, "consolas")
		case "vertical-align":
			switch value {
			case "super":
				l.shift = atom.Sup
			case "sub":
				l.shift = atom.Sub
			}
		}
	}
}

// declarations yields the properties and values of an inline style, in lower case.
func declarations(style string) func(yield func(property, value string) bool) {
	return func(yield func(property, value string) bool) {
		for declaration := range strings.SplitSeq(strings.ToLower(style), ";") {
			property, value, _ := strings.Cut(declaration, ":")
			value, _, _ = strings.Cut(value, "!")
			if !yield(strings.TrimSpace(property), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// styled writes n's content as its look asks.
func (w *writer) styled(n *html.Node, l look) {
	outer := w.spacing
	if l.spacing != inherited {
		w.spacing = l.spacing
	}
	switch {
	case l.spacing >= spacesKept && w.styledCode(n, l):
	case l.struck:
		w.within(struck, struck, func() { w.nodes(n) })
	default:
		w.nodes(n)
	}
	w.spacing = outer
}

// styledCode writes n as a block of code if it is laid out as one, and reports whether it is.
func (w *writer) styledCode(n *html.Node, l look) bool {
	if !l.monospace && l.spacing != unwrappable || dom.FindFunc(n, isMoreThanCode) != nil {
		return false
	}
	text := w.codeText(n)
	lines := strings.TrimSpace(text)
	if !strings.Contains(lines, "\n") || !l.monospace && !strings.Contains(lines, "  ") && !strings.Contains(lines, "\t") {
		return false
	}
	w.codeBlock(n, text)
	return true
}

func isMoreThanCode(n *html.Node) bool {
	switch n.DataAtom {
	case atom.A, atom.Img, atom.Ul, atom.Ol, atom.Sup, atom.Math:
		return true
	}
	return isPageStructure(n) || lookOf(n).spacing != inherited && dom.IsBlock(n)
}

// prose writes text, with its line breaks and indentation where the page keeps them.
func (w *writer) prose(text string) {
	if w.spacing < linesKept {
		w.text(text)
		return
	}
	for line := range strings.Lines(text) {
		if words := strings.TrimLeft(line, " \t\u00a0"); w.spacing >= spacesKept && words != line && words != "\n" {
			w.indentLine(strings.ReplaceAll(line[:len(line)-len(words)], "\u00a0", " "))
		}
		if w.text(line); strings.HasSuffix(line, "\n") {
			w.lineBreak()
		}
	}
}
