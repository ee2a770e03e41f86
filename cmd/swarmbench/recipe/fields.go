// Package recipe labels a site's pages from its generator's markup. docs/accuracy.md describes the format.
package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// Fields are the properties of a user's schema, in order, each with the place of its right value.
type Fields []Field

// A Field is one property.
type Field struct {
	Name string `yaml:"-"`

	// What the user would write in the schema.
	Description string
	Type        string
	Format      string

	// At finds one value, and Each a list.
	At, Each *Selector
	// Until reads what follows the element, up to a sibling that matches, in place of the element itself.
	Until *Filter
	// Drop leaves elements out of the text.
	Drop *Filter
	// Attr reads an attribute. An href or a src is made absolute.
	Attr string
	// Match keeps its first group, or all that it matches. Text that does not match is no value.
	Match *regexp.Regexp
	// Split cuts the text into a list.
	Split *regexp.Regexp
	// Fields make each element a record.
	Fields Fields
	// Also holds other readings that are right too.
	Also []Field
}

// UnmarshalYAML reads a mapping from names to fields, and keeps its order.
func (fields *Fields) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: fields must map names to fields", node.Line)
	}
	for i := 0; i < len(node.Content); i += 2 {
		f := Field{Name: node.Content[i].Value}
		// A node's own Decode would ignore misspelt keys.
		text, err := yaml.Marshal(node.Content[i+1])
		if err == nil {
			err = decodeStrictly(text, &f)
		}
		if err == nil {
			err = f.check()
		}
		if err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
		*fields = append(*fields, f)
	}
	return nil
}

func decodeStrictly(text []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}

func (f Field) check() (err error) {
	if (f.At == nil) == (f.Each == nil) {
		return errors.New("needs either at or each")
	}
	for _, other := range f.Also {
		err = errors.Join(err, other.check())
	}
	return err
}

func (f Field) isList() bool { return f.Each != nil || f.Split != nil }

type jsonSchema struct {
	Type        string      `json:"type"`
	Format      string      `json:"format,omitempty"`
	Description string      `json:"description,omitempty"`
	Items       *jsonSchema `json:"items,omitempty"`
	Properties  Fields      `json:"properties,omitempty"`
}

// Schema returns the JSON Schema that asks for the fields. It says nothing of where their values are.
func (fields Fields) Schema() (json.RawMessage, error) {
	return json.MarshalIndent(jsonSchema{Type: "object", Properties: fields}, "", "  ")
}

// MarshalJSON writes the properties of a JSON Schema, in order.
func (fields Fields) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, f := range fields {
		property := &jsonSchema{Type: f.Type, Format: f.Format, Properties: f.Fields}
		if f.Fields != nil {
			property.Type = "object"
		} else if f.Type == "" {
			property.Type = "string"
		}
		if f.isList() {
			property = &jsonSchema{Type: "array", Items: property}
		}
		property.Description = f.Description
		member, err := json.Marshal(map[string]any{f.Name: property})
		if err != nil {
			return nil, err
		}
		members = append(members, member[1:len(member)-1])
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
