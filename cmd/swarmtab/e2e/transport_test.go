package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

const listJobs = `{"action": "jobs"}`

func bearer(token string, more ...string) []string {
	return append([]string{"Authorization", "Bearer " + token}, more...)
}

func TestEachTokenOpensOnlyItsOwnRoutes(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	for route, token := range map[string]string{
		"/v1/tools": server.Tokens.Agent, "/openapi.json": server.Tokens.Agent,
		"/owner/settings": server.Tokens.Window, "/owner/approvals": server.Tokens.Window, "/metrics": server.Tokens.Window,
	} {
		for _, presented := range []string{server.Tokens.Agent, server.Tokens.Window, ""} {
			response := server.Request(http.MethodGet, route, nil, bearer(presented)...)
			if presented == token {
				require.Equal(t, http.StatusOK, response.Status, route)
			} else {
				require.Equal(t, http.StatusUnauthorized, response.Status, route)
				require.NotEmpty(t, response.Get("error.message").Str)
			}
		}
	}
	for _, route := range []string{"/v1/site", "/mcp"} {
		require.Equal(t, http.StatusUnauthorized, server.Request(http.MethodPost, route, listJobs, bearer(server.Tokens.Window)...).Status)
	}
}

func TestAForeignHostOrOriginIsRefused(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	status := func(route string, headers ...string) int {
		return server.Request(http.MethodGet, route, nil, bearer(server.Tokens.Agent, headers...)...).Status
	}
	for _, route := range []string{"/v1/tools", "/mcp", "/console/"} {
		require.Equal(t, http.StatusForbidden, status(route, "Host", "rebound.example"))
		require.Equal(t, http.StatusForbidden, status(route, "Origin", "https://page.example"))
	}
	require.Equal(t, http.StatusOK, status("/v1/tools", "Origin", server.URL))
	require.Equal(t, http.StatusOK, status("/healthz", "Host", "balancer.example"))
}

func TestHTTPErrorsCarryACodeAndStartNoSession(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	server.Configure(args{"max_agents": 1})
	for _, c := range []struct {
		route, body, session string
		status               int
	}{
		{"/v1/site", `{"action": `, "", 400},
		{"/v1/site", `["jobs"]`, "", 400},
		{"/v1/site", strings.Repeat("[", 1<<20), "", 400},
		{"/v1/teleport", `{}`, "", 404},
		{"/v1/site", listJobs, "s_unknown", 404},
		{"/v1/site", `{"url": "` + strings.Repeat("a", 4<<20) + `"}`, "", 413},
	} {
		response := server.Request(http.MethodPost, c.route, c.body, bearer(server.Tokens.Agent, "Swarmtab-Session-Id", c.session)...)
		require.Equal(t, c.status, response.Status, response.Body)
		require.NotEmpty(t, response.Get("error.code").Str)
	}
	// As curl sends a file that a Windows editor saved.
	response := server.Request(http.MethodPost, "/v1/site", "\ufeff"+listJobs+"\r\n", bearer(server.Tokens.Agent, "Content-Type", "application/x-www-form-urlencoded")...)
	require.Equal(t, http.StatusOK, response.Status, response.Body)
	require.NotEmpty(t, response.Header.Get("Swarmtab-Session-Id"))
}

// Python's own HTTP client is of this kind.
func TestAClientThatSendsItsWholeBodyBeforeReadingSeesTheRefusal(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	for token, status := range map[string]int{server.Tokens.Agent: 413, "wrong": 401} {
		request, err := http.NewRequest(http.MethodPost, server.URL+"/v1/site", strings.NewReader(strings.Repeat(" ", 20<<20)))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		connection, err := net.Dial("tcp", request.Host)
		require.NoError(t, err)
		require.NoError(t, request.Write(connection))
		response, err := http.ReadResponse(bufio.NewReader(connection), request)
		require.NoError(t, err)
		require.Equal(t, status, response.StatusCode)
		require.NoError(t, errors.Join(response.Body.Close(), connection.Close()))
	}
}

func TestEveryTransportListsTheSameSmallCatalogue(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	var want []string
	documented := server.Request(http.MethodGet, "/openapi.json", nil, bearer(server.Tokens.Agent)...)
	for _, name := range server.Request(http.MethodGet, "/v1/tools", nil, bearer(server.Tokens.Agent)...).Get("tools.#.name").Array() {
		want = append(want, name.Str)
		require.True(t, documented.Get("paths./v1/"+name.Str+".post").Exists(), name.Str)
	}
	require.Len(t, want, 20)

	for _, agent := range []*rig.Agent{server.MCPAgent(rig.OldRevision), server.MCPAgent(rig.NewRevision), server.Home.StdioAgent(rig.OldRevision, nil)} {
		listed, err := agent.MCP.ListTools(t.Context(), mcp.ListToolsRequest{})
		require.NoError(t, err)
		var got []string
		for _, tool := range listed.Tools {
			got = append(got, tool.Name)
			require.NotZero(t, tool.Annotations, tool.Name)
		}
		require.ElementsMatch(t, want, got)
		encoded, err := json.Marshal(listed)
		require.NoError(t, err)
		require.Less(t, len(encoded), 16_000)
	}
}

func TestTheOwnersSettingsMergePersistAndHideTheKey(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	home := server.Home
	home.MustRun("config", "max_agents", "20")
	home.MustRun("config", "gates.upload", "deny")
	home.MustRun("config", "local_origins", "http://localhost:3000,http://localhost:3001")
	home.MustRun("config", "search.provider", "brave")
	require.NotContains(t, home.MustRun("config", "search.key", "12345678"), "12345678")
	for _, bad := range [][]string{{"max_agents", "51"}, {"max_agents", "many"}, {"gates.upload", "maybe"}, {"colour", "red"}, {"colour"}} {
		refused := home.Run(append([]string{"config"}, bad...)...)
		require.Equal(t, 1, refused.Status, bad)
		require.Contains(t, refused.Stderr, bad[0])
	}
	require.Equal(t, "allow\n", home.MustRun("config", "gates.allow_local"))
	server.Kill()

	settings := home.Serve().Owner(http.MethodGet, "/owner/settings", nil)
	require.JSONEq(t, `[20, "deny", "ask", "ask", 2, true]`,
		settings.Get("[max_agents,gates.upload,gates.har,gates.allow_local,local_origins.#,search.configured]").Raw)
	require.NotContains(t, settings.Body, "12345678")
}

func TestMetricsCountCallsAndPagesAndNameNoSite(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	agent := server.Agent()
	agent.Wait(agent.Site("crawl", args{"url": rig.Site(t, pages{"/": `<a href="/b">b</a>`, "/b": "b"})}).Data("job").Str)
	agent.TrySite("status", args{"job": "j_none"})
	metrics := server.Owner(http.MethodGet, "/metrics", nil).Body
	for _, line := range []string{
		"swarmtab_sessions 1", "swarmtab_rows_total 2", `swarmtab_jobs{state="done"} 1`, "swarmtab_browser_launches_total 0",
		`swarmtab_tool_calls_total{outcome="not_found",tool="site"} 1`,
	} {
		require.Contains(t, metrics, line+"\n")
	}
	require.NotContains(t, metrics, "127.0.0.1")
}
