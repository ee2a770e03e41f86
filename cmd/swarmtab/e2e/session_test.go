package e2e

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func callInSession(server *rig.Server, session string) rig.Response {
	return server.Request(http.MethodPost, "/v1/site", listJobs, bearer(server.Tokens.Agent, "Swarmtab-Session-Id", session)...)
}

func requireCapped(t *testing.T, response rig.Response, naming string) {
	t.Helper()
	require.Equal(t, http.StatusTooManyRequests, response.Status, response.Body)
	require.NotEmpty(t, response.Header.Get("Retry-After"))
	require.Contains(t, response.Get("error.message").Str, naming)
}

func TestMaxAgentsCountsEveryTransportAndClosingFreesASlot(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	server.Configure(args{"max_agents": 1})
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	for _, connect := range []func() *rig.Agent{
		server.Agent,
		func() *rig.Agent { return server.MCPAgent(rig.OldRevision) },
		func() *rig.Agent { return server.MCPAgent(rig.NewRevision) },
	} {
		agent := connect().UseSpace("one")
		requireCapped(t, callInSession(server, ""), "Swarmtab-Session-Id")
		requireCapped(t, server.Request(http.MethodPost, "/mcp", initialize, bearer(server.Tokens.Agent)...), "max_agents")
		agent.Close()
		require.Equal(t, http.StatusNotFound, callInSession(server, agent.Session).Status)
	}
}

func TestTwentyRESTSessionsMayStartInAMinute(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	for range 20 {
		agent := server.Agent()
		agent.Site("jobs", nil)
		agent.Close()
	}
	requireCapped(t, callInSession(server, ""), "within a minute")
}

func TestEightCallsMayBePending(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	arrived, answer := make(chan struct{}, 8), make(chan struct{})
	site := rig.Site(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-answer
	}))
	agent := server.Agent()
	agent.Site("jobs", nil)
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { agent.Try("fetch", args{"url": site}) })
		<-arrived
	}
	ninth := callInSession(server, agent.Session)
	close(answer)
	calls.Wait()
	requireCapped(t, ninth, "8 calls")
	agent.Site("jobs", nil)
}

func TestExpiryFreesTheSpaceAndPausesItsJobs(t *testing.T) {
	t.Parallel()
	for _, lifetime := range []string{"grace_seconds", "max_life_seconds"} {
		t.Run(lifetime, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, "--allow-local")
			shop := &sitetest.Shop{Pages: 1000, Delay: func(string) time.Duration { return time.Second }}
			first := server.Agent().UseSpace("My  Shop")
			job := first.Site("crawl", args{"url": rig.Site(t, shop), "limit": 1000}).Data("job").Str
			rival := server.Agent()
			requireRefused(t, rival.Try("space", args{"action": "use", "name": " my shop"}), "space_busy", "expires")

			server.Configure(args{lifetime: 1}) // which reaches open sessions
			require.Eventually(t, func() bool {
				return server.Owner(http.MethodGet, "/owner/jobs/"+job, nil).Get("reason").Str == "session_closed"
			}, rig.Patience, 50*time.Millisecond)
			require.Equal(t, http.StatusNotFound, callInSession(server, first.Session).Status)

			server.Configure(args{lifetime: 600})
			next := server.Agent()
			require.Eventually(t, func() bool {
				return next.Call("space", args{"action": "list"}).Data("spaces").Raw == `[{"name":"my shop","busy":false,"login":false,"paused_jobs":1}]`
			}, rig.Patience, 50*time.Millisecond)
			require.Contains(t, next.Call("space", args{"action": "use", "name": "my shop"}).Text(), "1 paused")
		})
	}
}

func TestLeavingASpacePausesItsJobsUnlessDetached(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	site := rig.Site(t, &sitetest.Shop{Pages: 1000, Delay: func(string) time.Duration { return time.Second }})
	agent := server.Agent().UseSpace("shop")
	attached := agent.Site("crawl", args{"url": site, "limit": 1000}).Data("job").Str
	detached := agent.Site("crawl", args{"url": site, "limit": 1000, "detach": true}).Data("job").Str
	agent.Call("space", args{"action": "leave"})
	require.Equal(t, "[]", agent.Site("jobs", nil).Data("jobs").Raw)

	next := server.Agent().UseSpace("shop")
	require.Equal(t, "paused", next.Site("status", args{"job": attached}).Data("state").Str)
	require.Contains(t, []string{"queued", "running"}, next.Site("status", args{"job": detached}).Data("state").Str)
}

func TestAStatelessCallNamesItsSessionByArgumentOrStartsOne(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	first, second := server.MCPAgent(rig.NewRevision).UseSpace("mine"), server.MCPAgent(rig.NewRevision)
	requireRefused(t, second.Try("space", args{"action": "use", "name": "mine"}), "space_busy", "`session` argument")
	require.NotEqual(t, first.Session, second.Session)
	require.NotContains(t, first.Site("jobs", nil).Text(), first.Session)
	first.Close()
	requireRefused(t, first.TrySite("jobs", nil), "not_found", "ended")
	second.UseSpace("mine")
}

func TestStdioStartsAServerAndSaysWhatARestartLost(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, pages{"/": "<p>Hello there</p>"})
	for _, revision := range []string{rig.OldRevision, rig.NewRevision} {
		home, _ := rig.NewSharedHome(t)
		agent := home.StdioAgent(revision, []string{"--allow-local"})
		require.Equal(t, 1, home.Run("connect").Status, "nothing starts before the first call")
		job := agent.Site("crawl", args{"url": site}).Data("job").Str
		require.Equal(t, "done", agent.Wait(job).Data("state").Str)

		home.MustRun("config", "gates.allow_local", "deny")
		requireRefused(t, home.StdioAgent(revision, nil).Try("fetch", args{"url": site}), "denied", "allow_local")

		home.MustRun("stop")
		after := agent.Call("fetch", args{"url": site})
		require.Contains(t, after.Text(), "Hello there")
		require.Contains(t, after.Text(), "private jobs and approvals are lost")
		require.NotContains(t, agent.Site("jobs", nil).Text(), "are lost")
	}
}

func TestAFirstCallWhoseClientHangsUpLeavesNoSession(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	server.Configure(args{"max_agents": 1})
	ctx, hangUp := context.WithCancel(t.Context())
	site := rig.Site(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		hangUp()
		<-r.Context().Done()
	}))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/v1/fetch", strings.NewReader(`{"url": "`+site+`"}`))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+server.Tokens.Agent)
	_, err = http.DefaultClient.Do(request)
	require.ErrorIs(t, err, context.Canceled)

	server.AwaitLog("session ended")
	server.Agent().Site("jobs", nil)
}
