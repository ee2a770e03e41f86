package markdown

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/icon"
)

// placeTabs decides which tabs move: those whose panel is written, and has something to show. A tab that holds a panel
// stays, since the panel would go with it.
func (w *writer) placeTabs() {
	if len(w.Tabs.PanelOf) == 0 {
		return
	}
	w.moved = map[*html.Node]bool{}
	written := map[*html.Node]bool{nil: false}
	for _, root := range w.Roots {
		written[root] = true
	}
	var isWritten func(*html.Node) bool
	isWritten = func(n *html.Node) bool {
		if _, known := written[n]; !known {
			written[n] = isWritten(n.Parent) && w.shows(n)
		}
		return written[n]
	}
	filled, holdsPanel := map[*html.Node]bool{}, map[*html.Node]bool{}
	for panel := range w.Tabs.TabOf {
		filled[panel] = isWritten(panel) && w.firstContent(panel) != nil
		for up := panel; up != nil && !holdsPanel[up]; up = up.Parent {
			holdsPanel[up] = true
		}
	}
	for tab, panel := range w.Tabs.PanelOf {
		isTitle := dom.NextElement(tab) == panel && (isHeading(tab) || dom.FindFunc(tab, isHeading) != nil) // as in an accordion
		if !isTitle && filled[panel] && !holdsPanel[tab] {
			w.moved[tab] = true
		}
	}
}

func isHeading(n *html.Node) bool { return dom.HeadingLevel(n) > 0 }

// firstContent returns the first text or picture that is written of n.
func (w *writer) firstContent(n *html.Node) *html.Node {
	for c := n.FirstChild; c != nil; {
		switch {
		case c.Type == html.TextNode && !isSpace(c), (c.DataAtom == atom.Img || c.DataAtom == atom.Script) && w.shows(c):
			return c
		case w.shows(c) && c.DataAtom != atom.Svg:
			c = dom.Next(c, n)
		default:
			c = dom.After(c, n)
		}
	}
	return nil
}

// panelLabel writes the label of the tab that opens n, unless n begins with the same words.
func (w *writer) panelLabel(n *html.Node) {
	if w.moved == nil {
		return
	}
	tab := w.Tabs.TabOf[n]
	if !w.moved[tab] {
		return
	}
	for up := tab; up != nil; up = up.Parent {
		if up.Type == html.ElementNode && w.excludes(up) {
			return
		}
	}
	// Main content leaves tabs out as controls, so they are read without Omit.
	inner := w.inner(page{plain: true, flow: headingLine})
	inner.Omit, inner.moved = func(c *html.Node) bool { return dom.Hidden(c) || w.excludes(c) || isSpareLabel(c) }, nil
	inner.children(tab)
	label := cmp.Or(string(inner.out), icon.Label(tab), dom.Attr(dom.Find(tab, atom.Img), "alt"))
	if first := w.firstContent(n); first != nil && strings.EqualFold(dom.Collapse(first.Data), label) && isTitleIn(n, first) {
		return
	}
	w.gap(blankLine)
	w.within(strong, strong, func() { w.text(label) })
	w.gap(blankLine)
}

// isSpareLabel recognises a tab's tooltip, and the copy of its label that only reserves space or is for small screens.
func isSpareLabel(n *html.Node) bool {
	return dom.Attr(n, "role") == "tooltip" || dom.Attr(n, "aria-hidden") == "true" ||
		slices.ContainsFunc([]string{"hide", "invisible", "sm:hidden", "md:hidden", "d-sm-none", "d-md-none"}, func(class string) bool { return dom.HasToken(n, "class", class) })
}

// isTitleIn reports whether text stands by itself at the start of panel, and is not the first word of a command or a sentence.
func isTitleIn(panel, text *html.Node) bool {
	block := text
	for block != panel && !dom.IsBlock(block) {
		block = block.Parent
	}
	all, _ := dom.ShortText(block, len(text.Data)+len(" ¶"))
	return all != "" && block != panel && block.DataAtom != atom.Pre
}
