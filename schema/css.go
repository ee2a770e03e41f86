package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/pattern"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// Limits on CSS fields, far above what a hand-written scraper needs.
const (
	maxCSSFields     = 200
	maxSelectorBytes = 2000
)

// cssFields extracts by the caller's own selectors.
type cssFields struct {
	fields []cssField
	items  string
	match  cascadia.Matcher // of items; nil for one record
}

type cssField struct {
	Selector  string `json:"selector"` // "" means the item itself
	Attribute string `json:"attribute"`
	All       bool   `json:"all"`
	name      string
	match     cascadia.Matcher
}

func compileSelector(arg, selector string, budget *pattern.Budget) (cascadia.Matcher, error) {
	if len(selector) > maxSelectorBytes {
		return nil, &ArgError{arg, fmt.Sprintf("the selector is longer than %d bytes; shorten it", maxSelectorBytes)}
	}
	match, err := budget.Selector(selector)
	if errors.Is(err, pattern.ErrTooLarge) {
		return nil, &ArgError{arg, err.Error()}
	}
	if err != nil {
		return nil, &ArgError{arg, fmt.Sprintf("%q is not a CSS selector: %v", selector, err)}
	}
	return match, nil
}

func compileCSS(raw json.RawMessage, items string) (*cssFields, error) {
	var byName map[string]json.RawMessage
	if err := json.Unmarshal(raw, &byName); err != nil || len(byName) == 0 {
		problem := `must be a JSON object of names and CSS selectors, such as {"title":"h1"}`
		if !json.Valid(raw) {
			problem = "is not valid JSON: " + err.Error()
		}
		return nil, &ArgError{"fields", problem}
	}
	if len(byName) > maxCSSFields {
		return nil, &ArgError{"fields", fmt.Sprintf("has %d fields, and the limit is %d", len(byName), maxCSSFields)}
	}
	c := &cssFields{items: items}
	var err error
	if items != "" {
		if c.match, err = compileSelector("items", items, new(pattern.Budget)); err != nil {
			return nil, err
		}
	}
	var budget pattern.Budget
	for _, name := range gjson.GetBytes(raw, "@keys").Array() {
		if slices.ContainsFunc(c.fields, func(f cssField) bool { return f.name == name.Str }) {
			return nil, &ArgError{"fields." + name.Str, "is given twice"}
		}
		f, err := compileCSSField(name.Str, byName[name.Str], items != "", &budget)
		if err != nil {
			return nil, err
		}
		c.fields = append(c.fields, f)
	}
	return c, nil
}

func compileCSSField(name string, raw json.RawMessage, inItem bool, budget *pattern.Budget) (f cssField, err error) {
	arg := "fields." + name
	if json.Unmarshal(raw, &f.Selector) != nil {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&f); err != nil {
			return f, &ArgError{arg, "must be a CSS selector or {selector, attribute, all}: " + strings.TrimPrefix(err.Error(), "json: ")}
		}
	}
	f.name, f.Attribute = name, strings.ToLower(f.Attribute)
	switch {
	case f.Selector != "" && f.Selector != ":scope":
		f.match, err = compileSelector(arg, f.Selector, budget)
	case !inItem:
		err = &ArgError{arg, "needs a selector"}
	}
	return f, err
}

// shape describes the data, so that it is ordered and checked as a schema's is.
func (c *cssFields) shape() *shape.Field {
	names := make([]string, len(c.fields))
	for i, f := range c.fields {
		names[i] = f.name
	}
	return shape.Record(names, c.match != nil)
}

func (c *cssFields) read(doc *dom.Document, sources map[string]Source) any {
	if c.match == nil {
		record := c.record(doc, doc.Root)
		for _, f := range c.fields {
			if record[f.name] != nil {
				sources[shape.Pointer("", f.name)] = Source{Kind: "css", At: f.Selector, Confidence: 1}
			}
		}
		return record
	}
	records := []any{}
	for _, item := range cascadia.QueryAll(doc.Root, c.match) {
		if record := c.record(doc, item); len(record) > 0 {
			records = append(records, record)
			sources[""] = Source{Kind: "css", At: c.items, Confidence: 1}
		}
	}
	return records
}

func (c *cssFields) record(doc *dom.Document, scope *html.Node) map[string]any {
	record := map[string]any{}
	for _, f := range c.fields {
		var values []any
		for _, n := range f.matches(scope) {
			if text, ok := f.valueOf(doc, n); ok {
				if values = append(values, text); !f.All {
					break
				}
			}
		}
		if len(values) > 0 && f.All {
			record[f.name] = values
		} else if len(values) > 0 {
			record[f.name] = values[0]
		}
	}
	return record
}

// matches returns the elements below scope that the field selects, or else scope itself if it fits.
func (f cssField) matches(scope *html.Node) []*html.Node {
	if f.match != nil {
		if found := cascadia.QueryAll(scope, f.match); len(found) > 0 || !f.match.Match(scope) {
			return found
		}
	}
	return []*html.Node{scope}
}

func (f cssField) valueOf(doc *dom.Document, n *html.Node) (string, bool) {
	if f.Attribute == "" {
		text := dom.Text(n)
		if n.DataAtom == atom.Script || n.DataAtom == atom.Title {
			text = strings.TrimSpace(dom.RawText(n))
		}
		return text, text != ""
	}
	text, ok := dom.LookupAttr(n, f.Attribute)
	if ok && slices.Contains([]string{"href", "src", "action", "poster", "data-src"}, f.Attribute) {
		text, _ = doc.Resolve(text)
	}
	return text, ok
}
