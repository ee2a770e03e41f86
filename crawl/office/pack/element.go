package pack

import (
	"iter"
	"strconv"
	"strings"
)

// Element is an XML element. Names have no prefix, which makes Strict and Transitional OOXML read alike.
// The exception is an attribute that refers to a relationship, which is named as in "r:id".
// Every method takes a nil element as an empty one.
type Element struct {
	Name     string
	Children []*Element
	Text     string // before the first child
	Tail     string // after this element, before its next sibling
	attrs    []attribute
}

type attribute struct{ name, value string }

// Lookup returns an attribute, and whether the element has it.
func (e *Element) Lookup(name string) (string, bool) {
	if e != nil {
		for _, attr := range e.attrs {
			if attr.name == name {
				return attr.value, true
			}
		}
	}
	return "", false
}

// Attr returns an attribute, or "".
func (e *Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Int returns an attribute that is a 32-bit number, or else fallback.
func (e *Element) Int(name string, fallback int) int {
	if value := e.Attr(name); value != "" {
		if n, err := strconv.ParseInt(value, 10, 32); err == nil {
			return int(n)
		}
	}
	return fallback
}

// Is reports whether a boolean attribute is true.
func (e *Element) Is(name string) bool {
	value := e.Attr(name)
	return value == "1" || value == "true" || value == "on"
}

// Val returns the attribute in which most OOXML properties keep their value.
func (e *Element) Val() string { return e.Attr("val") }

// On reports whether an OOXML switch, such as <b/> or <b val="0"/>, is present and on.
func (e *Element) On() bool { return e != nil && (e.Val() == "" || e.Is("val")) }

// Child follows a path of names, taking the first child at each step.
func (e *Element) Child(path ...string) *Element {
	for _, name := range path {
		children := e.All()
		e = nil
		for _, child := range children {
			if child.Name == name {
				e = child
				break
			}
		}
	}
	return e
}

// All returns the children.
func (e *Element) All() []*Element {
	if e == nil {
		return nil
	}
	return e.Children
}

// Each yields the children of a name.
func (e *Element) Each(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.All() {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Within yields the descendants of a name, but not those inside them.
func (e *Element) Within(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.within(name, yield) }
}

func (e *Element) within(name string, yield func(*Element) bool) bool {
	for _, child := range e.All() {
		if child.Name == name {
			if !yield(child) {
				return false
			}
		} else if !child.within(name, yield) {
			return false
		}
	}
	return true
}

// Find returns the first descendant of a name.
func (e *Element) Find(name string) *Element {
	for found := range e.Within(name) {
		return found
	}
	return nil
}

// Content returns all the text inside the element.
func (e *Element) Content() string {
	if e == nil {
		return ""
	}
	if len(e.Children) == 0 {
		return e.Text
	}
	var text strings.Builder
	e.writeContent(&text)
	return text.String()
}

func (e *Element) writeContent(text *strings.Builder) {
	text.WriteString(e.Text)
	for _, child := range e.Children {
		child.writeContent(text)
		text.WriteString(child.Tail)
	}
}
