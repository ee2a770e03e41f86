package schema

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

// A scope confines extraction to what the selector and exclude_selector options leave of a page.
type scope struct {
	selector         string
	include, exclude cascadia.Matcher // either may be nil
}

func compileScope(o Options) (s scope, err error) {
	if s.selector = o.Selector; o.Selector != "" {
		if s.include, err = compileSelector("selector", o.Selector, new(pattern.Budget)); err != nil {
			return s, err
		}
	}
	if o.ExcludeSelector != "" {
		s.exclude, err = compileSelector("exclude_selector", o.ExcludeSelector, new(pattern.Budget))
	}
	return s, err
}

// Scoped returns the part of a page that values are read from.
func (r *Reader) Scoped(doc *dom.Document) (*dom.Document, error) {
	return r.scope.of(withFallback(doc))
}

// of returns a copy of doc with only the chosen elements and their ancestors.
func (s scope) of(doc *dom.Document) (*dom.Document, error) {
	if s.include == nil && s.exclude == nil {
		return doc, nil
	}
	if s.include != nil && cascadia.Query(doc.Root, s.include) == nil {
		return nil, &content.NoMatchError{Selector: s.selector}
	}
	return &dom.Document{Root: s.copy(doc.Root, s.include == nil), URL: doc.URL}, nil
}

// copy returns the part of n that is in scope, or nil. The html, head, body and base elements are always kept.
func (s scope) copy(n *html.Node, chosen bool) *html.Node {
	element := n.Type == html.ElementNode
	skeleton := n.Type == html.DocumentNode || n.DataAtom == atom.Html || n.DataAtom == atom.Head || n.DataAtom == atom.Body || n.DataAtom == atom.Base
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: n.Attr}
	if element && s.exclude != nil && s.exclude.Match(n) {
		chosen = false
	} else {
		chosen = chosen || element && s.include.Match(n)
		for child := range n.ChildNodes() {
			if kept := s.copy(child, chosen); kept != nil {
				clone.AppendChild(kept)
			}
		}
	}
	if chosen || skeleton || clone.FirstChild != nil {
		return clone
	}
	return nil
}

// A page is assumed to need scripts if it shows at most blankBytes of text and has a noscript
// longer than fallbackBytes.
const blankBytes, fallbackBytes = 200, 1000

// withFallback returns a copy of doc that shows its noscript fallback, if that holds the page's only content.
// Otherwise it returns doc.
func withFallback(doc *dom.Document) *dom.Document {
	isFallback := func(n *html.Node) bool { return n.DataAtom == atom.Noscript && len(dom.RawText(n)) > fallbackBytes }
	if _, blank := dom.ShortText(doc.Body(), blankBytes); !blank || dom.FindFunc(doc.Body(), isFallback) == nil {
		return doc
	}
	shown := &dom.Document{Root: scope{}.copy(doc.Root, true), URL: doc.URL}
	noscript := dom.FindFunc(shown.Body(), isFallback)
	fallback, err := dom.ParseString(dom.RawText(noscript), "")
	if err != nil {
		return doc
	}
	for body := fallback.Body(); body.FirstChild != nil; {
		child := body.FirstChild
		body.RemoveChild(child)
		noscript.Parent.InsertBefore(child, noscript)
	}
	return shown
}
