package rest

import (
	_ "embed"
	"encoding/json"

	"github.com/swarmtab/swarmtab/api/tool"
)

// openAPIBase is the document without its tools and version.
//
//go:embed openapi.json
var openAPIBase []byte

type object = map[string]any

func openAPI(tools []tool.Tool, version string) object {
	var document object
	if err := json.Unmarshal(openAPIBase, &document); err != nil {
		panic(err) // embedded, and read by the tests
	}
	document["info"].(object)["version"] = version
	for _, t := range tools {
		document["paths"].(object)["/v1/"+t.Name] = object{"post": object{
			"operationId": t.Name,
			"description": t.Description,
			"parameters":  []object{{"$ref": "#/components/parameters/Session"}},
			"requestBody": object{"content": object{"application/json": object{"schema": t.InputSchema}}},
			"responses": object{
				"200": object{"$ref": "#/components/responses/Result"},
				"4XX": object{"$ref": "#/components/responses/Refusal"},
			},
		}}
	}
	return document
}
