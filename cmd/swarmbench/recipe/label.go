package recipe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// Label returns the right value of every field on a page, as pack.Page holds them.
func (fields Fields) Label(doc *dom.Document) (map[string]any, error) {
	data := map[string]any{}
	for _, f := range fields {
		var right pack.AnyOf
		for _, reading := range append([]Field{f}, f.Also...) {
			v, err := reading.read(doc, doc.Root)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", f.Name, err)
			}
			if v != nil && !slices.ContainsFunc(right, func(known any) bool { return reflect.DeepEqual(known, v) }) {
				right = append(right, v)
			}
		}
		data[f.Name] = right
	}
	return data, nil
}

// read returns the field's value as seen from a node, or nil.
func (f Field) read(doc *dom.Document, from *html.Node) (any, error) {
	selector := f.At
	if selector == nil {
		selector = f.Each
	}
	var all []any
	seen := map[*html.Node]bool{} // XPath may reach a node twice
	for _, n := range selector.find(from) {
		if seen[n] {
			continue
		}
		seen[n] = true
		values, err := f.valuesAt(doc, n)
		if err != nil {
			return nil, err
		}
		if all = append(all, values...); len(all) > 0 && f.At != nil {
			break
		}
	}
	switch {
	case len(all) == 0:
		return nil, nil
	case f.isList():
		return all, nil
	}
	return all[0], nil
}

func (f Field) valuesAt(doc *dom.Document, n *html.Node) (values []any, err error) {
	if f.Fields != nil {
		return f.Fields.recordAt(doc, n)
	}
	text := f.textAt(doc, n)
	if f.Match != nil {
		groups := f.Match.FindStringSubmatch(text)
		if groups == nil {
			return nil, nil
		}
		text = groups[min(1, len(groups)-1)]
	}
	parts := []string{text}
	if f.Split != nil {
		parts = f.Split.Split(text, -1)
	}
	for _, part := range parts {
		switch part = strings.TrimSpace(part); {
		case part == "":
		case f.Type != "number" && f.Type != "integer":
			values = append(values, part)
		default:
			if _, err := json.Marshal(json.Number(part)); err != nil {
				return nil, fmt.Errorf("%q is not a number", part)
			}
			values = append(values, json.Number(part))
		}
	}
	return values, nil
}

// recordAt returns one record, or none if no field has a value.
func (fields Fields) recordAt(doc *dom.Document, n *html.Node) ([]any, error) {
	record := map[string]any{}
	for _, f := range fields {
		v, err := f.read(doc, n)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		if v != nil {
			record[f.Name] = v
		}
	}
	if len(record) == 0 {
		return nil, nil
	}
	return []any{record}, nil
}

func (f Field) textAt(doc *dom.Document, n *html.Node) string {
	var text strings.Builder
	switch {
	case f.Attr != "":
		value := dom.Attr(n, f.Attr)
		if value != "" && (f.Attr == "href" || f.Attr == "src") {
			value, _ = doc.Resolve(value)
		}
		return value
	case f.Until != nil:
		for n = n.NextSibling; n != nil && !f.Until.matches(n); n = n.NextSibling {
			f.write(&text, n)
		}
	default:
		f.write(&text, n)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// write adds a node's text. It does not use dom.Text, so that labels stay as they are when the extractor changes.
func (f Field) write(text *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
	}
	if n.Type != html.ElementNode || n.DataAtom == atom.Script || n.DataAtom == atom.Style || f.Drop.matches(n) {
		return
	}
	if dom.IsBlock(n) || n.DataAtom == atom.Br || n.DataAtom == atom.Td || n.DataAtom == atom.Th {
		text.WriteByte(' ')
		defer text.WriteByte(' ')
	}
	for child := range n.ChildNodes() {
		f.write(text, child)
	}
}
