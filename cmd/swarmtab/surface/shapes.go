package surface

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// AddJSON adds the fields that a JSON value was seen to have, with their types.
func (s Surface) AddJSON(subject string, value gjson.Result) { s.addValue(subject, "", value) }

// addValue adds value as a field of subject. An object's own fields go under a subject of their own.
func (s Surface) addValue(subject, field string, value gjson.Result) {
	kind := strings.ToLower(value.Type.String())
	switch {
	case value.IsBool():
		kind = "boolean"
	case value.IsArray():
		kind = "array"
		for _, item := range value.Array() {
			s.addValue(subject, field+"[]", item)
		}
	case value.IsObject():
		kind = "object"
		for name, member := range value.Map() {
			s.addValue(within(subject, field), "."+name, member)
		}
	}
	s.add(subject, strings.TrimSpace(field+" "+kind))
}

// AddType adds every field of the JSON that T is written as, including those that a reply seldom has.
func AddType[T any](s Surface, name string) { s.addType("type "+name, "", reflect.TypeFor[T]()) }

func (s Surface) addType(subject, field string, t reflect.Type) {
	var kind string
	switch k := t.Kind(); {
	case k == reflect.Pointer:
		s.addType(subject, field, t.Elem())
		return
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t == reflect.TypeFor[[]byte](), k == reflect.String:
		kind = "string"
	case t.Implements(reflect.TypeFor[json.Marshaler]()), k == reflect.Interface:
		kind = "any"
	case k == reflect.Bool:
		kind = "boolean"
	case k == reflect.Float64:
		kind = "number"
	case k == reflect.Slice:
		kind = "array"
		s.addType(subject, field+"[]", t.Elem())
	case k == reflect.Map:
		kind = "object"
		s.addType(subject, field+".*", t.Elem())
	case k == reflect.Struct:
		kind = "object"
		s.addFields(within(subject, field), t)
	default:
		kind = "integer"
	}
	s.add(subject, strings.TrimSpace(field+" "+kind))
}

func (s Surface) addFields(subject string, t reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		s.addType(subject, "."+name, field.Type)
		if !strings.Contains(options, "omit") && field.Type.Kind() != reflect.Pointer {
			s.add(subject, "."+name+" is always set")
		}
	}
}

func within(subject, field string) string { return strings.TrimSpace(subject + " " + field) }
