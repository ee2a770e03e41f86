package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestA5000PageCrawlGivesEveryProduct(t *testing.T) {
	t.Parallel()
	onEachTransport(t, func(t *testing.T, _ *rig.Server, connect func() *rig.Agent) {
		shop := &sitetest.Shop{Pages: 5000}
		agent := connect()
		receipt := agent.Site("crawl", args{"url": rig.Site(t, shop), "schema": shopSchema, "limit": 5000})
		job := receipt.Data("job").Str
		require.Contains(t, receipt.Text(), job)

		status := agent.Wait(job)
		require.Equal(t, "done", status.Data("state").Str, status.Text())
		require.EqualValues(t, 5000, status.Data("row_count").Int())
		require.Less(t, status.Data("bytes").Int(), int64(16<<20))
		require.False(t, status.Data("rows").Exists(), "rows come only when asked for")
		requireEveryProduct(t, shop, agent.Rows(job, 0))
		for path, hits := range shop.Hits() {
			require.Equal(t, 1, hits, path)
		}
	})
}

func TestStatusPagesThroughRowsAndWarnsOfTheLimit(t *testing.T) {
	t.Parallel()
	agent := rig.Serve(t, "--allow-local").Agent()
	job := agent.Site("crawl", args{"url": rig.Site(t, &sitetest.Shop{Pages: 200}), "limit": 25}).Data("job").Str
	require.Equal(t, "limit", agent.Wait(job).Data("reason").Str)

	first := agent.Site("status", args{"job": job, "offset": 0})
	require.True(t, strings.HasPrefix(first.Text(), "Stopped at its limit"), first.Text())
	require.Len(t, first.Data("rows").Array(), 10)
	require.EqualValues(t, 10, first.Data("next_offset").Int())
	require.Contains(t, first.Text(), first.Data("rows.9.text").Str)
	require.Contains(t, first.Text(), "<untrusted-page-data>")

	last := agent.Site("status", args{"job": job, "offset": 20, "limit": 100})
	require.Len(t, last.Data("rows").Array(), 5)
	require.Equal(t, "null", last.Data("next_offset").Raw)

	agent.Site("release", args{"job": job, "offset": 12})
	requireRefused(t, agent.TrySite("status", args{"job": job, "offset": 3}), "not_found", "first_offset")
	require.EqualValues(t, 12, agent.Site("status", args{"job": job, "limit": 1}).Data("rows.0.index").Int())
	agent.Site("release", args{"job": job})
	requireRefused(t, agent.TrySite("status", args{"job": job}), "not_found", job)
}

func TestRepliesStayWithinTheLimitHoweverLargeTheRows(t *testing.T) {
	t.Parallel()
	onEachTransport(t, func(t *testing.T, _ *rig.Server, connect func() *rig.Agent) {
		site := rig.Site(t, pages{
			"/markup": strings.Repeat("<p><b>a</b> &amp; <i>b</i></p>", 20_000),
			"/more":   strings.Repeat("<p><b>c</b> &amp; <i>d</i></p>", 20_000),
			"/huge":   strings.Repeat("<p>"+strings.Repeat("word ", 2000)+"</p>", 400),
		})
		agent := connect()
		job := agent.Site("batch", args{"urls": []string{site + "/markup", site + "/more", site + "/huge"}, "format": "html"}).Data("job").Str
		agent.Wait(job)
		for offset := range 3 {
			reply := agent.Site("status", args{"job": job, "offset": offset, "limit": 3})
			require.LessOrEqual(t, len(reply.JSON), 4<<20)
			require.EqualValues(t, offset, reply.Data("rows.0.index").Int())
			require.Equal(t, offset == 2, reply.Data("rows.0.truncated").Bool())
		}
	})
}

func TestPauseResumeAndCancel(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 400, Delay: func(string) time.Duration { return 200 * time.Millisecond }}
	agent := rig.Serve(t, "--allow-local").Agent()
	job := agent.Site("crawl", args{"url": rig.Site(t, shop), "schema": shopSchema, "limit": 400, "concurrency": 2}).Data("job").Str
	awaitRows(t, agent, job, 1)

	paused := agent.Site("pause", args{"job": job})
	require.Equal(t, "requested", paused.Data("reason").Str)
	require.True(t, strings.HasPrefix(paused.Text(), "Unfinished"), paused.Text())
	before := agent.Rows(job, 0)

	agent.Site("resume", args{"job": job})
	awaitRows(t, agent, job, len(before)+1)
	require.Equal(t, "cancelled", agent.Site("cancel", args{"job": job}).Data("state").Str)
	require.Equal(t, before, agent.Rows(job, 0)[:len(before)])
	agent.TrySite("resume", args{"job": job})
	require.Equal(t, "cancelled", agent.Site("status", args{"job": job}).Data("state").Str, "cancelling is final")
}

func awaitRows(t *testing.T, agent *rig.Agent, job string, count int) {
	t.Helper()
	rig.Await(t, fmt.Sprint(count, " rows"), func() bool {
		return agent.Site("status", args{"job": job}).Data("row_count").Int() >= int64(count)
	})
}

func TestAMarkdownCrawlPausesAt16MiBAndGoesOnAfterRelease(t *testing.T) {
	t.Parallel()
	agent := rig.Serve(t, "--allow-local").Agent().UseSpace("docs")
	job := agent.Site("crawl", args{"url": rig.Site(t, &sitetest.Shop{Pages: 5000}), "limit": 5000}).Data("job").Str
	status := agent.Wait(job)
	require.Equal(t, "retention", status.Data("reason").Str)
	require.Contains(t, status.Text(), "release")
	require.InDelta(t, 16<<20-32<<10, status.Data("bytes").Int(), 32<<10)

	var rows []string
	for ; status.Data("state").Str == "paused"; status = agent.Wait(job) {
		rows = append(rows, agent.Rows(job, len(rows))...)
		agent.Site("release", args{"job": job, "offset": len(rows)})
	}
	rows = append(rows, agent.Rows(job, len(rows))...)
	require.Equal(t, 5000, len(rows))
	for i, row := range rows {
		require.EqualValues(t, i, gjson.Get(row, "index").Int())
	}
}

func TestAnOutagePausesTheCrawlAndSpoilsNoRow(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 300}
	var served, outageAfter atomic.Int64
	outageAfter.Store(100)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1) > outageAfter.Load() {
			panic(http.ErrAbortHandler)
		}
		shop.ServeHTTP(w, r)
	}))
	agent := rig.Serve(t, "--allow-local").Agent()
	job := agent.Site("crawl", args{"url": site, "schema": shopSchema, "limit": 300}).Data("job").Str
	status := agent.Wait(job)
	require.Equal(t, "network", status.Data("reason").Str, status.Text())
	require.Zero(t, status.Data("failed").Int())

	outageAfter.Store(1 << 30)
	agent.Site("resume", args{"job": job})
	require.Zero(t, agent.Wait(job).Data("failed").Int())
	requireEveryProduct(t, shop, agent.Rows(job, 0))
}

func TestWorkThatCarriesALoginSaysSoAndNamesWhatItLeftOut(t *testing.T) {
	t.Parallel()
	var acted atomic.Int64
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
			fmt.Fprint(w, `<p><a href="/p/1">Lamp</a> <a href="/p/1/x">Delete</a> <a href="/list">More</a>`)
		case "/p/1/x":
			acted.Add(1)
		case "/list":
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	agent := rig.Serve(t, "--allow-local").Agent().UseSpace("work")
	require.NotContains(t, agent.Site("map", args{"url": site + "/p/1"}).Text(), "login")
	agent.Call("open", args{"url": site})

	receipts := map[string]rig.Reply{
		"crawl":   agent.Site("crawl", args{"url": site, "keep": []string{"^/p/"}}),
		"map":     agent.Site("map", args{"url": site}),
		"monitor": agent.Site("monitor", args{"url": site, "limit": 10, "every": 60}),
	}
	for action, receipt := range receipts {
		require.True(t, receipt.Data("login").Bool(), action)
		require.Regexp(t, "carries a login.*follow_unsafe", receipt.Text())
	}
	status := agent.Wait(receipts["crawl"].Data("job").Str)
	for _, reply := range []rig.Reply{status, receipts["map"]} {
		require.JSONEq(t, fmt.Sprintf(`[1, [%q]]`, site+"/p/1/x"), reply.Data("[skipped.unsafe,skipped_urls.unsafe]").Raw)
	}
	require.JSONEq(t, fmt.Sprintf(`[[%q], 500]`, site+"/list"), status.Data("[skipped_urls.keep_failed,keep_failures.0.status]").Raw)
	require.Contains(t, status.Text(), site+"/list: the site answered 500")
	rig.Await(t, "the monitor has checked", func() bool { return agent.Site("monitors", nil).Data("monitors.0.checks").Int() > 0 })
	require.Zero(t, acted.Load())

	agent.Wait(agent.Site("crawl", args{"url": site, "follow_unsafe": true}).Data("job").Str)
	require.EqualValues(t, 1, acted.Load())
}

func TestBadInputNamesTheArgumentBeforeAnyJobExists(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t) // with the gate at ask: bad input must not wait for the owner
	site := rig.Site(t, pages{})
	agent := server.Agent()
	for _, c := range []struct {
		naming string
		with   args
	}{
		{"url", args{"url": "http://"}},
		{"url", args{"url": "ftp://127.0.0.1/file"}},
		{"url", args{"url": nil}},
		{"schema", args{"schema": "title"}},
		{"schema", args{"schema": args{"type": "thing"}}},
		{"schema", args{"schema": args{"$ref": "file:///nowhere/schema.json"}}},
		{"schema", args{"schema": args{"$ref": site + "/schema.json"}}},
		{"schema", args{"schema": shopSchema, "fields": args{"title": "h1"}}},
		{"format", args{"schema": shopSchema, "format": "markdown"}},
		{"include", args{"include": []string{"("}}},
		{"keep", args{"keep": "^/p/"}},
		{"limit", args{"limit": 0}},
		{"limit", args{"limit": 5001}},
		{"limit", args{"limit": 1.5}},
		{"depth", args{"depth": 11}},
		{"concurrency", args{"concurrency": 65}},
		{"scope", args{"scope": "world"}},
		{"detach", args{"detach": true}},
		{"examples[0].data", args{"schema": shopSchema, "examples": []args{{"url": site}}}},
		{"max_pages", args{"max_pages": 5}},
	} {
		if _, named := c.with["url"]; !named {
			c.with["url"] = site
		}
		requireRefused(t, agent.TrySite("crawl", c.with), "invalid_arguments", c.naming)
	}
	requireRefused(t, agent.TrySite("batch", args{"urls": []string{}}), "invalid_arguments", "urls")
	requireRefused(t, agent.TrySite("batch", args{"urls": slices.Repeat([]string{site}, 101)}), "invalid_arguments", "urls")
	requireRefused(t, agent.TrySite("spider", nil), "invalid_arguments", "action")
	require.Equal(t, "[]", agent.Site("jobs", nil).Data("jobs").Raw)
	require.Equal(t, "[]", server.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals").Raw)
}

func TestAnotherAgentsJobIsNotFound(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	site := rig.Site(t, pages{"/": "<p>Hello</p>"})
	stranger := server.Agent()
	for _, owner := range []*rig.Agent{server.Agent(), server.Agent().UseSpace("mine")} {
		job := owner.Site("crawl", args{"url": site}).Data("job").Str
		for _, action := range []string{"status", "rows", "pause", "resume", "cancel", "release"} {
			requireRefused(t, stranger.TrySite(action, args{"job": job}), "not_found", "Swarmtab-Session-Id")
		}
		require.Equal(t, "done", owner.Wait(job).Data("state").Str)
	}
	require.Equal(t, "[]", stranger.Site("jobs", nil).Data("jobs").Raw)
}
