package survey

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Amounts of content, in bytes of text outside the page's header, menus and footer.
const (
	// bareText is about a heading and a notice.
	bareText = 80
	// scantText is about a short paragraph.
	scantText = 400
	// modestText is less than a server-rendered page usually holds.
	modestText = 1500
	// placeholderText is the longest text that counts as a placeholder for content still to load.
	placeholderText = 40
	// maxSlots bounds the empty elements whose IDs are searched for in scripts.
	maxSlots = 50
)

// HasScripts reports whether the page runs any script.
func HasScripts(doc *dom.Document) bool { return dom.FindFunc(doc.Root, isScript) != nil }

func isScript(n *html.Node) bool {
	if n.DataAtom != atom.Script {
		return false
	}
	kind := strings.ToLower(strings.TrimSpace(dom.Attr(n, "type")))
	return kind == "" || kind == "module" || strings.HasSuffix(kind, "javascript") || strings.HasSuffix(kind, "ecmascript")
}

// NeedsScripts reports whether the page's content is still to be built by its scripts. The less text it has, the less
// evidence is needed. Merely having scripts is not evidence, since nearly every page does.
func NeedsScripts(doc *dom.Document) bool {
	var s signs
	for n := range dom.Elements(doc.Root) {
		if isScript(n) {
			s.noteScript(n)
		} else if n.DataAtom == atom.Noscript && strings.Contains(strings.ToLower(dom.RawText(n)), "javascript") {
			s.asksForScripts = true
		}
	}
	if source := dom.Attr(doc.Body(), "onload"); writesContent(source) {
		s.scripts, s.writers = true, append(s.writers, source)
	}
	if !s.scripts {
		return false
	}
	s.read(doc.Body())
	switch {
	case s.text == 0 && s.links == 0 && s.media == 0:
		return true
	case s.text < bareText && (s.asksForScripts || s.external && s.emptyBox):
		return true
	case s.text < scantText && len(s.writers) > 0:
		return true
	case s.text < modestText && (s.emptyMount || s.placeholder):
		return true
	}
	return s.fillsSlot()
}

type signs struct {
	scripts, external bool
	writers           []string // inline scripts that put content in the page

	text, links, media int
	slots              []string // ids of empty or placeholder elements
	placeholder        bool
	emptyBox           bool
	emptyMount         bool
	asksForScripts     bool
}

func (s *signs) noteScript(n *html.Node) {
	s.scripts = true
	if dom.HasAttr(n, "src") {
		s.external = true
	} else if source := dom.RawText(n); writesContent(source) {
		s.writers = append(s.writers, source)
	}
}

// writesContent reports whether a script adds content. Adding another script or a copyright year does not count.
func writesContent(source string) bool {
	if containsAny(source, "createElement('script')", `createElement("script")`, "getFullYear") && !containsAny(source, "innerHTML", "fetch(") {
		return false
	}
	return containsAny(source, "innerHTML", "outerHTML", "textContent", "innerText", "insertAdjacent", "appendChild", ".append(",
		"replaceChildren", "document.write", ".html(", "attachShadow", "location.replace(", "location.assign(", "location.href=", "location.href =", "location=", "location =")
}

// fillsSlot reports whether an inline script later fills one of the page's empty or placeholder elements.
func (s *signs) fillsSlot() bool {
	return slices.ContainsFunc(s.writers, func(source string) bool {
		return containsAny(source, "fetch(", "XMLHttpRequest", ".ajax(", ".getJSON(", "setTimeout(") && slices.ContainsFunc(s.slots, func(id string) bool {
			return containsAny(source, `"`+id+`"`, `'`+id+`'`, "#"+id)
		})
	})
}

// textOf measures the page's text outside its header, menus and footer.
func textOf(doc *dom.Document) int {
	var s signs
	s.read(doc.Body())
	return s.text
}

// read measures the content below n.
func (s *signs) read(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch child.Type {
		case html.TextNode:
			s.readText(strings.TrimSpace(child.Data))
		case html.ElementNode:
			s.readElement(child)
		}
	}
}

func (s *signs) readText(text string) {
	if isPlaceholder(text) {
		s.placeholder = true
	} else {
		s.text += len(text)
	}
}

func (s *signs) readElement(n *html.Node) {
	switch n.DataAtom {
	case atom.Noscript:
		return
	case atom.Header, atom.Nav, atom.Footer, atom.Aside:
		s.links++
		return
	case atom.A:
		s.links++
	case atom.Img, atom.Svg, atom.Video, atom.Iframe, atom.Frameset, atom.Input, atom.Textarea, atom.Select:
		s.media++
		return
	}
	if dom.Hidden(n) {
		return
	}
	before := s.text + s.links + s.media
	s.read(n)
	if s.text+s.links+s.media > before {
		return
	}
	id := dom.Attr(n, "id")
	s.emptyMount = s.emptyMount || isMount(n, id)
	s.emptyBox = s.emptyBox || isBox(n)
	s.placeholder = s.placeholder || dom.Attr(n, "aria-busy") == "true"
	if id != "" && len(s.slots) < maxSlots {
		s.slots = append(s.slots, id)
	}
}

// isBox reports an element that is meant to hold content, unlike an anchor or a spacer.
func isBox(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Table, atom.Section, atom.Article, atom.H1:
		return true
	case atom.Div, atom.P, atom.Span, atom.Pre, atom.Td, atom.Dd:
		return dom.HasAttr(n, "id") || containsAny(dom.Attr(n, "class"), "result", "list", "grid", "content", "product", "items", "price", "skeleton", "spinner")
	}
	return n.DataAtom == 0 && strings.Contains(n.Data, "-") // a custom element
}

// isMount reports whether n is an element in which frameworks usually mount an application.
func isMount(n *html.Node, id string) bool {
	switch strings.ToLower(strings.Trim(id, "_")) {
	case "app", "root", "next", "nuxt", "gatsby", "svelte", "main", "content", "application", "react-root", "app-root":
		return true
	}
	return n.DataAtom == atom.Main || n.Data == "app-root" || n.Data == "router-view" || dom.HasAttr(n, "ng-view") || dom.HasAttr(n, "ui-view")
}

func isPlaceholder(text string) bool {
	if text == "" || len(text) > placeholderText {
		return false
	}
	if strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") {
		return true
	}
	text = strings.ToLower(text)
	words := strings.TrimRight(text, ".… ")
	return slices.ContainsFunc(waitingWords, func(word string) bool {
		return words == word || strings.HasPrefix(words, word) && (strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…"))
	})
}

var waitingWords = []string{"loading", "please wait", "fetching", "wird geladen", "lädt", "chargement", "cargando", "carregando", "caricamento", "загрузка", "読み込み中", "加载中"}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
