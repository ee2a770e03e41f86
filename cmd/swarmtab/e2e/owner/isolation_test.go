package owner

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestAnAgentCannotGrantReadOrSteerAnApproval(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": "<input type=file>"})
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	waiting := inBackground(func() rig.Reply { return agent.Try("logs", args{"kind": "har"}) })
	approval := "/owner/approvals/" + awaitApproval(t, server, "har").Get("id").Str

	t.Run("with its token or its session", func(t *testing.T) {
		own := "/owner/" + newestAgent(t, server)
		for _, route := range []string{
			"GET /owner/approvals", "POST " + approval, "PATCH /owner/settings", "GET /owner/connect", "POST /owner/tokens/window",
			"GET /owner/agents", "GET " + own + "/live", "GET " + own + "/replay", "DELETE " + own + "/takeover", "POST " + own + "/input",
			"POST /owner/crawl", "PUT /owner/space?name=a", "GET /owner/files/outbox", "POST /owner/local/session",
		} {
			method, path, _ := strings.Cut(route, " ")
			for _, bearer := range []string{server.Tokens.Agent, agent.Session, ""} {
				response := server.Request(method, path, args{"approve": true}, "Authorization", "Bearer "+bearer)
				assert.Equal(t, http.StatusUnauthorized, response.Status, route)
			}
		}
	})

	t.Run("by naming the server's port, though every local address is allowed", func(t *testing.T) {
		site.Handle("/onward", http.RedirectHandler(server.URL+"/console/", http.StatusFound))
		for _, url := range []string{server.URL + "/console/", strings.Replace(server.URL, "127.0.0.1", "localhost", 1) + "/console/", site.URL + "/onward"} {
			for _, reply := range []rig.Reply{agent.Try("open", args{"url": url}), agent.Try("fetch", args{"url": url}), agent.TrySite("scrape", args{"url": url, "render": "always"})} {
				assert.Contains(t, reply.Text(), "own ports", url)
			}
		}
	})

	t.Run("from a page, even with the window token", func(t *testing.T) {
		agent.Call("open", args{"url": site.URL})
		reached := agent.Call("read", args{"format": "script", "expression": `Promise.all([
			fetch(` + asJSON(t, server.URL+approval) + `, {method: 'POST', headers: {Authorization: 'Bearer ` + server.Tokens.Window + `'}, body: '{"approve": true}'}).then(() => true, () => false),
			new Promise((done) => Object.assign(new Image(), {onload: () => done(true), onerror: () => done(false), src: ` + asJSON(t, server.URL+"/console/icon.svg") + `})),
		])`})
		assert.JSONEq(t, "[false, false]", reached.Data("value").Raw)
	})

	t.Run("by reading the token's file", func(t *testing.T) {
		tokens := filepath.Join(server.Home.Dir, "tokens.json")
		require.FileExists(t, tokens)
		requireCode(t, "denied", agent.Try("files", args{"action": "read", "name": tokens}))
		requireCode(t, "denied", agent.Try("files", args{"action": "upload", "ref": "input", "path": tokens}))
	})

	require.Len(t, ownerGets(t, server, "approvals").Get("approvals").Array(), 1)
	decide(t, server, "har", args{"approve": false})
	requireCode(t, "denied", waiting())
}

func TestAnAgentCannotRewordItsQuestionOrEndATakeover(t *testing.T) {
	server := serve(t)
	server.Configure(args{"approval_seconds": 1})
	agent := server.Agent()
	agent.Call("open", args{"url": rendertest.Serve(t, map[string]string{"/": "<input>"}).URL})
	route := newestAgent(t, server)

	requireCode(t, "approval_pending", agent.Try("ask_human", args{"message": "May I look?"}))
	requireCode(t, "approval_pending", agent.Try("ask_human", args{"message": "May I buy it?"}))
	assert.Equal(t, "May I look?", awaitApproval(t, server, "ask_human").Get("message").Str)
	for _, action := range []args{{"action": "use", "name": "other"}, {"action": "leave"}, {"action": "export_cookies"}} {
		requireCode(t, "human_control", agent.Try("space", action))
	}
	server.Home.MustRun("approvals", "approve", awaitApproval(t, server, "ask_human").Get("id").Str, "--answer", "Yes")
	assert.Equal(t, "false", ownerGets(t, server, "agents").Get("agents.0.taken_over").Raw)

	// The answer is collected only after the owner has taken the browser again.
	ownerCalls(t, server, http.MethodPost, route+"/takeover", nil)
	answered := agent.Call("ask_human", args{"message": "May I buy it?"})
	assert.Equal(t, "Yes", answered.Data("answer").Str)
	assert.Contains(t, answered.Text(), `"May I look?"`)
	requireCode(t, "human_control", agent.Try("read", nil))

	server.Configure(args{"approval_seconds": longWait})
	refused := inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "Please log in."}) })
	decide(t, server, "ask_human", args{"approve": false, "answer": "Not today."})
	reply := refused()
	requireCode(t, "denied", reply)
	assert.Contains(t, reply.Text(), "Not today.")
	agent.Call("read", nil)
}

func TestRotationShutsOutTheOldToken(t *testing.T) {
	server := serve(t)
	server.Agent().UseSpace("held")
	old, console, other := server.Tokens, openConsole(t, server), openConsole(t, server)
	assert.NotContains(t, ask[string](console, `() => location.href`), old.Window)
	status := func(path, token string) int {
		return server.Request(http.MethodGet, path, nil, "Authorization", "Bearer "+token).Status
	}

	console.visit("connect", server.URL+"/mcp")
	assert.NotContains(t, console.text(), old.Agent)
	console.confirm("Replace agent token")
	console.awaitText("The agent token is replaced.")
	assert.Equal(t, http.StatusUnauthorized, status("/v1/tools", old.Agent))
	server.Tokens.Agent = ownerGets(t, server, "connect").Get("agent_token").Str
	assert.Contains(t, server.Home.MustRun("connect"), server.Tokens.Agent)
	server.Agent().UseSpace("held")

	watched := inBackground(func() rig.Reply {
		return rig.Reply{JSON: server.Request(http.MethodGet, "/owner/"+newestAgent(t, server)+"/live", nil, "Authorization", "Bearer "+old.Window).Body}
	})
	console.click("Show token")
	console.awaitText(server.Tokens.Agent)
	console.confirm("Replace window token")
	assert.Contains(t, watched().JSON, "event: state")
	assert.Equal(t, http.StatusUnauthorized, status("/owner/approvals", old.Window))
	console.awaitText("The window token is replaced.")
	console.visit("spaces", "held")

	other.awaitText("Open the console with its link")
	other.fill("link", server.Home.MustRun("console"))
	other.click("Open the console")
	other.awaitText("Everyone who is connected")
}
