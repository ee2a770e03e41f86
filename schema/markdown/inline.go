package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/script"
)

func (w *writer) inline(n *html.Node) {
	l := lookOf(n)
	children := func() { w.styled(n, l) }
	if l.shift != 0 && n.DataAtom != atom.Img {
		children = func() { w.script(n, l.shift) }
	} else if startsNewWord(n) || l.spoken || isNumerator(n) {
		w.space = true
	}
	switch n.DataAtom {
	case atom.A:
		w.link(n, l, children)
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
	case atom.Button, atom.Label:
		w.space = true
		children()
		w.space = true
	default:
		children()
		w.space = w.space || l.spoken
	}
}

// isNumerator reports whether a fraction slash follows n, which a whole number may come before.
func isNumerator(n *html.Node) bool {
	return n.NextSibling != nil && n.NextSibling.Type == html.TextNode && strings.HasPrefix(n.NextSibling.Data, "⁄")
}

// link writes a link, which may be a note's marker that only a style sheet raises.
func (w *writer) link(n *html.Node, l look, children func()) {
	if l.shift == 0 && strings.Contains(dom.Attr(n, "href"), "#") && script.NamesNote(n) {
		const longestMarker = 4 // bytes
		text, _ := dom.ShortText(n, longestMarker)
		w.noteMarker(text, func() { w.linked(n, children) })
		return
	}
	w.linked(n, children)
}

// startsNewWord reports whether n and the element just before it are separate labels, which only a
// style sheet keeps apart: "<span>Colour</span><span>Red</span>".
func startsNewWord(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || before.Type != html.ElementNode || before.LastChild == nil || n.FirstChild == nil {
		return false
	}
	if len(n.Attr) == 0 && n.DataAtom != atom.Span {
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
	if isPermalink(n, href) || w.WordsOnly && isWayBack(n, href) {
		return
	}
	if before := n.PrevSibling; w.WordsOnly && before != nil && before.DataAtom == atom.A && dom.Attr(before, "href") != dom.Attr(n, "href") {
		w.space = true // nothing else would keep the two links' words apart
	}
	if w.hasTargets() && href != "" && href != "#" {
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

// isWayBack recognises the arrow that leads from a note to its marker.
func isWayBack(n *html.Node, href string) bool {
	if !strings.Contains(href, "#") {
		return false
	}
	text, _ := dom.ShortText(n, 2*utf8.UTFMax)
	text = strings.TrimRight(text, "\ufe0e\ufe0f")
	return text == "↩" || text == "↑" || text == "^"
}

func (w *writer) image(n *html.Node) {
	if !w.hasTargets() {
		w.space = w.space || !w.plain && w.imageURL(n) != "" && standsBetweenWords(n)
		return
	}
	url := w.imageURL(n)
	if url == "" {
		return
	}
	alt := page{flow: tableCell}
	alt.text(dom.Attr(n, "alt"))
	w.begin()
	w.out = append(append(w.out, "!["...), alt.out...)
	w.out = append(append(append(w.out, "]("...), destination(url)...), ')')
}

func standsBetweenWords(n *html.Node) bool {
	return n.PrevSibling != nil && n.NextSibling != nil && startsWithLetterOrDigit(script.TextAfter(n))
}

// imageURL returns the address of a picture that is worth writing, or "".
func (w *writer) imageURL(n *html.Node) string {
	ref := dom.ImageRef(n)
	if url, _ := w.Doc.Resolve(ref); ref != "" && dom.IsAddress(url) && !isSpacer(n) {
		return url
	}
	return ""
}

// isSpacer recognises tracking pixels and layout shims. A lazy image may have their size until it loads.
func isSpacer(n *html.Node) bool {
	tiny := func(size string) bool { return size == "0" || size == "1" }
	return (tiny(dom.Attr(n, "width")) || tiny(dom.Attr(n, "height"))) && dom.ImageRef(n) == dom.Attr(n, "src")
}
