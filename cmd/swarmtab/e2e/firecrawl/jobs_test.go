package firecrawl

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestCrawl(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	for want, options := range map[string]args{
		"/docs/ /docs/a?v=1 /docs/deep/b":       {"limit": 1e9, "maxConcurrency": 100, "includePaths": []string{""}},
		"/docs/ /docs/a?v=1 /docs/deep/b /blog": {"crawlEntireDomain": true},
		"/docs/ /docs/a?v=1 /blog":              {"allowBackwardLinks": true, "maxDepth": 2},
		"/docs/ /docs/a?v=1":                    {"includePaths": []string{"/a$"}},
		"/docs/ /docs/deep/b":                   {"excludePaths": []string{`^http:.*v=1`}, "regexOnFullURL": true},
		"/docs/":                                {"maxDiscoveryDepth": 0},
	} {
		options["url"] = site.url + "/docs/"
		assert.Equal(t, want, strings.Join(pathsOf(server.documents(server.start("/v2/crawl", options)), site.url), " "), options)
	}

	started := server.post("/v1/crawl", args{"url": site.url + "/docs/"})
	assert.Regexp(t, `^`+server.URL+`/v1/crawl/[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, started.Get("url").Str)
	job := started.Get("url").Str
	status := server.awaitEnd(job)
	assert.Equal(t, `["completed",3,3,3]`, status.Get("[status,completed,total,creditsUsed,next,warning]").Raw)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), status.Get("expiresAt").Time(), time.Minute)
	assert.JSONEq(t, `{"errors": [], "robotsBlocked": ["`+site.url+`/docs/secret"]}`, server.get(job+"/errors").Body)
	assertRefused(t, server.do(http.MethodDelete, job, nil), 409, "completed")
	assertRefused(t, server.do(http.MethodPost, "/v2/crawl", args{"url": site.url, "includePaths": []string{"(?=a)"}}), 400, "includePaths[0]")

	server.Configure(args{"max_crawl_pages": 2})
	assert.Contains(t, server.awaitEnd(server.start("/v2/crawl", args{"url": site.url})).Get("warning").Str, "max_crawl_pages")
	assertRefused(t, server.do(http.MethodPost, "/v2/batch/scrape", args{"urls": site.urls("/1", "/2", "/3")}), 400, "max_crawl_pages")
}

func TestPagingLeavesOutThePagesThatGaveNoAnswer(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	var asked, want []string
	for i := range 260 {
		path := fmt.Sprint([]string{"/loop/", "/loop/", "/status/404/", "/page/"}[min(i%13, 3)], i)
		if asked = append(asked, path); i%13 > 1 {
			want = append(want, path)
		}
	}
	started := server.post("/v2/batch/scrape", args{"urls": append(site.urls(asked...), "not a URL")})
	assert.Equal(t, `["not a URL"]`, started.Get("invalidURLs").Raw)
	job := started.Get("url").Str
	assert.Equal(t, want, pathsOf(server.documents(job), site.url))
	assert.Equal(t, `[220,220,100]`, server.get(job).Get("[completed,total,data.#]").Raw)
	assert.Equal(t, `[40,"`+site.url+`/loop/0"]`, server.get(job+"/errors").Get("[errors.#,errors.0.url]").Raw)
	window := server.get(job + "?skip=10&limit=3")
	assert.Equal(t, want[10:13], pathsOf(window.Get("data").Array(), site.url))
	assert.Equal(t, job+"?skip=13&limit=3", window.Get("next").Str)
	assert.Equal(t, `[[]]`, server.get(job+"?skip=9223372036854775807").Get("[data,next]").Raw)
	assertRefused(t, server.do(http.MethodGet, job+"?skip=-1", nil), 400, "skip")
	assertRefused(t, server.do(http.MethodPost, "/v1/batch/scrape", args{"urls": []string{site.url, "not a URL"}}), 400, "urls[1]")

	late := server.start("/v2/batch/scrape", args{"urls": site.urls("/page/1", "/held"), "timeout": 300})
	assert.Equal(t, []string{"/page/1"}, pathsOf(server.documents(late), site.url))
	assert.Equal(t, "timeout", server.get(late+"/errors").Get("errors.0.code").Str)
}

func TestAJobOutlivesItsServerUntilItIsCancelled(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	batch := args{"urls": site.urls("/page/1", "/held")}
	job := "/v2/batch/scrape/" + server.do(http.MethodPost, "/v2/batch/scrape", batch, "x-idempotency-key", "once").Get("id").Str
	crawl := server.start("/v2/crawl", args{"url": site.url + "/held"})
	rig.Await(t, "the first document", func() bool { return server.get(job).Get("completed").Int() == 1 })
	assert.Equal(t, `["scraping",2]`, server.get(job).Get("[status,total,next]").Raw)
	server.Kill()

	server.Server = server.Home.Serve("--allow-local", "--public-url", "https://swarmtab.example.com")
	assertRefused(t, server.do(http.MethodPost, "/v2/batch/scrape", batch, "x-idempotency-key", "once"), 409, "idempotency")
	server.ok(http.MethodDelete, crawl+"/errors", nil)
	assert.JSONEq(t, `[{"id": "`+strings.TrimPrefix(crawl, "/v2/crawl/")+`", "teamId": "firecrawl", "url": "`+site.url+`/held"}]`, server.get("/v2/crawl/active").Get("crawls").Raw)
	assert.JSONEq(t, `{"status": "cancelled"}`, server.ok(http.MethodDelete, crawl, nil).Body)
	assert.Equal(t, "cancelled", server.get(crawl).Get("status").Str)
	site.release()
	assert.Equal(t, `["completed",2]`, server.awaitEnd(job).Get("[status,data.#]").Raw)
	assert.Equal(t, "https://swarmtab.example.com"+job+"?skip=1&limit=1", server.get(job+"?limit=1").Get("next").Str)
}

func TestAJobPassesTheAgentsBoundsAndItsPagesAreBoundedInBytes(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	server.Configure(args{"job_retention_mib": 1, "agent_retention_mib": 1})
	job := server.start("/v2/batch/scrape", args{"urls": slices.Repeat(site.urls("/large"), 10), "formats": []string{"markdown", "rawHtml"}})
	assert.Len(t, server.documents(job), 10)
	assert.Less(t, len(server.get(job).Body), 9<<20)
}
