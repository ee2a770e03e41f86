package surface

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// owner calls a route with the window token. path is empty unless the route has parameters.
func (v *visit) owner(route, path string, body any) rig.Response {
	v.t.Helper()
	method, pattern, _ := strings.Cut(route, " ")
	response := v.server.Owner(method, cmp.Or(path, pattern), body)
	require.Equal(v.t, http.StatusOK, response.Status, "%s: %s", route, response.Body)
	if fields, ok := body.(args); ok {
		sent, err := json.Marshal(fields)
		require.NoError(v.t, err)
		v.surface.AddJSON("route "+route+" body", gjson.ParseBytes(sent))
	}
	v.addResponse(route, response)
	return response
}

func (v *visit) addResponse(route string, response rig.Response) {
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	v.surface.add("route "+route, fmt.Sprint("status ", response.Status, " ", mediaType))
	if mediaType == "application/json" {
		v.surface.AddJSON("route "+route, gjson.Parse(response.Body))
	}
}

func (v *visit) ownerJobs(done string) {
	for _, part := range []string{"", "/rows?offset=0&limit=5", "/download?format=jsonl", "/download?format=csv"} {
		v.owner("GET /owner/jobs/:job"+part, "/owner/jobs/"+done+part, nil)
	}
	v.owner("POST /owner/scrape", "", args{"url": v.site + "/product"})
	v.owner("POST /owner/scrape", "", args{"url": v.site + "/product", "schema": args{"type": "object", "properties": args{"name": args{}}}, "render": "never", "space": "tour"})
	held := "/owner/jobs/" + v.owner("POST /owner/crawl", "", args{"url": v.site + "/held", "limit": 5, "keep": []string{"."}}).Get("job").Str
	rig.Await(v.t, "a sample of progress", func() bool { return v.server.Owner(http.MethodGet, held+"/progress", nil).Get("samples.0").Exists() })
	v.owner("GET /owner/jobs/:job/progress", held+"/progress", nil)
	for _, verb := range []string{"pause", "resume", "cancel"} {
		v.owner("POST /owner/jobs/:job/"+verb, held+"/"+verb, nil)
	}
	v.owner("DELETE /owner/jobs/:job", held, nil)
	v.owner("GET /owner/jobs?offset&limit", "/owner/jobs?offset=0&limit=5", nil)
}

func (v *visit) takeover() {
	agent := "/owner/agents/" + v.owner("GET /owner/agents", "", nil).Get("agents.0.agent").Str
	v.liveEvents(agent + "/live")
	v.owner("POST /owner/agents/:agent/takeover", agent+"/takeover", nil)
	v.owner("POST /owner/agents/:agent/input", agent+"/input", args{"events": []args{{"type": "mousemove", "x": 1, "y": 1}}})
	v.prompts(agent)
	for _, step := range []args{{"tab": "t1"}, {"action": "reload"}, {"url": v.site + "/form"}} {
		v.owner("POST /owner/agents/:agent/navigate", agent+"/navigate", step)
	}
	v.owner("DELETE /owner/agents/:agent/takeover", agent+"/takeover", nil)

	v.agent.Call("click", args{"ref": "#ask"})
	v.owner("POST /owner/agents/:agent/takeover", agent+"/takeover", nil)
	v.owner("POST /owner/agents/:agent/dialog", agent+"/dialog", args{"accept": true, "text": "because"})
	v.owner("DELETE /owner/agents/:agent/takeover", agent+"/takeover", nil)

	answered := make(chan rig.Reply, 1)
	go func() {
		defer close(answered)
		answered <- v.agent.Try("ask_human", args{"message": "Which size?"})
	}()
	var id string
	rig.Await(v.t, "the request for help", func() bool {
		id = v.owner("GET /owner/approvals", "", nil).Get("approvals.0.id").Str
		return id != ""
	})
	v.command("approvals --json")
	v.owner("POST /owner/approvals/:id", "/owner/approvals/"+id, args{"approve": true, "always": false, "answer": "M"})
	v.surface.AddJSON("result ask_human", gjson.Get((<-answered).JSON, "structuredContent.data"))
	for _, format := range []string{"html", "zip"} {
		v.owner("GET /owner/agents/:agent/replay?format="+format, agent+"/replay?format="+format, nil)
	}
}

// liveEvents reads the stream until it has sent an event of each kind.
func (v *visit) liveEvents(path string) {
	request, err := http.NewRequest(http.MethodGet, v.server.URL+path, nil)
	require.NoError(v.t, err)
	request.Header.Set("Authorization", "Bearer "+v.server.Tokens.Window)
	response, err := (&http.Client{Timeout: rig.Patience}).Do(request)
	require.NoError(v.t, err)
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	field := func(name string) string {
		for {
			line, err := stream.ReadString('\n')
			require.NoError(v.t, err)
			if value, found := strings.CutPrefix(line, name+": "); found {
				return strings.TrimSpace(value)
			}
		}
	}
	for awaited := map[string]bool{"state": true, "frame": true}; len(awaited) > 0; {
		event := field("event")
		v.surface.AddJSON("route GET /owner/agents/:agent/live event "+event, gjson.Parse(field("data")))
		delete(awaited, event)
	}
}

// command adds the shape of each JSON value that a command prints. operands follow the words of name.
func (v *visit) command(name string, operands ...string) {
	v.t.Helper()
	gjson.ForEachLine(v.server.Home.MustRun(append(strings.Fields(name), operands...)...), func(value gjson.Result) bool {
		v.surface.AddJSON("output swarmtab "+name, value)
		return true
	})
}

func (v *visit) schemaFile() string {
	path := filepath.Join(v.t.TempDir(), "schema.json")
	encoded, err := json.Marshal(productSchema)
	require.NoError(v.t, err)
	require.NoError(v.t, os.WriteFile(path, encoded, 0o600))
	return path
}

func (v *visit) commands() {
	product, schema, page := v.site+"/product", v.schemaFile(), filepath.Join(v.t.TempDir(), "page.html")
	require.NoError(v.t, os.WriteFile(page, []byte(productPage), 0o600))

	v.command("crawl", product, "--limit", "1")
	v.command("batch --schema", schema, product, v.site+"/missing")
	v.command("scrape --schema", schema, product)
	v.command("extract --schema", schema, page)
	v.command("map --json", product)
	v.command("search --json", "lamp")
	for _, name := range []string{"jobs --json", "config", "connect --json", "console --json"} {
		v.command(name)
	}
}

var metricLine = regexp.MustCompile(`(?m)^# TYPE (swarmtab_\w+) (\w+)`)

// service covers the routes that are about the server and its sessions. It ends the agent's.
func (v *visit) service() {
	v.owner("GET /healthz", "", nil)
	v.owner("GET /console/", "", nil)
	v.owner("GET /owner/connect", "", nil)
	v.owner("GET /owner/settings", "", nil)
	for _, metric := range metricLine.FindAllStringSubmatch(v.owner("GET /metrics", "", nil).Body, -1) {
		v.surface.add("metric "+metric[1], metric[2])
	}
	asAgent := func(method, path string, body any) rig.Response {
		return v.server.Request(method, path, body, "Authorization", "Bearer "+v.server.Tokens.Agent, session.Header, v.agent.Session)
	}
	v.surface.add("header " + session.Header)
	v.surface.AddJSON("route GET /v1/tools", asAgent(http.MethodGet, "/v1/tools", nil).Get(`{"tools":[tools.#(name=="press")]}`))
	v.surface.AddJSON("route GET /openapi.json", asAgent(http.MethodGet, "/openapi.json", nil).Get("{openapi,info}"))
	v.addResponse("POST /v1/:tool", asAgent(http.MethodPost, "/v1/screenshot", args{}))
	v.addResponse("POST /v1/:tool", asAgent(http.MethodPost, "/v1/open", args{}))
	v.addResponse("POST /v1/:tool", v.server.Request(http.MethodPost, "/v1/open", args{}))
	v.addResponse("DELETE /v1/session", asAgent(http.MethodDelete, "/v1/session", nil))

	v.agent = v.server.MCPAgent(rig.OldRevision)
	v.call("settings close", args{"close": true})
	v.server.Agent().Call("space", nil)
	v.owner("DELETE /owner/agents/:agent", "/owner/agents/"+v.server.Owner(http.MethodGet, "/owner/agents", nil).Get("agents.@reverse.0.agent").Str, nil)
	v.owner("POST /owner/tokens/agent", "", nil)
	v.owner("POST /owner/tokens/window", "", nil)
}
