package shape

import (
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

type builder struct {
	written map[string]gjson.Result
	open    map[*jsonschema.Schema]bool // being expanded; meeting one again is recursion
	fields  int
}

func (b *builder) field(name string, s *jsonschema.Schema) (*Field, error) {
	if b.fields++; b.fields > maxFields {
		return nil, fmt.Errorf("has more than %d fields once its references are expanded; keep only the fields to extract", maxFields)
	}
	if budget := maxParts; !affordable(s, nil, &budget) {
		return nil, fmt.Errorf("combines more than %d subschemas for one value; simplify its allOf, anyOf and $ref", maxParts)
	}
	f := &Field{Name: name, schema: s}
	parts := partsOf(s, nil)
	f.Term = vocab.NewTerm(name, b.describe(f, parts)...)
	if f.Type != Object && f.Type != Array {
		return f, nil
	}
	parts = slices.DeleteFunc(parts, func(p *jsonschema.Schema) bool {
		return len(p.Properties) == 0 && itemsOf(p) == nil && valuesOf(p) == nil
	})
	if slices.ContainsFunc(parts, func(p *jsonschema.Schema) bool { return b.open[p] }) {
		f.Type = Never
		return f, nil
	}
	for _, p := range parts {
		b.open[p] = true
		defer delete(b.open, p)
	}
	if f.Type == Array {
		return f, b.item(f, parts)
	}
	return f, b.properties(f, parts)
}

// describe sets what the parts say about the value itself, and returns their hints.
func (b *builder) describe(f *Field, parts []*jsonschema.Schema) (hints []string) {
	var types []Type
	for _, p := range parts {
		source := b.source(p)
		types = append(types, typesOf(p, source)...)
		if f.Format == "" {
			f.Format = source.Get("format").Str
		}
		if p.Enum != nil {
			f.Enum = append(f.Enum, p.Enum.Values...)
		}
		if p.Const != nil {
			f.Enum = append(f.Enum, *p.Const)
		}
		if p.MaxItems != nil {
			f.MaxItems = *p.MaxItems
		}
		// Generators repeat the name as the title, which says nothing new.
		if title := source.Get("title").Str; title != "" && vocab.Key(title) != vocab.Key(f.Name) {
			hints = append(hints, title)
		}
		if description := source.Get("description").Str; description != "" {
			hints = append(hints, description)
		}
	}
	if i := slices.IndexFunc(types, func(t Type) bool { return t != Never }); i >= 0 {
		f.Type = types[i]
		f.OrString = f.Type != String && slices.Contains(types, String)
	} else if len(types) > 0 {
		f.Type = Never
	}
	return hints
}

func typesOf(s *jsonschema.Schema, source gjson.Result) []Type {
	byName := map[string]Type{"string": String, "number": Number, "integer": Integer, "boolean": Boolean, "object": Object, "array": Array, "null": Never}
	var types []Type
	for _, name := range source.Get("type").Array() {
		types = append(types, byName[name.Str])
	}
	switch {
	case len(types) > 0:
		return types
	case s.Bool != nil && !*s.Bool:
		return []Type{Never}
	case len(s.Properties) > 0:
		return []Type{Object}
	case itemsOf(s) != nil:
		return []Type{Array}
	}
	return nil
}

func (b *builder) item(f *Field, parts []*jsonschema.Schema) (err error) {
	for _, p := range parts {
		if items := itemsOf(p); items != nil {
			if f.Item, err = b.field(f.Name, items); err != nil {
				return err
			}
			if f.Item.Type == Never {
				f.Type = Never
			}
			if f.Term.Concept.ID != "" || f.Item.Term.Concept.ID == "" {
				f.Item.Term = f.Term
			}
			f.Term = f.Item.Term
			return nil
		}
	}
	f.Item = &Field{Name: f.Name, Term: f.Term}
	return nil
}

func (b *builder) properties(f *Field, parts []*jsonschema.Schema) (err error) {
	seen, required := map[string]bool{}, map[string]bool{}
	for _, p := range partsOf(f.schema, nil) {
		for _, name := range p.Required {
			required[name] = true
		}
	}
	for _, p := range parts {
		for _, key := range b.source(p).Get("properties.@keys").Array() {
			name := key.Str
			if seen[name] || p.Properties[name] == nil {
				continue
			}
			seen[name] = true
			child, err := b.field(name, p.Properties[name])
			if err != nil {
				return err
			}
			child.Required = required[name]
			f.Fields = append(f.Fields, child)
		}
	}
	if len(f.Fields) == 0 && len(parts) > 0 && valuesOf(parts[0]) != nil {
		f.Item, err = b.field(f.Name, valuesOf(parts[0]))
	}
	return err
}

// partsOf appends s and the schemas that describe the same value.
func partsOf(s *jsonschema.Schema, parts []*jsonschema.Schema) []*jsonschema.Schema {
	if s == nil || slices.Contains(parts, s) {
		return parts
	}
	parts = append(parts, s)
	for _, next := range slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, s.AnyOf, s.OneOf) {
		parts = partsOf(next, parts)
	}
	return parts
}

// affordable reports whether the subschemas visited to validate one value fit the budget. Without it, a few definitions
// that each use the next one twice would take exponential time.
func affordable(s *jsonschema.Schema, path []*jsonschema.Schema, budget *int) bool {
	if s == nil || slices.Contains(path, s) {
		return true
	}
	if *budget--; *budget < 0 {
		return false
	}
	applied := slices.Concat([]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else},
		s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas)))
	if s.DynamicRef != nil {
		applied = append(applied, s.DynamicRef.Ref)
	}
	path = append(path, s)
	return !slices.ContainsFunc(applied, func(next *jsonschema.Schema) bool { return !affordable(next, path, budget) })
}

func itemsOf(s *jsonschema.Schema) *jsonschema.Schema {
	if items, ok := s.Items.(*jsonschema.Schema); ok {
		return items
	}
	return s.Items2020
}

func valuesOf(s *jsonschema.Schema) *jsonschema.Schema {
	values, _ := s.AdditionalProperties.(*jsonschema.Schema)
	return values
}
