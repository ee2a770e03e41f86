package dom

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// pathSteps is how many elements a path names: enough for a person to find the place, and few
// enough that a row's sources stay small.
const pathSteps = 4

// Path returns a short CSS selector that matches n (a text node's parent), such as
// "table.specs > tbody > tr:nth-child(3) > td". It describes a place and may match others too.
// Its cost grows with the number of n's earlier siblings.
func Path(n *html.Node) string {
	if n != nil && n.Type != html.ElementNode {
		n = n.Parent
	}
	var steps []string
	for ; n != nil && n.Type == html.ElementNode && len(steps) < pathSteps; n = n.Parent {
		if id := Attr(n, "id"); isIdentifier(id) {
			steps = append(steps, "#"+id)
			break
		}
		steps = append(steps, pathStep(n))
		if n.DataAtom == atom.Body || n.DataAtom == atom.Head {
			break
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

func pathStep(n *html.Node) string {
	step := "*"
	if isIdentifier(n.Data) {
		step = n.Data
	}
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if isIdentifier(class) {
			step += "." + class
			break
		}
	}
	if !hasTwin(n) {
		return step
	}
	position := 1
	for s := n.PrevSibling; s != nil; s = s.PrevSibling {
		if s.Type == html.ElementNode {
			position++
		}
	}
	return step + ":nth-child(" + strconv.Itoa(position) + ")"
}

// hasTwin reports whether a sibling of n has its tag and, if n has any, its classes.
func hasTwin(n *html.Node) bool {
	if n.Parent == nil {
		return false
	}
	class := Attr(n, "class")
	for s := range Children(n.Parent) {
		if s != n && s.Data == n.Data && (class == "" || Attr(s, "class") == class) {
			return true
		}
	}
	return false
}

// isIdentifier reports whether s can stand in a selector without escaping, and is short enough to read.
func isIdentifier(s string) bool {
	const longest = 40
	if s == "" || len(s) > longest || !isLetter(s[0]) {
		return false
	}
	for i := range len(s) {
		if c := s[i]; !isAlphanumeric(c) && c != '-' && c != '_' {
			return false
		}
	}
	return true
}
