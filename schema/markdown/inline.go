package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func (w *writer) inline(n *html.Node) {
	if startsNewWord(n) {
		w.space = true
	}
	children := func() { w.children(n) }
	switch n.DataAtom {
	case atom.A:
		w.linked(n, children)
	case atom.Img:
		w.image(n)
	case atom.B, atom.Strong:
		w.within(strong, strong, children)
	case atom.I, atom.Em:
		w.within(emphasis, emphasis, children)
	case atom.S, atom.Del, atom.Strike:
		w.within(struck, struck, children)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		w.code(n)
	case atom.Sup:
		w.superscript(n)
	case atom.Math:
		w.math(n)
	case atom.Input:
		w.checkbox(n)
	case atom.Button, atom.Label:
		w.space = true
		children()
		w.space = true
	default:
		if !isTypesetMath(n) {
			children()
		}
	}
}

// startsNewWord reports whether n and the element just before it are separate labels, which only a
// style sheet keeps apart: "<span>Colour</span><span>Red</span>".
func startsNewWord(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || before.Type != html.ElementNode || before.LastChild == nil || n.FirstChild == nil {
		return false
	}
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub || len(n.Attr) == 0 && n.DataAtom != atom.Span {
		return false
	}
	for before.LastChild != nil {
		before = before.LastChild
	}
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	if before.Type != html.TextNode || n.Type != html.TextNode {
		return false
	}
	last, size := utf8.DecodeLastRuneInString(before.Data)
	first, _ := utf8.DecodeRuneInString(n.Data)
	ends := size < len(before.Data) && (unicode.IsLower(last) || unicode.IsDigit(last) || last == ':')
	return ends && (unicode.IsUpper(first) || unicode.Is(unicode.Sc, first) || unicode.IsDigit(first) && last != ':')
}

// linked runs write inside the link n. A link that leads nowhere leaves only its text.
func (w *writer) linked(n *html.Node, write func()) {
	href := strings.TrimSpace(dom.Attr(n, "href"))
	if isPermalink(n, href) {
		return
	}
	if !w.plain && href != "" && href != "#" {
		if url, _ := w.Doc.Resolve(href); dom.IsAddress(url) {
			w.within(linkOpen, "]("+destination(url)+")", write)
			return
		}
	}
	write()
}

// isPermalink recognises the symbol beside a heading that links to that heading.
func isPermalink(n *html.Node, href string) bool {
	if !strings.Contains(href, "#") {
		return false
	}
	text, _ := dom.ShortText(n, utf8.UTFMax)
	return text == "¶" || text == "#" || text == "§" || text == "🔗" || text == "\uf0c1"
}

func (w *writer) image(n *html.Node) {
	if w.plain || isSpacer(n) {
		return
	}
	ref := dom.ImageRef(n)
	url, _ := w.Doc.Resolve(ref)
	if ref == "" || !dom.IsAddress(url) {
		return
	}
	alt := page{flow: tableCell}
	alt.text(dom.Attr(n, "alt"))
	w.begin()
	w.out = append(append(w.out, "!["...), alt.out...)
	w.out = append(append(append(w.out, "]("...), destination(url)...), ')')
}

// isSpacer recognises tracking pixels and layout shims. A lazy image may have their size until it loads.
func isSpacer(n *html.Node) bool {
	tiny := func(size string) bool { return size == "0" || size == "1" }
	return (tiny(dom.Attr(n, "width")) || tiny(dom.Attr(n, "height"))) && dom.ImageRef(n) == dom.Attr(n, "src")
}

// superscript keeps an exponent or a note's number from running into the number before it.
func (w *writer) superscript(n *html.Node) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	if text, _ := dom.ShortText(n, 8); text != "" && isDigit(text[0]) &&
		!w.space && w.due == none && len(w.out) > 0 && isDigit(w.out[len(w.out)-1]) {
		w.text("^")
	}
	w.children(n)
}

// math writes a formula as its TeX source, when the page gives that.
func (w *writer) math(n *html.Node) {
	tex := dom.Attr(n, "alttext")
	if source := dom.FindFunc(n, func(c *html.Node) bool { return c.Data == "annotation" }); source != nil {
		tex = dom.RawText(source)
	}
	if tex = dom.Collapse(tex); tex == "" {
		w.children(n)
		return
	}
	w.codeSpan("$" + tex + "$")
}

// isTypesetMath recognises KaTeX's visual rendering of a formula, which repeats the math element before it.
func isTypesetMath(n *html.Node) bool {
	return n.PrevSibling != nil && dom.Attr(n, "class") == "katex-html"
}

func (w *writer) checkbox(n *html.Node) {
	if w.plain || !w.atFreshItem() || !strings.EqualFold(dom.Attr(n, "type"), "checkbox") {
		return
	}
	w.begin()
	if dom.HasAttr(n, "checked") {
		w.out = append(w.out, "[x]"...)
	} else {
		w.out = append(w.out, "[ ]"...)
	}
	w.space = true
}
