package recipe

import (
	"fmt"
	"regexp"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
)

// A Selector finds nodes from a page or from a record's element. It is XPath if it starts with a slash, a bracket, an
// axis, or dots that start no class name. Otherwise it is CSS.
type Selector struct{ find func(*html.Node) []*html.Node }

var xpathStart = regexp.MustCompile(`^([/(]|\.\.?($|[/\[])|[a-z-]+::)`)

// UnmarshalText compiles the selector.
func (s *Selector) UnmarshalText(text []byte) error {
	if !xpathStart.Match(text) {
		var css Filter
		s.find = func(from *html.Node) []*html.Node { return cascadia.QueryAll(from, css.group) }
		return css.UnmarshalText(text)
	}
	path, err := xpath.Compile(string(text))
	if err != nil {
		return fmt.Errorf("%q is not XPath: %w", text, err)
	}
	s.find = func(from *html.Node) []*html.Node { return htmlquery.QuerySelectorAll(from, path) }
	return nil
}

// A Filter is a CSS selector that is asked about one node at a time.
type Filter struct{ group cascadia.SelectorGroup }

// UnmarshalText compiles the filter.
func (f *Filter) UnmarshalText(text []byte) (err error) {
	if f.group, err = cascadia.ParseGroup(string(text)); err != nil {
		return fmt.Errorf("%q is not CSS: %w", text, err)
	}
	return nil
}

func (f *Filter) matches(n *html.Node) bool { return f != nil && f.group.Match(n) }
