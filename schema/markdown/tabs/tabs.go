// Package tabs pairs each tab of a page with the panel that it opens.
package tabs

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Pairs holds a page's tabs. The zero value has none.
type Pairs struct {
	TabOf   map[*html.Node]*html.Node // by panel
	PanelOf map[*html.Node]*html.Node // by tab; a second row of the same tabs is here too
}

// Find pairs the tabs below root: by the ids that they name, or else by their order, if they are as many as the panels.
func Find(root *html.Node) Pairs {
	rows := findRows(root)
	if len(rows) == 0 {
		return Pairs{}
	}
	f := finder{Pairs{map[*html.Node]*html.Node{}, map[*html.Node]*html.Node{}}, indexOf(root, rows)}
	for _, r := range rows {
		if !f.pairByID(r) {
			f.pairByOrder(r)
		}
	}
	return f.Pairs
}

type finder struct {
	Pairs
	index
}

// index finds elements by id. Pages repeat ids from one set of tabs to the next, so it keeps every element of each.
type index struct {
	byID, byLabel map[string][]*html.Node // in page order
	place         map[*html.Node]int      // of those elements, and of tabs
}

func indexOf(root *html.Node, rows []row) index {
	x := index{map[string][]*html.Node{}, map[string][]*html.Node{}, map[*html.Node]int{}}
	for _, r := range rows {
		for _, tab := range r.tabs {
			x.place[tab] = 0
		}
	}
	count := 0
	for n := range dom.Elements(root) {
		count++
		if _, isTab := x.place[n]; isTab {
			x.place[n] = count
		} else if id := dom.Attr(n, "id"); id != "" {
			x.byID[id], x.place[n] = append(x.byID[id], n), count
		}
		if id := dom.Attr(n, "aria-labelledby"); id != "" && isPanel(n) {
			x.byLabel[id], x.place[n] = append(x.byLabel[id], n), count
		}
	}
	return x
}

// nearest returns the first of nodes after tab, or else the last before it.
func (x index) nearest(nodes []*html.Node, tab *html.Node) *html.Node {
	if len(nodes) == 0 {
		return nil
	}
	i, _ := slices.BinarySearchFunc(nodes, x.place[tab], func(n *html.Node, place int) int { return x.place[n] - place })
	return nodes[min(i, len(nodes)-1)]
}

// target returns the element that a tab, or the link in it, names.
func (x index) target(tab *html.Node) *html.Node {
	for _, n := range []*html.Node{tab, dom.Child(tab, atom.A), dom.Child(tab, atom.Button)} {
		for _, name := range []string{"aria-controls", "data-bs-target", "data-target", "data-tabs-target", "data-tab", "href"} {
			value := dom.Attr(n, name)
			if panel := x.nearest(x.byID[value[strings.IndexByte(value, '#')+1:]], tab); panel != nil {
				return panel
			}
		}
		if panel := x.nearest(x.byLabel[dom.Attr(n, "id")], tab); panel != nil {
			return panel
		}
	}
	return nil
}

// pairByID reports whether the row's tabs name their panels. Links that only look like tabs may be a table of contents,
// so their targets must be blocks that stand side by side.
func (f finder) pairByID(r row) bool {
	panels := make([]*html.Node, len(r.tabs))
	var first *html.Node
	for i, tab := range r.tabs {
		panel := f.target(tab)
		if panel == nil || dom.HeadingLevel(panel) > 0 || dom.Contains(panel, tab) || !isPanel(panel) && !dom.IsBlock(panel) {
			continue
		}
		if first = cmp.Or(first, panel); !r.declared && panel.Parent != first.Parent {
			return true
		}
		panels[i] = panel
	}
	users := map[*html.Node]int{}
	for _, panel := range panels {
		users[panel]++
	}
	for i, panel := range panels {
		if panel != nil && (users[panel] == 1 || isSelected(r.tabs[i])) { // a panel that tabs share shows the chosen one's content
			f.pair(r.tabs[i], panel)
		}
	}
	return first != nil
}

func (f finder) pair(tab, panel *html.Node) {
	if other := f.TabOf[panel]; other == nil {
		f.TabOf[panel], f.PanelOf[tab] = tab, panel
	} else if text, short := dom.ShortText(other, longestLabel); short && text == dom.Text(tab) {
		f.PanelOf[tab] = panel
	}
}

// pairByOrder looks for the panels among the tabs, and then after the row and its wrappers.
func (f finder) pairByOrder(r row) {
	const farthest = 4 // levels
	accept := isPanel
	if r.tabs[0].DataAtom == atom.Label { // only a style sheet ties a radio button to its panel
		accept = func(n *html.Node) bool { return n.DataAtom == atom.Div || n.DataAtom == atom.Section || isPanel(n) }
	}
	for n, level := r.tabs[0], 0; n != nil && level < farthest; n, level = n.Parent, level+1 {
		panels := panelsFrom(dom.NextElement(n), len(r.tabs), accept, farthest)
		if len(panels) == len(r.tabs) {
			for i, panel := range panels {
				f.pair(r.tabs[i], panel)
			}
			return
		}
		if i := slices.IndexFunc(r.tabs, isSelected); len(panels) == 1 && i >= 0 && dom.Attr(panels[0], "role") == "tabpanel" {
			f.pair(r.tabs[i], panels[0])
			return
		}
	}
}

// panelsFrom returns the panels that are n and its later siblings, or those in the one wrapper that it finds there.
// It stops when it has more than are wanted, or at another row of tabs.
func panelsFrom(n *html.Node, wanted int, accept func(*html.Node) bool, levels int) (panels []*html.Node) {
	var wrapper *html.Node
	for others := 0; n != nil && len(panels) <= wanted && others <= 2*wanted; n = dom.NextElement(n) {
		if dom.Attr(n, "role") == "tablist" || len(panels) == wanted && !accept(n) {
			break
		}
		if accept(n) {
			panels = append(panels, n)
		} else if others++; wrapper == nil && n.DataAtom == atom.Div {
			wrapper = n
		}
	}
	if len(panels) == 1 && dom.Attr(panels[0], "role") != "tabpanel" {
		wrapper = panels[0]
	} else if len(panels) > 0 {
		return panels
	}
	if wrapper != nil && levels > 0 {
		for first := range dom.Children(wrapper) {
			return panelsFrom(first, wanted, accept, levels-1)
		}
	}
	return nil
}

func isSelected(tab *html.Node) bool {
	return dom.Attr(tab, "aria-selected") == "true" || dom.HasToken(tab, "class", "active")
}
