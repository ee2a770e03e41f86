package content

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// unseen reports whether n is hidden from a reader. A closed tab or accordion does not count, since a click opens it.
func unseen(n *html.Node) bool { return dom.Hidden(n) && (!dom.IsBlock(n) || !isPanel(n)) }

func isPanel(n *html.Node) bool {
	if role := dom.Attr(n, "role"); role == "tabpanel" || role == "region" && dom.HasAttr(n, "aria-labelledby") {
		return true
	}
	return containsAny(strings.ToLower(dom.Attr(n, "class")), "accordion", "faq", "tab-pane")
}

// isConcealed reports whether a style sheet probably keeps n out of the page's flow. It guesses from attributes, since
// style sheets are not read.
func isConcealed(n *html.Node, classes string) bool {
	ignored := dom.Attr(n, "aria-hidden") == "true" && dom.IsBlock(n) && !containsAny(strings.ToLower(classes), "slide", "carousel")
	return (ignored || hidesOnWideScreens(classes)) && !isPanel(n)
}

// hidesOnWideScreens recognises the utility classes that hide an element in common CSS frameworks. Tailwind's "fixed"
// is among them, since it marks overlays.
func hidesOnWideScreens(classes string) bool {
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
	return hidden && !containsAny(classes, ":block", ":flex", ":grid", ":inline", ":table", "d-sm-", "d-md-", "d-lg-", "d-xl-")
}
