// Package state reads the data that a page embeds for its scripts, in the encodings of the common frameworks, as one
// form of tree. It runs no script: a value that would have to be computed is absent.
package state

import (
	"strconv"
	"time"
)

// A Kind is the sort of value that a node holds.
type Kind uint8

// The kinds.
const (
	Text    Kind = iota + 1 // a string, or a date in RFC 3339
	Literal                 // a number, true or false
	Array
	Object
	reference // a Flight reference that is not yet resolved
)

// A Node is one value. A nil node is null, undefined or unknown. Nodes may be shared, and may hold themselves.
type Node struct {
	Kind Kind
	// Loose marks an object that was written by hand as a JavaScript literal. Those mostly serve analytics.
	Loose bool
	// Element marks an object that holds the properties of a React element.
	Element bool
	// Text is a plain value. For an HTML element it is the tag, class and ID.
	Text    string
	Members []Member
}

// A Member is an object's property, or an array's item, which has no key.
type Member struct {
	Key string
	*Node
	// Stored marks an entry of a table that other nodes refer to. Where they hold it says more about it.
	Stored bool
}

// Is reports whether n is a value of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// HasMembers reports whether n is an object or an array that is not empty.
func (n *Node) HasMembers() bool { return n != nil && len(n.Members) > 0 }

// Get returns an object's property, or nil.
func (n *Node) Get(key string) *Node {
	if n.Is(Object) {
		for _, m := range n.Members {
			if m.Key == key {
				return m.Node
			}
		}
	}
	return nil
}

// String returns a plain value as text, and "" for any other.
func (n *Node) String() string {
	if n.Is(Text) || n.Is(Literal) {
		return n.Text
	}
	return ""
}

func (n *Node) item(i int) *Node {
	if !n.Is(Array) || i < 0 || i >= len(n.Members) {
		return nil
	}
	return n.Members[i].Node
}

// integer returns a whole number, or -1.
func (n *Node) integer() int {
	if n.Is(Literal) && len(n.Text) <= maxNumberBytes {
		if i, err := strconv.Atoi(n.Text); err == nil {
			return i
		}
	}
	return -1
}

func (n *Node) add(key string, v *Node) { n.Members = append(n.Members, Member{Key: key, Node: v}) }

func textNode(s string) *Node { return &Node{Kind: Text, Text: s} }

// dateNode reads what JavaScript's Date is made from: milliseconds since 1970, or a text.
func dateNode(v *Node) *Node {
	if !v.Is(Literal) {
		return v
	}
	ms, err := strconv.ParseInt(v.Text[:min(len(v.Text), maxNumberBytes)], 10, 64)
	if err != nil {
		return nil
	}
	return textNode(time.UnixMilli(ms).UTC().Format(time.RFC3339Nano))
}

// mapOf returns the object for a Map's array of [key, value] pairs.
func mapOf(pairs *Node) *Node {
	object := &Node{Kind: Object}
	if pairs.Is(Array) {
		for _, pair := range pairs.Members {
			object.add(pair.item(0).String(), pair.item(1))
		}
	}
	return object
}

// maxLookupBytes bounds a key that is looked up, since references can repeat a long one at no cost.
const maxLookupBytes = 2000

// An index finds the members of objects and arrays in constant time, however often it is asked.
type index map[*Node]map[string]int

// place returns the position of a key among n's members, or -1.
func (x index) place(n *Node, key string) int {
	if len(key) > maxLookupBytes {
		return -1
	}
	if n.Is(Array) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Members) {
			return i
		}
	}
	if !n.Is(Object) {
		return -1
	}
	if x[n] == nil {
		x[n] = make(map[string]int, len(n.Members))
		for i, m := range n.Members {
			if len(m.Key) <= maxLookupBytes {
				x[n][m.Key] = i
			}
		}
	}
	if i, ok := x[n][key]; ok {
		return i
	}
	return -1
}

func (x index) get(n *Node, key string) *Node {
	if i := x.place(n, key); i >= 0 {
		return n.Members[i].Node
	}
	return nil
}

// set gives an object a property, or an array an item. The holes of a sparse array are closed.
func (x index) set(n *Node, key string, v *Node) {
	if len(key) > maxLookupBytes {
		return
	}
	if i := x.place(n, key); i >= 0 {
		n.Members[i].Node = v
	} else if n.Is(Object) {
		x[n][key] = len(n.Members)
		n.add(key, v)
	} else if _, err := strconv.Atoi(key); err == nil && n.Is(Array) {
		n.add("", v)
	}
}

// each visits once every object and array that can be reached from the roots.
func each(roots []*Node, visit func(*Node)) {
	seen := map[*Node]bool{}
	for len(roots) > 0 {
		n := roots[0]
		if roots = roots[1:]; !n.HasMembers() || seen[n] {
			continue
		}
		seen[n] = true
		visit(n)
		for _, m := range n.Members {
			if m.HasMembers() {
				roots = append(roots, m.Node)
			}
		}
	}
}
