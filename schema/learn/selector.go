package learn

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// A selector is CSS that may find an element on other pages too.
type selector struct {
	css        string
	cost       float64
	positional bool
}

// maxAnchors is how many ancestors with naming attributes are tried as the start of a path.
const maxAnchors = 3

// selectorsFor proposes selectors for n: by its own naming attributes, by paths from ancestors that have some, and by
// its path from root. root is a record's element or nil.
func selectorsFor(n, root *html.Node) []selector {
	selectors := marksOf(n)
	if n.DataAtom == atom.H1 || n.DataAtom == atom.Title || root != nil {
		selectors = append(selectors, selector{css: tagStep(n), cost: costTag})
	}
	own, classed, counted := classStep(n), "", ""
	anchors, depth := 0, 0.0
	for ; n.Parent != nil && n.Parent.Type == html.ElementNode && (root == nil || n.Parent != root.Parent); n = n.Parent {
		classed, counted = " > "+classStep(n)+classed, " > "+countedStep(n)+counted
		depth += costStep
		marks := marksOf(n.Parent)
		if top := n.Parent.DataAtom == atom.Html || root != nil && n.Parent.Parent == root.Parent; top {
			marks = append(marks, selector{css: tagStep(n.Parent), cost: costClass})
		} else if len(marks) == 0 || anchors == maxAnchors {
			continue
		}
		anchors++
		for _, mark := range marks[:min(len(marks), 2)] {
			selectors = append(selectors,
				selector{mark.css + classed, mark.cost + depth, false},
				selector{mark.css + " " + own, mark.cost + depth + costLoose, false},
				selector{mark.css + counted, mark.cost + depth + costPosition, true})
		}
	}
	return selectors
}

// marksOf returns a selector for each attribute that names n, such as its id.
func marksOf(n *html.Node) []selector {
	var marks []selector
	tag := tagStep(n)
	for _, a := range n.Attr {
		switch {
		case a.Key == "id" && isStable(a.Val) && isIdentifier(a.Val):
			marks = append(marks, selector{css: tag + "#" + a.Val, cost: costName})
		case isNaming(a.Key) && isStable(a.Val) && !strings.ContainsAny(a.Val, "\"\\\n"):
			marks = append(marks, selector{css: tag + "[" + a.Key + `="` + a.Val + `"]`, cost: costName})
		}
	}
	classes := classesOf(n)
	if len(classes) > 1 {
		marks = append(marks, selector{css: tag + "." + strings.Join(classes, "."), cost: costClass - costStep})
	}
	for _, class := range classes {
		marks = append(marks, selector{css: tag + "." + class, cost: costClass})
	}
	return marks
}

func isNaming(attribute string) bool {
	switch attribute {
	case "itemprop", "property", "name", "rel", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy",
		"data-field", "data-name", "data-key", "data-label", "data-role", "data-hook", "data-type", "data-spec", "data-attr":
		return true
	}
	return false
}

// maxClasses bounds the classes of one element that rules may use.
const maxClasses = 3

func classesOf(n *html.Node) []string {
	var classes []string
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if len(classes) < maxClasses && isIdentifier(class) && isStable(class) && len(outline.StableClasses(class)) > 0 {
			classes = append(classes, class)
		}
	}
	return classes
}

// isStable reports whether a name is likely the same on other pages: it has no serial number.
func isStable(name string) bool {
	run := 0
	for _, r := range name {
		if run++; r < '0' || r > '9' {
			run = 0
		} else if run == 3 {
			return false
		}
	}
	return name != "" && len(name) <= 2*maxLabelBytes
}

// isIdentifier reports whether name can stand in a selector without escaping.
func isIdentifier(name string) bool {
	for i, r := range name {
		if letter := 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_'; !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return name != ""
}

func tagStep(n *html.Node) string {
	if isIdentifier(n.Data) && n.Data == strings.ToLower(n.Data) {
		return n.Data
	}
	return "*"
}

func classStep(n *html.Node) string {
	if classes := classesOf(n); len(classes) > 0 {
		return tagStep(n) + "." + classes[0]
	}
	return tagStep(n)
}

// countedStep adds n's position if a sibling looks the same.
func countedStep(n *html.Node) string {
	step := classStep(n)
	position, count, twins := 0, 0, false
	for sibling := range dom.Children(n.Parent) {
		if sibling.Data != n.Data {
			continue
		}
		if count++; sibling == n {
			position = count
		} else {
			twins = twins || step == tagStep(n) || classStep(sibling) == step
		}
		if twins && position > 0 {
			return step + ":nth-of-type(" + strconv.Itoa(position) + ")"
		}
	}
	return step
}
