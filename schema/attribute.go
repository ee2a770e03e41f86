package schema

import (
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

// An Attribute is one attribute of the elements that a selector matches.
type Attribute struct {
	match cascadia.Matcher
	name  string
}

// CompileAttribute checks a selector. Its errors are *ArgError, and name arg.
func CompileAttribute(arg, selector, name string, budget *pattern.Budget) (Attribute, error) {
	if name = strings.ToLower(strings.TrimSpace(name)); name == "" {
		return Attribute{}, &ArgError{arg, "needs the name of an attribute"}
	}
	match, err := compileSelector(arg, selector, budget)
	return Attribute{match, name}, err
}

// Values lists the attribute as the whole page has written it. The list is never nil.
func (a Attribute) Values(doc *dom.Document) []string {
	values := []string{}
	for _, n := range cascadia.QueryAll(doc.Root, a.match) {
		for _, attr := range n.Attr {
			if strings.EqualFold(attr.Key, a.name) { // SVG has names such as viewBox
				values = append(values, attr.Val)
			}
		}
	}
	return values
}
