package tabs

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// longestLabel is the length, in bytes, of the longest text that is taken for a tab's without being declared one.
const longestLabel = 80

// A row is the tabs of one set.
type row struct {
	tabs     []*html.Node
	declared bool // by a role or by Bootstrap's attribute, and not only by a class
}

func findRows(root *html.Node) (rows []row) {
	var declared map[*html.Node]int // the index of the row in each element
	var seen map[*html.Node]bool
	for n := range dom.Elements(root) {
		isTab, named := read(n)
		if !isTab && !named {
			continue
		}
		if seen == nil {
			declared, seen = map[*html.Node]int{}, map[*html.Node]bool{}
		}
		if isTab && !isDeclared(n.Parent) {
			list := listOf(n)
			if _, ok := declared[list]; !ok {
				declared[list], rows = len(rows), append(rows, row{declared: true})
			}
			rows[declared[list]].tabs = append(rows[declared[list]].tabs, n)
			continue
		}
		for _, list := range []*html.Node{n, dom.Child(n, atom.Ul), dom.Child(n, atom.Nav), radioHolder(n)} {
			if list != nil && !seen[list] {
				seen[list] = true
				if tabs := controlsIn(list); len(tabs) > 1 {
					rows = append(rows, row{tabs: tabs})
				}
			}
		}
	}
	return rows
}

// read reports whether n is declared to be a tab, and whether its names speak of tabs.
func read(n *html.Node) (isTab, named bool) {
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "role":
			isTab, named = isTab || a.Val == "tab", named || a.Val == "tablist"
		case "data-toggle", "data-bs-toggle":
			isTab = isTab || a.Val == "tab" || a.Val == "pill" || a.Val == "list"
		case "class", "id", "name":
			named = named || namesTabs(a.Val)
		}
	}
	return isTab, named
}

func isDeclared(n *html.Node) bool {
	isTab, _ := read(n)
	return isTab
}

// namesTabs finds "tab" at the start of a word, but not in "table".
func namesTabs(names string) bool {
	for from := 1; from < len(names); from += len("ab") {
		i := strings.Index(names[from:], "ab")
		if i < 0 {
			break
		}
		from += i
		opensWord := names[from-1] == 'T' || names[from-1] == 't' && (from == 1 || names[from-2] < 'a')
		if opensWord && !strings.HasPrefix(names[from:], "able") {
			return true
		}
	}
	return false
}

// listOf returns the element that holds a declared tab and the others of its row.
func listOf(tab *html.Node) *html.Node {
	const farthest = 4 // levels
	for n, level := tab.Parent, 0; n != nil && level < farthest; n, level = n.Parent, level+1 {
		if dom.Attr(n, "role") == "tablist" || n.DataAtom == atom.Ul {
			return n
		}
	}
	return tab.Parent
}

// radioHolder returns the parent of a radio button or a label, whose own names may be the only ones to speak of tabs.
func radioHolder(n *html.Node) *html.Node {
	if n.DataAtom == atom.Input || n.DataAtom == atom.Label {
		return n.Parent
	}
	return nil
}

// controlsIn returns the children of list that may be tabs. It returns none if one is declared, or is more than a short
// label, or leads to another page.
func controlsIn(list *html.Node) (tabs []*html.Node) {
	for c := range dom.Children(list) {
		switch c.DataAtom {
		case atom.Li, atom.Button, atom.A, atom.Label:
			link := c
			if inner := dom.Child(c, atom.A); inner != nil {
				link = inner
			}
			href := dom.Attr(link, "href")
			leaves := href != "" && !strings.Contains(href, "#") && !strings.HasPrefix(href, "javascript:")
			if _, short := dom.ShortText(c, longestLabel); !short || leaves || isDeclared(c) || dom.FindFunc(c, isDeclared) != nil {
				return nil
			}
			tabs = append(tabs, c)
		case atom.Input:
			if !strings.EqualFold(dom.Attr(c, "type"), "radio") {
				return nil // the labels are those of a form
			}
		}
	}
	return tabs
}

func isPanel(n *html.Node) bool {
	if dom.Attr(n, "role") == "tabpanel" {
		return true
	}
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if lower := strings.ToLower(class); namesTabs(class) && (strings.Contains(lower, "pane") || strings.Contains(lower, "content")) {
			return true
		}
	}
	return false
}
