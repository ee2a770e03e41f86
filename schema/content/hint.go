package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// hint is a set of things that an element's tag, role and names suggest it is. None is trusted
// alone: themes put whole articles in elements called "sidebar".
type hint uint16

const (
	landmark   hint = 1 << iota // the page's declared main content
	story                       // an article's body
	furniture                   // by its tag or role, a part of the site and not of this page
	clutter                     // by its name: a sidebar, an advert, a share bar, a dialog
	navigation                  // a menu, if it is made of links
	masthead                    // a header: the site's, unless it holds the page's title
	comments                    // readers' comments, which are content only in a discussion
	signature                   // in a discussion, what an author appends to every post; in a manual, a declaration
	contents                    // a table of contents
	note                        // an aside that belongs to the running text
	metadata                    // a byline, date or caption: content, but not an article's body
	reviews                     // customers' reviews, which are comments when there are many
	controls                    // filters and sort orders, if it has no sentences
	concealed                   // by a well-known class or for assistive technology: a copy for small screens, an overlay
	control                     // a button, or text for screen readers alone
)

func hintOf(n *html.Node, inStory bool) hint {
	if n.DataAtom == atom.Aside && isNote(n) {
		return note
	}
	h := tagHint(n, inStory)
	class := ""
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			class = a.Val
		case "role":
			h |= roleHint(a.Val)
		case "itemprop":
			h |= propertyHint(a.Val)
		case "aria-hidden":
			if a.Val == "true" && dom.IsBlock(n) && !isPanel(n) && !isSlide(n) {
				h |= concealed
			}
		case "aria-modal":
			h |= furniture
		}
	}
	for name := range strings.FieldsSeq(class) {
		h |= classHint(name)
	}
	if concealedBy(class) && !isPanel(n) {
		h |= concealed
	}
	if id := dom.Attr(n, "id"); id != "" && !isAnchor(n, id, class) {
		h |= nameHint(id)
	}
	if inStory {
		h &^= masthead
	}
	return h
}

func tagHint(n *html.Node, inStory bool) hint {
	switch n.DataAtom {
	case atom.Main:
		return landmark
	case atom.Nav, atom.Dialog, atom.Search:
		return furniture
	case atom.Aside:
		return clutter
	case atom.Footer:
		if n.Parent.DataAtom == atom.Blockquote {
			return 0
		}
		if inStory {
			return clutter
		}
		return furniture
	case atom.Header:
		if inStory {
			return metadata
		}
		return masthead
	case atom.Figcaption, atom.Time, atom.Address:
		return metadata
	case atom.Button:
		return control
	}
	return 0
}

// isNote reports whether an aside is a footnote, a warning or a quotation in the running text.
func isNote(n *html.Node) bool {
	names := dom.Attr(n, "class") + " " + dom.Attr(n, "role")
	for _, word := range []string{"note", "admonition", "callout", "warning", "caution", "tip", "quote", "topic"} {
		if strings.Contains(names, word) {
			return true
		}
	}
	return n.Parent.DataAtom == atom.Section && dom.HasAttr(n.Parent, "id") && dom.Attr(n, "class") == "sidebar" // docutils
}

func isSlide(n *html.Node) bool {
	class := strings.ToLower(dom.Attr(n, "class"))
	return strings.Contains(class, "slide") || strings.Contains(class, "carousel")
}

func roleHint(role string) hint {
	switch role {
	case "main":
		return landmark
	case "navigation", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip":
		return furniture
	case "banner":
		return masthead
	case "complementary":
		return clutter
	}
	return 0
}

func propertyHint(property string) hint {
	switch property {
	case "articleBody":
		return story
	case "author", "datePublished", "dateModified", "headline", "caption", "keywords", "publisher":
		return metadata
	}
	return 0
}

// isAnchor reports whether an id is a link target named after the text, as in a manual's section
// on "comments" or "menus", and so says nothing of the layout.
func isAnchor(n *html.Node, id, class string) bool {
	switch n.DataAtom {
	case atom.Div, atom.Ul, atom.Ol, atom.Td, atom.Table, atom.Form, atom.Aside:
		return strings.HasPrefix(class, "sect") || strings.ToUpper(id) == id || strings.ContainsAny(id, ".(:")
	case atom.Section:
		return class == "" || strings.ContainsAny(id, ".(:") || !strings.Contains(id, "-") && id != "comments"
	}
	return true
}

func classHint(class string) hint {
	switch class {
	case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "u-srOnly",
		"show-for-sr", "offscreen", "mw-editsection", "headerlink":
		return control
	case "entry-content", "post-content", "article-content", "article-body", "story-body", "post-body", "article__body":
		return story
	}
	if strings.HasSuffix(class, "sr-only") || strings.HasSuffix(class, "creenreader") || strings.HasSuffix(class, "isually-hidden") {
		return control
	}
	if strings.ContainsAny(class, ":[") { // a utility class with a condition or a value
		return 0
	}
	return nameHint(class)
}

// concealedBy reports whether the classes of the common CSS frameworks keep an element off a wide
// screen, or float it above the page.
func concealedBy(classes string) bool {
	hidden := false
	for class := range strings.FieldsSeq(classes) {
		switch class {
		case "hidden", "hide", "d-none", "is-hidden", "u-hidden":
			hidden = true
		case "sm:hidden", "md:hidden", "lg:hidden", "xl:hidden", "d-sm-none", "d-md-none", "d-lg-none", "d-xl-none",
			"visible-xs", "hidden-lg", "hide-for-large", "show-for-small-only", "large-up-hide",
			"mobile-only", "hide-desktop", "hide-on-desktop", "hidden-desktop", "desktop-hide", "fixed":
			return true
		}
	}
	return hidden && !strings.Contains(classes, ":block") && !strings.Contains(classes, ":flex") &&
		!strings.Contains(classes, ":grid") && !strings.Contains(classes, ":inline") && !strings.Contains(classes, ":table") &&
		!strings.Contains(classes, "d-sm-") && !strings.Contains(classes, "d-md-") && !strings.Contains(classes, "d-lg-") && !strings.Contains(classes, "d-xl-")
}

// nameHint reads a class or id as words, whether joined by punctuation or by capitals.
func nameHint(name string) hint {
	var h hint
	var buffer [16]byte
	word, first := buffer[:0], true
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
			h |= wordHint(string(word), first)
			word, first = word[:0], false
		}
		if (isUpper || isLower) && len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
	}
	return h
}
