package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/tabs"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// A hinter reads the hints of one page's elements.
type hinter struct {
	classes map[string]hint // by class attribute
	ids     map[string]int  // how many divs with an id have each first class
	tabs    tabs.Pairs
}

func newHinter(o *outline.Outline, pairs tabs.Pairs) hinter {
	h := hinter{map[string]hint{}, map[string]int{}, pairs}
	for _, b := range o.Boxes {
		if b.Tag() == atom.Div && b.Attr("id") != "" {
			if first, _, _ := strings.Cut(b.Attr("class"), " "); first != "" {
				h.ids[first]++
			}
		}
	}
	return h
}

func (r hinter) hintOf(n *html.Node, inStory bool) hint {
	h, class := tagHints[n.Data], dom.Attr(n, "class")
	switch tag := n.DataAtom; {
	case tag == atom.Aside && isNote(n):
		return note
	case tag == atom.Footer && n.Parent.DataAtom == atom.Blockquote:
		h = 0
	case tag == atom.Footer && inStory:
		h = clutter
	case tag == atom.Header && inStory:
		h = metadata
	}
	for _, a := range n.Attr {
		switch {
		case a.Key == "class":
			h |= r.classHint(class)
		case a.Key == "role" || a.Key == "itemprop":
			h |= attributeHints[a.Val]
		case a.Key == "id" && !r.namesSubject(n, a.Val, class):
			h |= nameHint(a.Val)
		case a.Key == "aria-modal":
			h |= furniture
		case a.Key == "aria-hidden" && a.Val == "true" && dom.IsBlock(n) && !containsAny(strings.ToLower(class), "slide", "carousel"):
			h |= concealed
		}
	}
	if h&concealed != 0 && (isPanel(n) || r.tabs.TabOf[n] != nil) {
		h &^= concealed
	}
	if h&comments != 0 && n.DataAtom == atom.Span { // as in highlighted code
		h &^= comments
	}
	if inStory {
		h &^= masthead
	}
	return h
}

func (r hinter) classHint(classes string) hint {
	h, known := r.classes[classes]
	if known {
		return h
	}
	for class := range strings.FieldsSeq(classes) {
		switch {
		case classHints[class] != 0:
			h |= classHints[class]
		case strings.HasSuffix(class, "sr-only") || strings.HasSuffix(class, "screenreader") || strings.HasSuffix(class, "visually-hidden"):
			h |= spoken
		case class == "hidden" || class == "hide" || class == "d-none" || class == "is-hidden" || class == "u-hidden":
			if !containsAny(classes, ":block", ":flex", ":grid", ":inline", ":table", "d-sm-", "d-md-", "d-lg-", "d-xl-") { // shown on wide screens
				h |= concealed
			}
		case !strings.ContainsAny(class, ":["): // not a utility class with a condition or a value
			h |= nameHint(class)
		}
	}
	r.classes[classes] = h
	return h
}

// nameHint reads a class or id as words, whether joined by punctuation or by capitals.
func nameHint(name string) (h hint) {
	var buffer [16]byte
	word, first := buffer[:0], true
	isDigit := func(i int) bool { return 0 <= i && i < len(name) && '0' <= name[i] && name[i] <= '9' }
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		isUpper, isLower := 'A' <= c && c <= 'Z', 'a' <= c && c <= 'z'
		if len(word) > 0 && !isLower && (!isUpper || name[i-1] >= 'a') {
			if isQualifier(string(word), first) && i < len(name) {
				return h
			}
			inHash := isDigit(i-len(word)-1) || isDigit(i) && len(word) <= len("ads")
			if !inHash && (first || string(word) != "comment") { // not a "deprecation-comment"
				h |= wordHints[string(word)]
			}
			word, first = word[:0], false
		}
		if (isUpper || isLower) && len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
	}
	return h
}

// isQualifier reports whether the words after this one describe the element's state or subject,
// as in "has-sidebar" and "tag-social", and not what it is.
func isQualifier(word string, first bool) bool {
	switch word {
	case "has", "with", "without", "no", "not", "non":
		return true
	case "tag", "category", "is", "show", "hide", "enable", "elementor":
		return first
	}
	return false
}

// namesSubject reports whether an id says what an element is about, and so nothing of the layout. Examples are a manual's
// section on "comments", and the "login" among an API's operations, which all have an id and one class.
func (r hinter) namesSubject(n *html.Node, id, class string) bool {
	switch first, _, _ := strings.Cut(class, " "); n.DataAtom {
	case atom.Div, atom.Ul, atom.Ol, atom.Td, atom.Table, atom.Form, atom.Aside:
		return r.ids[first] > 1 || strings.HasPrefix(class, "sect") || strings.ToUpper(id) == id || strings.ContainsAny(id, ".(:")
	case atom.Section:
		return class == "" || strings.ContainsAny(id, ".(:") || !strings.Contains(id, "-") && id != "comments"
	}
	return true
}

// isNote reports whether an aside is a footnote, a warning or a quotation in the running text, or docutils' sidebar.
func isNote(n *html.Node) bool {
	return containsAny(dom.Attr(n, "class")+" "+dom.Attr(n, "role"), "note", "admonition", "callout", "warning", "caution", "tip", "quote", "topic") ||
		n.Parent.DataAtom == atom.Section && dom.HasAttr(n.Parent, "id") && dom.Attr(n, "class") == "sidebar"
}

func isPanel(n *html.Node) bool {
	role := dom.Attr(n, "role")
	return role == "tabpanel" || role == "region" && dom.HasAttr(n, "aria-labelledby") ||
		containsAny(strings.ToLower(dom.Attr(n, "class")), "accordion", "faq", "tab-pane")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
