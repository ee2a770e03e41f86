package catalog

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

// These attributes keep what the selectors matched before the fields were replaced by their values.
const (
	selectedAttr = "data-swarmtab-selected"
	excludedAttr = "data-swarmtab-excluded"
)

const partNote = "[only the lines that the editor draws; scroll it for more]"

// liveText parses the open page with each field replaced by its value, and gives the reader for that document.
// The options must be valid.
func liveText(ctx context.Context, call *tool.Call, options schema.Options) (*dom.Document, *schema.Reader, error) {
	snapshot, err := call.Session.Browser.Snapshot(ctx, true)
	if err != nil {
		return nil, nil, err
	}
	doc, err := dom.ParseString("<!doctype html>"+snapshot.HTML, snapshot.URL)
	if err != nil {
		return nil, nil, err
	}
	if strings.Contains(snapshot.HTML, control.ValueAttr) {
		// The tree may change, since nothing has read it yet.
		options.Selector = markMatches(doc.Root, options.Selector, selectedAttr)
		options.ExcludeSelector = markMatches(doc.Root, options.ExcludeSelector, excludedAttr)
		writeValues(doc.Root)
	}
	reader, err := schema.Compile(options)
	return doc, reader, err
}

// markMatches gives an attribute to the elements that css matches, and returns a selector for them.
func markMatches(root *html.Node, css, attr string) string {
	if css == "" {
		return ""
	}
	selector, err := new(pattern.Budget).Selector(css)
	if err != nil {
		return css
	}
	var matches []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && selector.Match(n) {
			matches = append(matches, n)
		}
	}
	if len(matches) == 0 {
		return css // which the error then names
	}
	for _, n := range matches {
		n.Attr = append(n.Attr, html.Attribute{Key: attr})
	}
	return "[" + attr + "]"
}

func hasAttr(n *html.Node, name string) bool {
	_, has := dom.LookupAttr(n, name)
	return has
}

// writeValues turns each field into code, which keeps its value letter for letter.
func writeValues(root *html.Node) {
	for n := root; n != nil; {
		value, isField := dom.LookupAttr(n, control.ValueAttr)
		if !isField {
			n = dom.Next(n, root)
			continue
		}
		next := dom.After(n, root)
		writeValue(n, value)
		n = next
	}
}

func writeValue(field *html.Node, value string) {
	shown := &html.Node{Type: html.ElementNode, DataAtom: atom.Pre, Data: "pre"}
	if field.DataAtom == atom.Input || field.DataAtom == atom.Select {
		shown.DataAtom, shown.Data = atom.Code, "code"
	}
	shown.AppendChild(textNode(value))
	// What stands for the field is one element, so that its label comes and goes with it.
	whole := &html.Node{Type: html.ElementNode, DataAtom: atom.Span, Data: "span"}
	if shown.DataAtom == atom.Pre {
		whole.DataAtom, whole.Data = atom.Div, "div"
	}
	lead, tail := " ", " "
	if label := dom.Attr(field, control.LabelAttr); label != "" {
		lead = " " + label + ": "
	}
	if hasAttr(field, control.PartAttr) {
		tail = partNote
	}
	for _, child := range []*html.Node{textNode(lead), shown, textNode(tail)} {
		whole.AppendChild(child)
	}
	if hasAttr(field, excludedAttr) {
		whole.Attr = append(whole.Attr, html.Attribute{Key: excludedAttr})
	}
	isSelected := func(n *html.Node) bool { return hasAttr(n, selectedAttr) }
	if isSelected(field) || slices.ContainsFunc(slices.Collect(field.Descendants()), isSelected) {
		whole.Attr = append(whole.Attr, html.Attribute{Key: selectedAttr})
	}
	field.Parent.InsertBefore(whole, field)
	field.Parent.RemoveChild(field)
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }
