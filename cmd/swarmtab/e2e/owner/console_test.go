package owner

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTextFromPagesAndAgentsStaysText(t *testing.T) {
	const markup = `="><img id=injected src=x>`
	server, escaped := serve(t), html.EscapeString(markup)
	server.Configure(args{"replay": true})
	site := rendertest.Serve(t, map[string]string{
		"/": fmt.Sprintf(`<title>title%s</title><h1>%[1]s</h1><button onclick="confirm(textContent)">button%[1]s</button>`, escaped),
	})
	agent := server.Agent().UseSpace("space" + markup)
	job := agent.Site("batch", args{"urls": []string{site.URL}, "fields": args{"field" + markup: "h1"}}).Data("job").Str
	monitor := agent.Site("monitor", args{"url": site.URL, "every": 60}).Data("monitor").Str
	agent.Wait(job)
	agent.Call("open", args{"url": site.URL})
	agent.Call("click", args{"ref": "button"})
	ownerCalls(t, server, http.MethodPost, "files/outbox/"+url.PathEscape("file"+markup), markup)
	helped := inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "message" + markup}) })
	route, console := newestAgent(t, server), openConsole(t, server)

	const injected = `() => !!document.querySelector('#injected')`
	for page, texts := range map[string][]string{
		route: {"message", "title", "button", "space"}, "jobs": {"space"}, "jobs/" + job: {"field", ""}, "monitors": {"space"}, "monitors/" + monitor: {"space"},
		"archive": {"space"}, "spaces": {"space"}, "spaces/" + url.PathEscape("space"+markup): {"space"}, "files": {"file"},
	} {
		console.visit(page)
		for _, text := range texts {
			console.awaitText(text + markup)
		}
		assert.False(t, ask[bool](console, injected), page)
	}
	console.answer("Done")
	requireCode(t, "", helped())

	site.Page("/replay", ownerGets(t, server, route+"/replay").Body)
	replay := openWindow(t, site.URL+"/replay")
	replay.awaitText("<img id=injected src=x>")
	assert.False(t, ask[bool](replay, injected))
	assert.Contains(t, ownerGets(t, server, "jobs/"+job+"/download?format=csv").Body, `"'=""><img`)

	policy := server.Request(http.MethodGet, "/console/", nil).Header.Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'none'")
	assert.Contains(t, policy, "frame-ancestors 'none'")
	assert.NotContains(t, policy, "unsafe")
}
