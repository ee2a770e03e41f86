package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// field is a property of a JSON Schema.
type field struct {
	name string
	// keywords are the members of the property's schema, without the braces.
	keywords string
}

func text(name string) field    { return field{name, `"type":"string"`} }
func integer(name string) field { return field{name, `"type":"integer"`} }
func number(name string) field  { return field{name, `"type":"number"`} }
func date(name string) field    { return field{name, `"type":"string","format":"date"`} }
func texts(name string) field   { return field{name, `"type":"array","items":{"type":"string"}`} }

func records(name string, fields ...field) field {
	return field{name, `"type":"array","items":` + string(object(fields...))}
}

func (f field) described(description string) field {
	return field{f.name, f.keywords + `,"description":` + toJSON(description)}
}

// object returns a schema whose properties keep the order given, as in one that a user wrote.
func object(fields ...field) json.RawMessage {
	properties := each(fields, func(f field) string { return fmt.Sprintf("%s:{%s}", toJSON(f.name), f.keywords) })
	return json.RawMessage(`{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`)
}

func toJSON(value any) string {
	encoded, err := json.Marshal(value)
	check(err)
	return string(encoded)
}
