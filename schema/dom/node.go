package dom

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Attr returns the value of n's attribute, or "". n may be nil.
func Attr(n *html.Node, name string) string {
	value, _ := LookupAttr(n, name)
	return value
}

// HasAttr reports whether n has the attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	_, ok := LookupAttr(n, name)
	return ok
}

// LookupAttr returns the value of n's attribute and whether it is there. n may be nil.
func LookupAttr(n *html.Node, name string) (string, bool) {
	if n != nil {
		for i := range n.Attr {
			if n.Attr[i].Key == name {
				return n.Attr[i].Val, true
			}
		}
	}
	return "", false
}

// HasToken reports whether a space-separated attribute, such as class or rel, holds token in any case.
func HasToken(n *html.Node, name, token string) bool {
	for field := range strings.FieldsSeq(Attr(n, name)) {
		if strings.EqualFold(field, token) {
			return true
		}
	}
	return false
}

// Child returns n's first child with the given tag, or nil. n may be nil.
func Child(n *html.Node, tag atom.Atom) *html.Node {
	if n != nil {
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if c.DataAtom == tag {
				return c
			}
		}
	}
	return nil
}

// Children yields n's child elements.
func Children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if c.Type == html.ElementNode && !yield(c) {
				return
			}
		}
	}
}

// Elements yields the elements below root in document order, hidden ones too.
func Elements(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := root.FirstChild; n != nil; n = Next(n, root) {
			if n.Type == html.ElementNode && !yield(n) {
				return
			}
		}
	}
}

// Next returns the node that follows n in document order, or nil at the end of root.
func Next(n, root *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	return After(n, root)
}

// After is Next without n's descendants.
func After(n, root *html.Node) *html.Node {
	for ; n != nil && n != root; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// Find returns the first HTML element below root with the given tag, or nil.
func Find(root *html.Node, tag atom.Atom) *html.Node {
	return FindFunc(root, func(n *html.Node) bool { return n.DataAtom == tag && n.Namespace == "" })
}

// FindFunc returns the first element below root that match accepts, or nil.
func FindFunc(root *html.Node, match func(*html.Node) bool) *html.Node {
	for n := range Elements(root) {
		if match(n) {
			return n
		}
	}
	return nil
}

// Contains reports whether n is ancestor or lies below it.
func Contains(ancestor, n *html.Node) bool {
	for n != nil && n != ancestor {
		n = n.Parent
	}
	return n != nil
}

// PrevElement returns the nearest element among n's earlier siblings, or nil.
func PrevElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

// NextElement returns the nearest element among n's later siblings, or nil.
func NextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}
