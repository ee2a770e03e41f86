package owner

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// longSitePages take startCrawl a minute, so it is still running whenever a test looks.
const longSitePages = 600

// longSite has many pages and a login, and counts the requests for those pages.
type longSite struct {
	*rendertest.Site
	pages atomic.Int64
}

func newLongSite(t *testing.T) *longSite {
	s := &longSite{Site: echoSite(t)}
	s.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		for n := range longSitePages {
			fmt.Fprintf(w, "<a href=/page/%d>Page</a>", n)
		}
	})
	s.HandleFunc("/page/{n}", func(w http.ResponseWriter, r *http.Request) {
		s.pages.Add(1)
		fmt.Fprintf(w, "<p>Page %d", itemNumber(r))
	})
	return s
}

// startCrawl returns once the crawl has rows.
func (s *longSite) startCrawl(t *testing.T, server *rig.Server, agent *rig.Agent) (job string) {
	t.Helper()
	job = agent.Site("crawl", args{"url": s.URL, "limit": longSitePages, "delay_ms": 100, "concurrency": 1, "sitemap": "skip", "detach": true}).Data("job").Str
	requireGoesOn(t, server, job)
	return job
}

func (s *longSite) logIn(server *rig.Server, space string) {
	member := server.Agent().UseSpace(space)
	member.Call("open", args{"url": s.URL + "/set?cookie=sid%3D1"})
	member.Close()
}

func (s *longSite) cookieEcho() args { return args{"url": s.URL + "/header/Cookie", "formats": "text"} }

func requireGoesOn(t *testing.T, server *rig.Server, job string) {
	t.Helper()
	rows := ownerGets(t, server, "jobs/"+job).Get("row_count").Int()
	rig.Await(t, "more rows", func() bool {
		status := ownerGets(t, server, "jobs/"+job)
		require.Contains(t, []string{"queued", "running"}, status.Get("state").Str, status.Body)
		require.Zero(t, status.Get("failed").Int(), status.Body)
		return status.Get("row_count").Int() > rows+3
	})
}

// requireDenied waits for a job to pause for want of what its note names, with no row spoilt.
func requireDenied(t *testing.T, server *rig.Server, job, named string) {
	t.Helper()
	rows := ownerGets(t, server, "jobs/"+job).Get("row_count").Int()
	var status rig.Response
	rig.Await(t, "the job to stop", func() bool {
		status = ownerGets(t, server, "jobs/"+job)
		require.Less(t, status.Get("row_count").Int(), rows+50, "the job goes on")
		return status.Get("state").Str != "running" && status.Get("state").Str != "queued"
	})
	require.JSONEq(t, `["paused", "denied", 0]`, status.Get("[state,reason,failed]").Raw, status.Body)
	require.Contains(t, status.Get("note").Str, named)
}

func setGate(server *rig.Server, gate, mode string) {
	server.Configure(args{"gates": args{gate: mode}})
}

// granting makes a call that needs an approval, and gives it.
func granting(t *testing.T, server *rig.Server, gate string, always bool, call func() rig.Reply) {
	t.Helper()
	replied := inBackground(call)
	decide(t, server, gate, args{"approve": true, "always": always})
	requireCode(t, "", replied())
}

func TestADetachedCrawlOnAWorkerStopsWhenTheGateCloses(t *testing.T) {
	t.Parallel()
	site := newLongSite(t)
	home, _ := rig.NewSharedHome(t)
	server := home.Serve("--workers", "0", "--allow-local")
	home.Worker()
	agent := server.Agent().UseSpace("work")
	job := site.startCrawl(t, server, agent)
	agent.Close()
	resume := func() { ownerCalls(t, server, http.MethodPost, "jobs/"+job+"/resume", nil) }

	for _, mode := range []string{"ask", "deny"} {
		setGate(server, "allow_local", mode)
		requireDenied(t, server, job, site.URL)
		setGate(server, "allow_local", "allow")
		resume()
		requireGoesOn(t, server, job)
	}

	setGate(server, "allow_local", "deny")
	requireDenied(t, server, job, site.URL)
	server.Kill()
	server = home.Serve("--workers", "0")
	asked := site.pages.Load()
	resume()
	requireDenied(t, server, job, site.URL)
	assert.Equal(t, asked, site.pages.Load())
	openConsole(t, server).visit("jobs/"+job, "Paused", "It needs something that you took away")
}

func TestAJobKeepsTheAllowLocalFlagUntilTheOwnerSetsTheGate(t *testing.T) {
	server, site := serve(t), newLongSite(t)
	job := site.startCrawl(t, server, server.Agent().UseSpace("work"))
	server.Stop()
	server = server.Home.Serve()
	requireGoesOn(t, server, job)
	setGate(server, "allow_local", "ask")
	requireDenied(t, server, job, site.URL)
}

func TestAJobKeepsItsApprovalUntilTheGateIsDenied(t *testing.T) {
	t.Parallel()
	server, site := rig.Serve(t), newLongSite(t)
	server.Configure(args{"approval_seconds": longWait})
	approvedAgent := func() *rig.Agent {
		agent := server.Agent().UseSpace("work")
		granting(t, server, "allow_local", false, func() rig.Reply { return agent.Try("fetch", args{"url": site.URL}) })
		return agent
	}
	job := site.startCrawl(t, server, approvedAgent())
	setGate(server, "allow_local", "allow")
	setGate(server, "allow_local", "ask")
	server.Stop()
	server = server.Home.Serve()
	requireGoesOn(t, server, job)

	setGate(server, "allow_local", "deny")
	requireDenied(t, server, job, site.URL)
	setGate(server, "allow_local", "ask")
	next := server.Agent().UseSpace("work")
	granting(t, server, "allow_local", false, func() rig.Reply { return next.TrySite("resume", args{"job": job}) })
	requireGoesOn(t, server, job)
}

func TestTheOwnersResumeGrantsWhatAJobLacksOnceTheGatesAsk(t *testing.T) {
	server, site := serve(t), newLongSite(t)
	agent := server.Agent().UseSpace("bank")
	agent.Call("open", args{"url": site.URL + "/set?cookie=sid%3D1"})
	job := site.startCrawl(t, server, agent)
	agent.Close()
	for _, resume := range []func(){
		func() { ownerCalls(t, server, http.MethodPost, "jobs/"+job+"/resume", nil) },
		func() { server.Home.Start("resume", job) },
	} {
		server.Configure(args{"gates": args{"allow_local": "deny", "saved_login": "deny"}})
		requireDenied(t, server, job, "no longer allows")
		server.Configure(args{"gates": nil})
		resume()
		rig.Await(t, "the resume", func() bool { return ownerGets(t, server, "jobs/"+job).Get("state").Str != "paused" })
		requireGoesOn(t, server, job)
	}
}

func TestAServerStartsByRevokingTheGrantsOfMissingSpaces(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "kept"})
	server.Configure(args{"standing_grants": args{"saved_login": []string{"deleted", "kept"}}})
	server.Stop()
	assert.JSONEq(t, `["kept"]`, ownerGets(t, server.Home.Serve(), "settings").Get("standing_grants.saved_login").Raw)
}

func TestRevokeTakesAnOriginFromTheAgentThatAskedAndFromItsJob(t *testing.T) {
	t.Parallel()
	server, site := rig.Serve(t), newLongSite(t)
	server.Configure(args{"approval_seconds": longWait})
	agent := server.Agent().UseSpace("work")
	fetch := func() rig.Reply { return agent.Try("fetch", args{"url": site.URL}) }
	granting(t, server, "allow_local", true, fetch)
	job := site.startCrawl(t, server, agent)

	console := openConsole(t, server)
	console.visit("settings", site.URL)
	console.click("Revoke")
	requireDenied(t, server, job, site.URL)
	server.Configure(args{"approval_seconds": 1})
	requireCode(t, "approval_pending", fetch())

	console.fill("origin", site.URL+"/docs")
	console.click("Allow this local origin")
	console.awaitText("cannot be limited to a path", "give "+site.URL)
	assert.Empty(t, ownerGets(t, server, "settings").Get("local_origins").Array())
}

func TestAnOpenPageLosesItsStreamWhenTheGateCloses(t *testing.T) {
	server, more := serve(t), make(chan struct{})
	site := rendertest.Serve(t, map[string]string{"/": `<!doctype html><p id=log></p><script>fetch('/stream').then(async ({body}) => {
		for await (const text of body.pipeThrough(new TextDecoderStream())) log.append(text) }).catch(() => log.append(' cut off'))</script>`})
	site.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, text := range []string{"before", " after"} {
			fmt.Fprint(w, text)
			_ = http.NewResponseController(w).Flush()
			select {
			case <-more:
			case <-r.Context().Done():
			}
		}
		panic(http.ErrAbortHandler)
	})
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	agent.Call("wait", args{"text": "before", "seconds": 60})
	setGate(server, "allow_local", "deny")
	close(more)
	agent.Call("wait", args{"text": "cut off", "seconds": 60})
	assert.NotContains(t, agent.Call("read", args{"format": "text"}).Data("text").Str, "after")
}

func TestALoginThatIsTakenAwayLeavesTheAgentAndItsJobs(t *testing.T) {
	for name, c := range map[string]struct {
		// always is nil where the gate is set to allow instead.
		always *bool
		patch  args
	}{
		"deny":         {new(false), args{"gates": args{"saved_login": "deny"}}},
		"revoke":       {new(true), args{"standing_grants": args{"saved_login": nil}}},
		"allow to ask": {nil, args{"gates": args{"saved_login": "ask"}}},
	} {
		t.Run(name, func(t *testing.T) {
			server, site := serve(t), newLongSite(t)
			site.logIn(server, "bank")
			agent := server.Agent()
			use := func() rig.Reply { return agent.Try("space", args{"action": "use", "name": "bank"}) }
			if c.always == nil {
				setGate(server, "saved_login", "allow")
				requireCode(t, "", use())
			} else {
				granting(t, server, "saved_login", *c.always, use)
			}
			agent.Call("open", args{"url": site.URL + "/header/Cookie"})
			job := site.startCrawl(t, server, agent)

			server.Configure(c.patch)
			assert.Empty(t, ownerGets(t, server, "spaces").Get("spaces.#.holder").Array())
			told := agent.Try("read", args{"format": "text"})
			requireCode(t, "denied", told)
			assert.Contains(t, told.Text(), "You are private again")
			assertEveryWay(t, agent, site.URL+"/header/Cookie", "Got ()")
			requireDenied(t, server, job, "saved_login")

			setGate(server, "saved_login", "ask")
			granting(t, server, "saved_login", false, use)
			assert.Contains(t, agent.Call("fetch", site.cookieEcho()).Text(), "Got (sid=1)")
			agent.Site("resume", args{"job": job})
			requireGoesOn(t, server, job)
		})
	}
}

func TestAnAgentKeepsTheLoginThatItMadeUntilTheGateIsDenied(t *testing.T) {
	server, site := serve(t), newLongSite(t)
	arrived := make(chan struct{})
	site.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
	})
	member, bystander := server.Agent().UseSpace("own"), server.Agent().UseSpace("empty")
	member.Call("open", args{"url": site.URL + "/set?cookie=sid%3D1"})
	setGate(server, "saved_login", "allow")
	setGate(server, "saved_login", "ask")
	assert.Contains(t, member.Call("fetch", site.cookieEcho()).Text(), "Got (sid=1)")

	underWay := inBackground(func() rig.Reply { return member.Try("fetch", args{"url": site.URL + "/slow"}) })
	<-arrived
	setGate(server, "saved_login", "deny")
	requireCode(t, "denied", underWay())
	assert.Contains(t, member.Call("fetch", site.cookieEcho()).Text(), "Got ()")
	assert.Equal(t, "empty", bystander.Site("batch", args{"urls": []string{site.URL}}).Data("space").Str, "a space with no login needs no grant")
}

func TestALaterLoginOfTheSameNameInheritsNoGrant(t *testing.T) {
	for _, route := range []string{"space", "space/login"} {
		t.Run(route, func(t *testing.T) {
			server, site := serve(t), newLongSite(t)
			site.logIn(server, "bank")
			agent := server.Agent()
			use := func() rig.Reply { return agent.Try("space", args{"action": "use", "name": "bank"}) }
			granting(t, server, "saved_login", false, use)
			agent.Call("space", args{"action": "leave"})
			server.Configure(args{"approval_seconds": 1, "standing_grants": args{
				"saved_login": []string{"bank", "shop"}, "cookies": []string{"export from space bank", "import a.json into space bank"},
			}})

			ownerCalls(t, server, http.MethodDelete, route+"?name=Bank", nil)
			assert.JSONEq(t, `{"saved_login": ["shop"]}`, ownerGets(t, server, "settings").Get("standing_grants").Raw)
			site.logIn(server, "bank")
			requireCode(t, "approval_pending", use())
		})
	}
}

func TestForgettingALoginPausesTheJobThatCarriesIt(t *testing.T) {
	server, site := serve(t), newLongSite(t)
	setGate(server, "saved_login", "allow")
	site.logIn(server, "bank")
	agent := server.Agent().UseSpace("bank")
	job := site.startCrawl(t, server, agent)
	agent.Close()
	ownerCalls(t, server, http.MethodDelete, "space/login?name=bank", nil)
	requireDenied(t, server, job, "no longer holds its login")
}

func TestRefuseKeepsNoLoginThatTheOwnerMade(t *testing.T) {
	for name, space := range map[string]string{"private": "", "in a space": "bank"} {
		t.Run(name, func(t *testing.T) {
			server, site := serve(t), newLongSite(t)
			site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
				http.SetCookie(w, &http.Cookie{Name: "sid", Value: "owners"})
				fmt.Fprint(w, "<title>Welcome</title>")
			})
			agent := server.Agent()
			if space != "" {
				agent.UseSpace(space)
			}
			agent.Call("open", args{"url": site.URL + "/set?cookie=theme%3Ddark"})
			route := newestAgent(t, server)
			ask := func(logIn, approve bool) rig.Reply {
				answered := inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "Please log in."}) })
				rig.Await(t, "the takeover", func() bool { return ownerGets(t, server, "agents").Get("agents.0.taken_over").Bool() })
				if logIn {
					ownerCalls(t, server, http.MethodPost, route+"/navigate", args{"url": site.URL + "/login"})
					rig.Await(t, "the login", func() bool { return ownerGets(t, server, "agents").Get("agents.0.tabs.0.title").Str == "Welcome" })
					assert.Contains(t, agent.Call("fetch", site.cookieEcho()).Text(), "Got (theme=dark)", "before the owner has decided")
				}
				decide(t, server, "ask_human", args{"approve": approve})
				return answered()
			}

			requireCode(t, "denied", ask(false, false))
			assert.Contains(t, agent.Call("read", nil).Data("url").Str, "/set", "the owner touched nothing")

			refused := ask(true, false)
			requireCode(t, "denied", refused)
			assert.Contains(t, refused.Text(), "Your tabs are closed")
			assert.Contains(t, agent.Call("fetch", site.cookieEcho()).Text(), "Got (theme=dark)")
			assertEveryWay(t, agent, site.URL+"/header/Cookie", "Got (theme=dark)")

			requireCode(t, "", ask(true, true))
			assertEveryWay(t, agent, site.URL+"/header/Cookie", "sid=owners")
		})
	}
}

func TestACrawlAsNobodyHasNoIdentityAndNoAgentSeesIt(t *testing.T) {
	server, site := serve(t), echoSite(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "console"})
	ownerCalls(t, server, http.MethodPut, spaceRoute("console"), args{"headers": []args{{"name": "X-Team", "value": "blue", "hosts": []string{"127.0.0.1"}}}})
	crawlAs := func(space string) (job, text string) {
		job = ownerCalls(t, server, http.MethodPost, "crawl", args{"url": site.URL + "/header/X-Team", "limit": 1, "space": space}).Get("job").Str
		rig.Await(t, "the crawl", func() bool { return ownerGets(t, server, "jobs/"+job).Get("state").Str == "done" })
		return job, ownerGets(t, server, "jobs/"+job+"/rows").Get("rows.0.text").Str
	}
	job, text := crawlAs("")
	assert.Contains(t, text, "Got ()")
	_, text = crawlAs("console")
	assert.Contains(t, text, "Got (blue)")

	agent := server.Agent()
	requireCode(t, "denied", agent.Try("space", args{"action": "use", "name": " Console"}))
	assert.Empty(t, agent.Call("space", args{"action": "list"}).Data("spaces").Array())
	requireCode(t, "not_found", agent.TrySite("status", args{"job": job}))
	assert.Contains(t, server.Home.MustRun("resume", job), "Got ()", "the owner's commands still reach it")
}

func TestANewSearchProviderNeverGetsTheOldKey(t *testing.T) {
	server := serve(t)
	var requests atomic.Int64
	provider := rig.Site(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	server.Configure(args{"search": args{"provider": "brave", "key": "for-brave", "base_url": provider}})
	switched := server.Home.Run("config", "search.provider", "tavily")
	assert.Contains(t, switched.Stderr, "The key for brave was deleted")
	assert.Contains(t, switched.Stderr, "still go to "+provider)
	requireCode(t, "not_configured", server.Agent().TrySite("search", args{"query": "lamps"}))
	assert.Zero(t, requests.Load())
}
