// Package content chooses what to read of a page (its main content, or what selectors pick) and
// gives that as Markdown, text, HTML or links. It never changes the page's tree.
package content

import (
	"errors"
	"fmt"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/markdown"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/pattern"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Options choose a part of any page.
type Options struct {
	// MainOnly leaves out menus, footers and the like. It has no effect beside Selector, nor on Links.
	MainOnly bool
	// Selector is CSS for the elements to read; empty means the whole page.
	Selector string
	// ExcludeSelector is CSS for elements to leave out.
	ExcludeSelector string
	// WordsOnly is as in markdown.Source.
	WordsOnly bool
}

// SelectorError reports a selector that is not valid CSS.
type SelectorError struct {
	Arg     string // "selector" or "exclude_selector"
	Problem string
}

func (e *SelectorError) Error() string { return e.Arg + ": " + e.Problem }

// ErrorCode implements errcode.Coded.
func (*SelectorError) ErrorCode() errcode.Code { return errcode.InvalidArguments }

// NoMatchError reports a selector that picks nothing on a page.
type NoMatchError struct{ Selector string }

func (e *NoMatchError) Error() string {
	return fmt.Sprintf("selector %q matches nothing on this page; check it against the page's html format, or leave it out", e.Selector)
}

// ErrorCode implements errcode.Coded.
func (*NoMatchError) ErrorCode() errcode.Code { return errcode.NoMatch }

// View reads the same part of many pages. It is safe for concurrent use.
type View struct {
	options           Options
	include, excluded cascadia.SelectorGroup
	frame             site.Frame
}

// Compile checks the options' selectors; its error is a *SelectorError.
func Compile(options Options) (*View, error) {
	include, err := compileSelector("selector", options.Selector)
	if err != nil {
		return nil, err
	}
	excluded, err := compileSelector("exclude_selector", options.ExcludeSelector)
	if err != nil {
		return nil, err
	}
	return &View{options: options, include: include, excluded: excluded}, nil
}

// maxSelectorBytes is far above any real selector, and keeps the selector parser's recursion shallow.
const maxSelectorBytes = 8 << 10

func compileSelector(arg, css string) (cascadia.SelectorGroup, error) {
	if css == "" {
		return nil, nil
	}
	if len(css) > maxSelectorBytes {
		return nil, &SelectorError{arg, fmt.Sprintf("is longer than %d bytes", maxSelectorBytes)}
	}
	group, err := new(pattern.Budget).Selector(css)
	if errors.Is(err, pattern.ErrTooLarge) {
		return nil, &SelectorError{arg, err.Error()}
	}
	if err != nil {
		return nil, &SelectorError{arg, fmt.Sprintf("%q is not a CSS selector: %v", css, err)}
	}
	return group, nil
}

// ChoosesMain reports whether the view reads a page's main content.
func (v *View) ChoosesMain() bool { return v.options.MainOnly && v.include == nil }

// Framed returns a view for pages that have the given frame.
func (v *View) Framed(frame site.Frame) *View {
	framed := *v
	framed.frame = frame
	return &framed
}

// Markdown returns the chosen part as Markdown.
func (v *View) Markdown(doc *dom.Document) (string, error) {
	source, err := v.choose(doc, v.options.MainOnly)
	if err != nil {
		return "", err
	}
	source.WordsOnly = v.options.WordsOnly
	return source.Markdown(), nil
}

// Text returns the chosen part as plain text.
func (v *View) Text(doc *dom.Document) (string, error) {
	source, err := v.choose(doc, v.options.MainOnly)
	if err != nil {
		return "", err
	}
	return source.Text(), nil
}

func (v *View) choose(doc *dom.Document, mainOnly bool) (markdown.Source, error) {
	switch {
	case v.include != nil:
		roots, err := v.matches(doc)
		return newSight(doc, v.excluded.Match).source(doc, roots...), err
	case v.excluded.Match(doc.Body()):
		return sight{excluded: v.excluded.Match}.source(doc), nil
	case mainOnly:
		c := newChooser(doc, outline.Of(doc.Body()), v.excluded, weigh.Weights())
		c.frame = v.frame
		return c.source(c.mainContent()), nil
	}
	return newSight(doc, v.excluded.Match).source(doc, doc.Body()), nil
}

// matches returns the outermost elements that the selector picks outside the excluded ones.
func (v *View) matches(doc *dom.Document) ([]*html.Node, error) {
	var roots []*html.Node
	for n := doc.Root; n != nil; {
		switch {
		case n.Type == html.ElementNode && v.excluded.Match(n):
			n = dom.After(n, doc.Root)
		case n.Type == html.ElementNode && v.include.Match(n):
			roots = append(roots, n)
			n = dom.After(n, doc.Root)
		default:
			n = dom.Next(n, doc.Root)
		}
	}
	if len(roots) == 0 {
		return nil, &NoMatchError{v.options.Selector}
	}
	return roots, nil
}
