package mcp

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/swarmtab/swarmtab/api/tool"
)

// withArgument declares an argument that this package handles, and that the tool never sees.
func withArgument(t mcp.Tool, name string, argument tool.Schema) mcp.Tool {
	var schema tool.Schema
	_ = json.Unmarshal(t.RawInputSchema, &schema) // declare wrote it
	if schema.Properties == nil {
		schema.Properties = map[string]tool.Schema{}
	}
	schema.Properties[name] = argument
	t.RawInputSchema, _ = json.Marshal(schema)
	return t
}

// cutArgument takes such an argument out of a call. value is nil if it was not given.
func cutArgument(arguments json.RawMessage, name string) (value, rest json.RawMessage) {
	var given map[string]json.RawMessage
	if json.Unmarshal(arguments, &given) != nil || given[name] == nil {
		return nil, arguments
	}
	value = given[name]
	delete(given, name)
	rest, _ = tool.JSON(given) // cannot fail: it was just decoded from JSON
	return value, rest
}
