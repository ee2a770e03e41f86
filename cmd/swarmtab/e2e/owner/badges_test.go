package owner

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// awaitBadge waits for the page's first badge to have that text and tone.
func (w *window) awaitBadge(text, tone string) {
	w.t.Helper()
	rig.Await(w.t, "the badge "+text, func() bool {
		return ask[bool](w, `(text, tone) => { const badge = document.querySelector('main .badge'); return badge?.textContent === text && badge.classList.contains(tone) }`, text, tone)
	})
}

func TestAJobThatGotNothingIsNotShownAsDone(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/lamp": "<h1>Lamp</h1>"})
	site.Handle("/robots.txt", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /private") }))
	site.Handle("/closed", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	agent, console := server.Agent(), openConsole(t, server)
	for _, c := range []struct{ path, keep, badge, tone, why string }{
		{"/closed", "^/", "Nothing read", "bad", "The start page failed: the site answered 403"},
		{"/closed", "^/product/", "Nothing read", "bad", "The start page failed: the site answered 403"},
		{"/private", "^/", "Nothing read", "bad", "robots.txt forbids its pages"},
		{"/lamp", "^/product/", "Nothing kept", "bad", "No page that it read matches “keep”"},
		{"/lamp", "^/", "Done", "good", "Complete\n1"},
	} {
		job := agent.Site("crawl", args{"url": site.URL + c.path, "keep": []string{c.keep}, "render": "never"}).Data("job").Str
		agent.Wait(job)
		console.visit("jobs/"+job, job, c.why)
		console.awaitBadge(c.badge, c.tone)
		console.visit("jobs", "newest first")
		console.awaitBadge(c.badge, c.tone)
	}
	console.visit("jobs?from=4", "4–5")
	console.visit("jobs?from=9", "The list ends before here")
	console.click("First")
	console.awaitBadge("Done", "good")
	assert.Equal(t, "#/jobs", console.fragment())
}

func TestAMonitorSaysWhenItsChecksFail(t *testing.T) {
	var closed atomic.Value
	closed.Store("")
	server, site := serve(t), rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(closed.Load().(string), r.URL.Path) {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, "<!doctype html><h1>Lamp</h1>")
	}))
	agent, console := server.Agent().UseSpace("lamps"), openConsole(t, server)
	job := agent.Site("batch", args{"urls": []string{site + "/a", site + "/b"}, "render": "never"}).Data("job").Str
	agent.Wait(job)
	monitor := agent.Site("monitor", args{"job": job, "every": 3600}).Data("monitor").Str
	for _, c := range []struct{ closed, badge, tone, why string }{
		{"/a", "Partly failing", "warn", "1 page failed at the last check"},
		{"/a /b", "Failing", "bad", "The last check read no page"},
		{"/a /b", "Failing", "bad", "The last 2 checks read no page"},
		{"", "Watching", "good", "every 1 h"},
	} {
		closed.Store(c.closed)
		agent.Site("check", args{"monitor": monitor, "wait": 50})
		for _, page := range []string{"monitors", "monitors/" + monitor} {
			console.visit(page, c.why)
			console.awaitBadge(c.badge, c.tone)
		}
	}
	ask[bool](console, `() => { const { now } = Date; Date.now = () => now() + 2 * 3600e3; return true; }`)
	console.awaitBadge("Check overdue", "warn")
}

func TestAMonitorsChangesAreExactAndKeepTheirPlace(t *testing.T) {
	var edition atomic.Int64
	server, site := serve(t), rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><h1>Lamp</h1><dl><dt>Serial<dd>%d</dl><p>%s", 9007199254740993+2*edition.Load(), strings.Repeat("A lamp of brass. ", 4000))
	}))
	urls := make([]string, 30)
	for i := range urls {
		urls[i] = fmt.Sprint(site, "/", i+1)
	}
	agent := server.Agent().UseSpace("lamps")
	// With their text, 25 changes are more than one reply holds.
	job := agent.Site("batch", args{"urls": urls, "render": "never", "formats": []string{"html"}, "schema": args{"type": "object", "properties": args{"serial": args{"type": "integer"}}}}).Data("job").Str
	agent.Wait(job)
	monitor := agent.Site("monitor", args{"job": job, "every": 3600}).Data("monitor").Str
	change := func() {
		edition.Add(1)
		agent.Site("check", args{"monitor": monitor, "wait": 50})
	}
	change()
	console := openConsole(t, server)
	console.visit("monitors/"+monitor, "9007199254740993 9007199254740995", "1–25 of 30")
	assert.Equal(t, 25, ask[int](console, `() => document.querySelectorAll('article.change').length`))
	console.click("Next")
	console.awaitText("26–30 of 30")
	change()
	console.openAgain(server).awaitText("56–60 of 60")
}
