package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// hint is a set of roles that an element's tag, ARIA role and names suggest. No hint is trusted alone, since some
// themes put whole articles in elements called "sidebar".
type hint uint16

const (
	landmark   hint = 1 << iota // the page's declared main content
	story                       // an article's body
	furniture                   // by its tag or role, a part of the site and not of this page
	clutter                     // by its name: a sidebar, an advert, a share bar, a dialog
	navigation                  // a menu, if it is made of links
	masthead                    // a header: the site's, unless it holds the page's title
	comments                    // readers' comments, which are content only in a discussion
	signature                   // in a discussion, details repeated with each post, such as a rank; in a manual, a declaration
	contents                    // a table of contents
	note                        // an aside that belongs to the running text
	metadata                    // a byline, date or caption: content, but not an article's body
	reviews                     // customers' reviews, which are comments when there are many
	filters                     // filters and sort orders, if it has no sentences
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
		case "aria-modal":
			h |= furniture
		}
	}
	for name := range strings.FieldsSeq(class) {
		h |= classHint(name)
	}
	if isConcealed(n, class) {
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
	if containsAny(dom.Attr(n, "class")+" "+dom.Attr(n, "role"), "note", "admonition", "callout", "warning", "caution", "tip", "quote", "topic") {
		return true
	}
	return n.Parent.DataAtom == atom.Section && dom.HasAttr(n.Parent, "id") && dom.Attr(n, "class") == "sidebar" // docutils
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
