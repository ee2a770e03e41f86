package owner

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func awaitDone(t *testing.T, server *rig.Server, job string) (status rig.Response) {
	t.Helper()
	rig.Await(t, job+" to stop", func() bool {
		status = ownerGets(t, server, "jobs/"+job)
		return status.Get("state").Str != "queued" && status.Get("state").Str != "running"
	})
	require.Equal(t, "done", status.Get("state").Str, status.Body)
	return status
}

func TestCrawlAgainCarriesOverWhatAnAgentAsked(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{
		"/":  `<main><h1>Lamps</h1><a href=/a>A</a></main>`,
		"/a": `<main><h1>Iron lamp</h1><p><i>Ann</i> <b>Bergen</b></p><input id=code></main>`,
	})
	text := args{"type": "string"}
	agent := server.Agent().UseSpace("lamps")
	job := agent.Site("crawl", args{
		"url": site.URL, "depth": 1, "scope": "path", "selector": "main", "keep": []string{"^/a"}, "limit": 7, "max_age": 60,
		"schema":   args{"type": "object", "properties": args{"origin": text, "seller": text}},
		"examples": []args{{"url": site.URL + "/a", "data": args{"origin": "Bergen", "seller": "Ann"}}},
		"actions":  []args{{"type": "type", "selector": "#code", "text": "open-sesame", "optional": true}},
	}).Data("job").Str
	agent.Wait(job)
	assert.NotContains(t, ownerGets(t, server, "jobs/"+job+"/request").Body, "open-sesame")

	console := openConsole(t, server)
	console.visit("jobs/"+job, "What this job was asked", "Examples", "Link depth\n1", "Part to read\nmain", "[secret]")
	console.click("Crawl again")
	console.awaitText("Left out from that job: its browser steps", "using kept pages", "Carried over")
	console.click("Remove")
	console.clickOn(`[aria-label="Leave out Stay within"]`, "")
	console.loadAfresh("with your changes")
	console.click("Try it")
	console.awaitText("Complete", "Bergen")
	console.click("Start crawl")
	again := console.openedAfter(job)
	console.awaitText("Done", "Bergen")
	assert.JSONEq(t, asJSON(t, args{
		"url": site.URL, "space": "lamps", "render": "auto", "depth": 1, "selector": "main", "keep": []string{"^/a"}, "limit": 7,
		"schema":   args{"type": "object", "properties": args{"origin": text}},
		"examples": []args{{"url": site.URL + "/a", "data": args{"origin": "Bergen"}}},
	}), ownerGets(t, server, "jobs/"+again+"/request").Get("request").Raw)

	batch := agent.Site("batch", args{"urls": []string{site.URL + "/a", site.URL + "/"}, "fields": args{"name": "h1"}}).Data("job").Str
	agent.Wait(batch)
	console.visit("jobs/"+batch, "CSS fields")
	console.click("Crawl again")
	console.awaitText("read by the CSS fields below", "No link is followed")
	console.click("Start crawl")
	again = console.openedAfter(batch)
	assert.Equal(t, "batch", awaitDone(t, server, again).Get("kind").Str)
	assert.Equal(t, agent.Rows(batch, 0), agent.Rows(again, 0))
}

func TestTheOwnersRefreshAndMonitorVisitAsNobodyAndOutlastARestart(t *testing.T) {
	t.Parallel()
	server, price, marked := rig.Serve(t), new(atomic.Int64), new(atomic.Bool)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		marked.CompareAndSwap(false, r.Header.Get("X-Mark") != "")
		fmt.Fprint(w, "<!doctype html><h1>Lamp</h1><dl><dt>Price<dd>$", 100+price.Load(), "</dl>")
	}))
	job := ownerCalls(t, server, http.MethodPost, "crawl", args{"url": site, "schema": itemSchema}).Get("job").Str
	awaitDone(t, server, job)
	ownerCalls(t, server, http.MethodPut, spaceRoute(space.Console), args{"headers": []args{{"name": "X-Mark", "value": "1", "hosts": []string{"127.0.0.1"}}}})

	price.Store(1)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Done")
	console.click("Refresh")
	console.awaitText("It visits as nobody", "the local address "+site)
	console.clickOn("[name=only_changes]", "")
	console.clickOn("dialog button", "Refresh")
	refresh := console.openedAfter(job)
	assert.JSONEq(t, `[1, true, "console"]`, awaitDone(t, server, refresh).Get("[changes.changed,detached,space]").Raw)

	console.click("Monitor this")
	console.fill("every", "2")
	console.enter("unit", "3600")
	console.click("Start monitor")
	monitor := console.openedAfter(refresh)
	console.awaitText("every 2 h")

	server.Stop()
	server = server.Home.Serve()
	price.Store(2)
	checked := ownerCalls(t, server, http.MethodPost, "monitors/"+monitor+"/check", nil)
	assert.JSONEq(t, `[true, {"old": 101, "new": 102}]`, checked.Get("[finished,changes.0.fields.price]").Raw, checked.Body)
	assert.False(t, marked.Load(), "the header of the space that only keeps the job was sent")
}

func TestARefreshGetsTheJobsOriginAndLoginButPassesNoDeniedGate(t *testing.T) {
	t.Parallel()
	server, site := rig.Serve(t), newLongSite(t)
	setGate(server, "allow_local", "allow")
	setGate(server, "saved_login", "allow")
	site.logIn(server, "members")
	agent := server.Agent().UseSpace("members")
	job := agent.Site("crawl", args{"url": site.URL + "/header/Cookie"}).Data("job").Str
	agent.Wait(job)
	agent.Close()

	console := openConsole(t, server)
	console.visit("jobs/"+job, "Done", "sid=1")
	for _, gate := range []string{"allow_local", "saved_login"} {
		setGate(server, gate, "deny")
		console.click("Refresh")
		console.awaitComplaint("the gate " + gate + " is set to deny")
		for route, body := range map[string]args{"refresh": {}, "monitor": {"every": 60}} {
			assert.Equal(t, "denied", server.Owner(http.MethodPost, "/owner/jobs/"+job+"/"+route, body).Get("error.code").Str)
		}
		setGate(server, gate, "ask")
	}
	console.click("Refresh")
	console.awaitText("as the space “members”, with its login")
	console.clickOn("dialog button", "Refresh")
	assert.EqualValues(t, 1, awaitDone(t, server, console.openedAfter(job)).Get("changes.same").Int())

	ownerCalls(t, server, http.MethodDelete, "space/login?name=members", nil)
	console.click("Refresh")
	console.awaitText("with no login", "This job had a login, which is gone")
}

func TestARefreshOfAPrivateJobStaysPrivateToItsSession(t *testing.T) {
	server, site := serve(t), newLongSite(t)
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL + "/set?cookie=sid%3D1"})
	job := agent.Site("crawl", args{"url": site.URL + "/header/Cookie"}).Data("job").Str
	agent.Wait(job)

	console := openConsole(t, server)
	console.visit("jobs/"+job, "sid=1", "A private job cannot be monitored")
	assert.NotContains(t, console.text(), "Monitor this")
	assert.Contains(t, server.Owner(http.MethodPost, "/owner/jobs/"+job+"/monitor", args{"every": 60}).Get("error.message").Str, "is private")
	console.click("Refresh")
	console.awaitText("with its login. It is private to the same agent")
	console.clickOn("dialog button", "Refresh")
	refresh := console.openedAfter(job)
	assert.JSONEq(t, `[null, 1]`, agent.Wait(refresh).Data("[space,changes.same]").Raw)
	agent.Close()
	console.awaitText("This is no longer here")
}

type summariser struct{}

func (summariser) CreateMessage(context.Context, mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	return &mcp.CreateMessageResult{SamplingMessage: mcp.SamplingMessage{Role: mcp.RoleAssistant, Content: mcp.NewTextContent("A lamp.")}, Model: "test"}, nil
}

func TestAJobThatAModelReadSaysWhyItCannotBeRefreshed(t *testing.T) {
	server, site := serve(t), rendertest.Serve(t, map[string]string{"/": itemMarkup(1)})
	agent := server.MCPAgent(rig.OldRevision, client.WithSamplingHandler(summariser{}))
	job := agent.Site("crawl", args{"url": site.URL, "limit": 1, "format": "summary", "token_budget": 300}).Data("job").Str
	console := openConsole(t, server)
	console.visit("jobs/"+job, "cannot be refreshed or monitored")
	assert.NotContains(t, console.text(), "Refresh")
	console.click("Crawl again")
	console.awaitText("Left out from that job: its schema and options")
}

func TestADraftDoesNotSwapItsDeletedSpaceForAnother(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "lamps"})
	console := openConsole(t, server)
	console.visit("jobs/new", "Visit as")
	console.fill("url", rendertest.Serve(t, nil).URL)
	console.enter("space", "lamps")
	ownerCalls(t, server, http.MethodDelete, spaceRoute("lamps"), nil)
	console.loadAfresh("lamps (deleted)")
	console.click("Start crawl")
	console.awaitComplaint("The space “lamps” no longer exists")
}
