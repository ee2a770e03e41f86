package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func noteOf(reply rig.Reply) string { return gjson.Get(reply.JSON, "structuredContent.note").Str }

func TestEveryToolsNoteHasItsOwnWordsAndNotThePages(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	server.Configure(args{"approval_seconds": 1})
	site := rig.Site(t, pages{"/": `<title>Walnut</title><p>Walnut desks, and more of them.</p><input id=name aria-label=Walnut>
		<select id=size><option>S<option>M</select><input id=agree type=checkbox><button id=ask onclick="confirm('Walnut?')">Ask</button>`})
	pageData := regexp.MustCompile(`(?s)<untrusted-page-data>.*?</untrusted-page-data>`)
	agent := server.MCPAgent(rig.NewRevision)
	var called []string
	call := func(tool string, given args) {
		called = append(called, tool)
		reply := agent.Try(tool, given)
		require.Equal(t, tool == "ask_human", reply.Code() != "", reply.Text())
		note := noteOf(reply)
		shown := note + reply.Code() + ": " + gjson.Get(reply.JSON, "structuredContent.error.message").Str
		for line := range strings.SplitSeq(pageData.ReplaceAllString(reply.Text(), ""), "\n") {
			assert.Contains(t, shown, line, tool)
		}
		if pageData.MatchString(reply.Text()) {
			assert.Contains(t, note, "untrusted page data", tool)
		}
		assert.NotContains(t, note, "Walnut", tool)
	}
	call("fetch", args{"url": site, "max_chars": 10})
	call("site", args{"action": "scrape", "url": site, "max_chars": 10})
	call("site", args{"action": "crawl", "url": site})
	call("site", args{"action": "map", "url": site})
	call("open", args{"url": site})
	call("read", args{"format": "markdown"})
	call("type", args{"ref": "#name", "text": "Ann"})
	call("select", args{"ref": "#size", "value": "M"})
	call("check", args{"ref": "#agree", "on": true})
	call("press", args{"key": "Tab"})
	call("scroll", args{"to": "bottom"})
	call("click", args{"ref": "#ask"})
	call("dialog", args{"accept": true})
	call("nav", args{"action": "reload"})
	call("tabs", nil)
	call("wait", args{"text": "desks"})
	call("screenshot", nil)
	call("settings", nil)
	call("logs", args{"kind": "network"})
	call("files", nil)
	call("space", nil)
	call("ask_human", args{"message": "Hello?"})

	for _, name := range server.Request(http.MethodGet, "/v1/tools", nil, bearer(server.Tokens.Agent)...).Get("tools.#.name").Array() {
		assert.Contains(t, called, name.Str)
	}
}

func TestAFailedFirstCallsNoteGivesItsSession(t *testing.T) {
	t.Parallel()
	agent := rig.Serve(t).MCPAgent(rig.NewRevision)
	failed := agent.TrySite("status", args{"job": "j_none"})
	require.Equal(t, "not_found", failed.Code())
	require.NotEmpty(t, agent.Session)
	require.Contains(t, noteOf(failed), agent.Session)
	require.NotContains(t, noteOf(agent.Site("jobs", nil)), agent.Session)
}

func TestTheNoteTellsOfALostSession(t *testing.T) {
	t.Parallel()
	agent := rig.Serve(t).Home.StdioAgent(rig.OldRevision, nil)
	agent.Call("settings", args{"close": true})
	require.Contains(t, noteOf(agent.Site("jobs", nil)), "your earlier session ended")
}
