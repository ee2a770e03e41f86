package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func assertPlain(t *testing.T, path string, schema gjson.Result) {
	assert.Equal(t, gjson.String, schema.Get("type").Type, path)
	assert.False(t, schema.Get("anyOf").Exists(), path)
	for name, property := range schema.Get("properties").Map() {
		assertPlain(t, path+"."+name, property)
	}
	if schema.Get("type").Str == "array" {
		assertPlain(t, path+"[]", schema.Get("items"))
	}
}

func TestModelsAreOfferedPlainTypesAndProgramsUnions(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	catalogues := []string{server.Request(http.MethodGet, "/v1/tools", nil, bearer(server.Tokens.Agent)...).Body}
	for _, agent := range []*rig.Agent{server.MCPAgent(rig.OldRevision), server.MCPAgent(rig.NewRevision), server.Home.StdioAgent(rig.OldRevision, nil)} {
		listed, err := agent.MCP.ListTools(t.Context(), mcp.ListToolsRequest{})
		require.NoError(t, err)
		encoded, err := json.Marshal(listed)
		require.NoError(t, err)
		catalogues = append(catalogues, string(encoded))
	}
	for _, catalogue := range catalogues {
		tools := gjson.Get(catalogue, "tools").Array()
		require.NotEmpty(t, tools)
		for _, tool := range tools {
			assertPlain(t, tool.Get("name").Str, tool.Get("inputSchema"))
		}
	}

	documented := server.Request(http.MethodGet, "/openapi.json", nil, bearer(server.Tokens.Agent)...)
	assert.JSONEq(t, `["integer", "string"]`, documented.Get("paths./v1/click.post.requestBody.content.application/json.schema.properties.ref.anyOf.#.type").Raw)
}

func TestEachUnionTakesItsPlainFormAndItsOthers(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, pages{
		"/":     `<select id=year><option>2025<option>2026</select>`,
		"/list": `<ul><li><b>Lamp</b> <i>Lux</i><li><b>Desk</b> <i>Oakly</i><li><b>Rug</b> <i>Weft</i></ul>`,
	})
	agent := rig.Serve(t, "--allow-local").MCPAgent(rig.OldRevision)
	agent.Call("open", args{"url": site})
	for _, given := range []args{{"ref": "0", "value": []string{"2026"}}, {"ref": 0, "value": "2026"}, {"ref": "#year", "value": 2026}} {
		assert.Equal(t, "2026", agent.Call("select", given).Data("value").Str)
	}
	for _, formats := range []any{[]string{"text"}, "text"} {
		assert.Contains(t, agent.Call("fetch", args{"url": site + "/list", "formats": formats}).Data("text").Str, "Oakly")
	}
	for _, margins := range []any{args{"top": 1}, 1} {
		assert.Positive(t, agent.Call("files", args{"action": "pdf", "margins": margins}).Data("bytes").Int())
	}
	list := json.RawMessage(`{"type": "array", "items": {"type": "object", "properties": {"what": {"type": "string"}, "who": {"type": "string"}}}}`)
	first := args{"what": "Lamp", "who": "Lux"}
	for _, data := range []any{first, []args{first}} {
		scraped := agent.Site("scrape", args{"url": site + "/list", "schema": list, "examples": []args{{"url": site + "/list", "data": data}}})
		assert.JSONEq(t, `["Lux", "Oakly", "Weft"]`, scraped.Data("data.#.who").Raw)
	}
}

func TestAConditionsValueMayBeWrittenAsText(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, pages{"/": `<ul><li><b>Lamp</b> <i>9</i><li><b>Desk</b> <i>120</i> <u>new</u></ul>`})
	agent := rig.Serve(t, "--allow-local").MCPAgent(rig.OldRevision)
	job := agent.Site("batch", args{"urls": []string{site}, "items": "li", "fields": args{"name": "b", "price": "i", "mark": "u"}}).Data("job").Str
	agent.Wait(job)
	for _, condition := range []args{
		{"field": "price", "op": "lt", "value": "10"}, {"field": "price", "op": "lt", "value": 10},
		{"field": "mark", "op": "exists", "value": "false"}, {"field": "mark", "op": "exists", "value": false},
	} {
		assert.JSONEq(t, `["Lamp"]`, agent.Site("rows", args{"job": job, "where": []args{condition}, "incomplete": true}).Data("rows.#.name").Raw, condition)
	}
}
