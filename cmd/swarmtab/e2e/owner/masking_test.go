package owner

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheOwnerFillsAnOrderAndChoosesWhatTheAgentSees(t *testing.T) {
	server := serve(t)
	agent := server.Agent()
	agent.Call("open", args{"url": rendertest.Serve(t, map[string]string{"/": `<title>Order</title>
		<input aria-label=Quantity style="position:fixed;left:0;top:0;width:100%;height:200px"><input aria-label=City><input type=password aria-label=Word>
		<p>It costs 2.50, and ships in 2 days from Paris.</p><a href=/item/2>Lamp</a>`}).URL})
	values := func() string { return agent.Call("read", nil).Data("controls.#.value").Raw }
	route, console := newestAgent(t, server), openConsole(t, server)
	console.visit(route, "Order")
	console.click("Take over")
	console.clickInAgentsTab(600, 100)
	console.send(keys("2\tParis\ttulip")...)
	console.click("Hand back")
	console.awaitText("Take over")
	assert.JSONEq(t, `["[secret]", "[secret]", "[secret]"]`, values())
	assert.Contains(t, agent.Call("read", args{"format": "markdown"}).Text(), "It costs 2.50, and ships in 2 days from Paris.")
	assert.Contains(t, agent.Call("read", args{"format": "links"}).Text(), "/item/2")

	for _, want := range [][2]string{{"true", `["2", "Paris", "[secret]"]`}, {"false", `["[secret]", "[secret]", "[secret]"]`}} {
		console.clickOn("[role=switch]", "")
		rig.Await(t, "the switch", func() bool {
			return ask[bool](console, `(on) => !!document.querySelector('[role=switch]:not([aria-busy])[aria-checked=' + on + ']')`, want[0])
		})
		assert.JSONEq(t, want[1], values())
	}
	assert.Equal(t, http.StatusBadRequest, server.Owner(http.MethodPatch, "/owner/"+route, args{}).Status)
}

func TestNoToolRequestsAMaskedAddress(t *testing.T) {
	server := serve(t)
	var requests atomic.Int64
	site := rig.Site(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	agent := server.Agent().UseSpace("monitored")
	for _, masked := range []string{site + "/[secret]/list", site + "/item?id=%5Bsecret%5d"} {
		example := []args{{"url": masked, "data": args{"title": "Lamp"}}}
		for i, reply := range []rig.Reply{
			agent.Try("open", args{"url": masked}),
			agent.Try("tabs", args{"action": "new", "url": masked}),
			agent.Try("fetch", args{"url": masked}),
			agent.TrySite("scrape", args{"url": masked}),
			agent.TrySite("crawl", args{"url": masked}),
			agent.TrySite("map", args{"url": masked}),
			agent.TrySite("batch", args{"urls": []string{site, masked}}),
			agent.TrySite("monitor", args{"url": masked, "every": 3600}),
			agent.TrySite("crawl", args{"url": site, "schema": itemSchema, "examples": example}),
			agent.TrySite("crawl", args{"url": site, "webhook": args{"url": masked}}),
		} {
			assert.Equal(t, "invalid_arguments", reply.Code(), "call %d", i)
			assert.Contains(t, reply.Text(), "click the link", "call %d", i)
		}
		for route, body := range map[string]args{
			"scrape": {"url": masked}, "crawl": {"url": masked}, "map": {"url": masked},
			"batch/scrape": {"urls": []string{masked}, "ignoreInvalidURLs": false},
		} {
			response := server.Request(http.MethodPost, "/v2/"+route, body, "Authorization", "Bearer "+server.Tokens.Agent)
			assert.Equal(t, http.StatusBadRequest, response.Status, route)
			assert.Contains(t, response.Body, "not a real address", route)
		}
	}
	assert.Zero(t, requests.Load())
}

func TestAFormsKeyIsNotAMask(t *testing.T) {
	site := rendertest.Serve(t, map[string]string{"/": `<title>Lamp</title><a href="/?user[secret]=2">More</a>`}).URL
	agent := serve(t).Agent()
	for _, address := range []string{site + "/?user[secret]=1", site + "/?user%5Bsecret%5D=1"} {
		agent.Call("fetch", args{"url": address})
		agent.Site("scrape", args{"url": address})
		agent.Call("open", args{"url": address})
		assert.NotContains(t, agent.Call("read", args{"format": "links"}).Text(), "masked")
	}
}

func TestADownloadSaysThatItWasMasked(t *testing.T) {
	server := serve(t)
	agent := server.Agent()
	agent.Call("open", args{"url": rendertest.Serve(t, map[string]string{"/": `<input type=password>
		<a id=with download=with.txt href="data:,It is tulip">With</a><a id=without download=without.txt href="data:,It is fine">Without</a>`}).URL})
	agent.Call("type", args{"ref": "input", "text": "tulip"})
	for name, want := range map[string][2]string{"with": {"It is [secret]", "true"}, "without": {"It is fine", ""}} {
		agent.Call("click", args{"ref": "#" + name})
		got := server.Request(http.MethodGet, "/v1/files/"+name+".txt", nil, "Authorization", "Bearer "+server.Tokens.Agent, "Swarmtab-Session-Id", agent.Session)
		assert.Equal(t, want, [2]string{got.Body, got.Header.Get("Swarmtab-Masked")})
	}
}
