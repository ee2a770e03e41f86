package tool

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Schema is the part of JSON Schema that describes arguments.
type Schema struct {
	Type        string            `json:"type,omitempty"`
	AnyOf       []Schema          `json:"anyOf,omitempty"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Minimum     *float64          `json:"minimum,omitempty"`
	Maximum     *float64          `json:"maximum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
	// Help describes the argument to a person. It is left out of the schema that models get, to keep that small.
	Help string `json:"-"`
	// plainType is the type that Plain gives a value that has none.
	plainType string
}

// Described is an argument type that decodes itself and so gives its own schema. In a union, the last alternative
// must be able to say all that the others can, because Plain offers only that one.
type Described interface{ Schema() Schema }

// union describes an argument that two actions share.
func (s Schema) union(other Schema) Schema {
	s.Description = cmp.Or(s.Description, other.Description)
	for _, value := range other.Enum {
		if !slices.Contains(s.Enum, value) {
			s.Enum = append(slices.Clip(s.Enum), value)
		}
	}
	if !reflect.DeepEqual(s.Minimum, other.Minimum) || !reflect.DeepEqual(s.Maximum, other.Maximum) {
		s.Minimum, s.Maximum = nil, nil
	}
	return s
}

// parameter is one declared argument.
type parameter struct {
	name     string
	index    []int
	required bool
	min, max *float64
	schema   Schema
}

type parameters []parameter

// parametersOf reads a struct's tags. The fields of embedded structs count as its own.
func parametersOf(args reflect.Type) parameters {
	var params parameters
	for _, field := range reflect.VisibleFields(args) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		param := parameter{
			name:     name,
			index:    field.Index,
			required: field.Tag.Get("required") == "true",
			min:      numberTag(field, "min"),
			max:      numberTag(field, "max"),
			schema:   schemaOf(field.Type),
		}
		param.schema.Description = field.Tag.Get("doc")
		param.schema.Help = cmp.Or(field.Tag.Get("help"), param.schema.Description)
		param.schema.plainType = field.Tag.Get("plain")
		if enum := field.Tag.Get("enum"); enum != "" {
			param.schema.Enum = strings.Split(enum, ",")
		}
		// A lower bound alone tells a model little, and the catalogue must stay small.
		if param.max != nil && (param.schema.Type == "integer" || param.schema.Type == "number") {
			param.schema.Minimum, param.schema.Maximum = param.min, param.max
		}
		params = append(params, param)
	}
	return params
}

func numberTag(field reflect.StructField, key string) *float64 {
	number, err := strconv.ParseFloat(field.Tag.Get(key), 64)
	if err != nil {
		return nil
	}
	return &number
}

func (params parameters) schema() Schema {
	schema := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, param := range params {
		schema.Properties[param.name] = param.schema
		if param.required {
			schema.Required = append(schema.Required, param.name)
		}
	}
	return schema
}

func schemaOf(t reflect.Type) Schema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem())
	}
	if described, ok := reflect.New(t).Interface().(Described); ok {
		return described.Schema()
	}
	if t == reflect.TypeFor[json.RawMessage]() {
		return Schema{}
	}
	switch t.Kind() {
	case reflect.String:
		return Schema{Type: "string"}
	case reflect.Bool:
		return Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return Schema{Type: "integer"}
	case reflect.Float64:
		return Schema{Type: "number"}
	case reflect.Slice:
		return Schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.Struct:
		return parametersOf(t).schema()
	case reflect.Map:
		return Schema{Type: "object"}
	default:
		return Schema{}
	}
}
