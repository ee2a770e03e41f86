package firecrawl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestScrape(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)

	t.Run("every format from one fetch", func(t *testing.T) {
		doc := server.in(t).post("/v2/scrape", args{"url": site.url + "/moved", "formats": []any{
			"markdown", args{"type": "html"}, "rawHtml", "links", "images",
			args{"type": "attributes", "selectors": []args{{"selector": ".lead", "attribute": "data-kind"}}},
			args{"type": "json", "prompt": "Find it", "schema": json.RawMessage(`{"type": "object", "properties": {"title": {"type": "string"}, "isbn": {"type": "string"}}}`)},
		}}).Get("data")
		assert.Equal(t, 1, site.requests("/article"))
		assert.Contains(t, doc.Get("markdown").Str, "# Tides")
		assert.NotContains(t, doc.Get("html").Str, "Manual")
		assert.Equal(t, article, doc.Get("rawHtml").Str)
		assert.JSONEq(t, fmt.Sprintf(`[["%s/docs/"], ["%[1]s/pier.png"], [{"selector": ".lead", "attribute": "data-kind", "values": ["intro"]}], {"title": "Tides"}]`, site.url),
			doc.Get("[links,images,attributes,json]").Raw)
		assert.JSONEq(t, fmt.Sprintf(`{"sourceURL": "%s/moved", "url": "%[1]s/article", "statusCode": 200, "contentType": "text/html; charset=utf-8",
			"title": "Tides", "description": "When the sea comes in", "language": "en", "ogImage": "%[1]s/sea.png"}`, site.url), doc.Get("metadata").Raw)
		assert.Regexp(t, "prompt.*isbn", doc.Get("warning").Str)
	})

	t.Run("options", func(t *testing.T) {
		for _, c := range []struct {
			options        args
			path, has, not string
		}{
			{args{}, "markdown", "twice a day", "Manual"},
			{args{"onlyMainContent": false}, "markdown", "Manual", "untrusted"},
			{args{"includeTags": []string{"h1", ".aside"}}, "markdown", "# Tides\n\nBring boots.", "twice"},
			{args{"excludeTags": []string{"h1", ".aside"}}, "markdown", "twice", "boots"},
			{args{"includeTags": []string{".absent"}}, "[markdown,warning]", `["","includeTags`, "Tides"},
			{args{"includeTags": []string{".absent"}, "formats": []string{"markdown", "rawHtml"}}, "[markdown,rawHtml]", `["","<html lang`, "# Tides"},
			{args{"includeTags": []string{"h1"}, "formats": []string{"markdown", "html", "links"}}, "[markdown,html,links.#]", `["# Tides","<h1>Tides</h1>",1]`, "twice"},
			{args{"onlyMainContent": false, "formats": []string{"html"}}, "html", `<a href="` + site.url + `/docs/">Manual`, "<meta"},
			{args{"formats": []string{"links"}}, "@keys", "links", "markdown"},
			{args{"mobile": true, "blockAds": true, "colour": "red"}, "warning", "colour, mobile", "blockAds"},
		} {
			c.options["url"] = site.url + "/article"
			got := server.in(t).post("/v2/scrape", c.options).Get("data." + c.path).String()
			assert.Contains(t, got, c.has, c.options)
			assert.NotContains(t, got, c.not, c.options)
		}
		before := site.requests("/article")
		server.in(t).post("/v2/scrape", args{"url": site.url + "/article", "maxAge": 60_000})
		server.in(t).post("/v2/scrape", args{"url": site.url + "/article", "maxAge": 1})
		assert.Equal(t, before+1, site.requests("/article"))
		assert.Greater(t, len(server.in(t).post("/v2/scrape", args{"url": site.url + "/large"}).Get("data.markdown").Str), 500_000)
	})

	t.Run("in the browser", func(t *testing.T) {
		doc := server.in(t).post("/v2/scrape", args{"url": site.url + "/app", "formats": []string{"markdown", "screenshot"}, "waitFor": 10, "actions": []args{
			{"type": "wait", "selector": "input"}, {"type": "click", "selector": "input"}, {"type": "write", "text": "shells"},
			{"type": "press", "key": "Enter"}, {"type": "scroll"},
		}}).Get("data")
		assert.Contains(t, doc.Get("markdown").Str, "Got shells")
		assert.True(t, strings.HasPrefix(doc.Get("screenshot").Str, "data:image/jpeg;base64,"))
	})

	t.Run("v1 answers extract under that name", func(t *testing.T) {
		shop := &sitetest.Shop{Pages: 5}
		url := rig.Site(t, shop) + shop.Product(0).Path
		want, _ := json.Marshal(shop.Product(0))
		for format, option := range map[string]string{"json": "jsonOptions", "extract": "extract"} {
			reply := server.in(t).post("/v1/scrape", args{"url": url, "formats": []string{format}, option: args{"schema": json.RawMessage(sitetest.Schema)}})
			assert.JSONEq(t, string(want), reply.Get("data."+format).Raw)
		}
	})

	t.Run("a site's error is a document", func(t *testing.T) {
		for _, status := range []int{403, 404, 500} {
			doc := server.in(t).post("/v2/scrape", args{"url": fmt.Sprint(site.url, "/status/", status)}).Get("data")
			assert.Equal(t, fmt.Sprintf(`["",%d]`, status), doc.Get("[markdown,metadata.statusCode]").Raw)
			assert.Contains(t, doc.Get("metadata.error").Str, fmt.Sprint(status))
		}
	})

	t.Run("errors are flat", func(t *testing.T) {
		scrape := func(body any, headers ...string) rig.Response {
			return server.do(http.MethodPost, "/v2/scrape", body, headers...)
		}
		assertRefused(t, scrape(args{"url": site.url + "/loop"}), 500, "redirect")
		assertRefused(t, scrape(args{"url": site.url + "/held", "timeout": 200}), 408, "timeout")
		assertRefused(t, scrape(args{"url": site.url, "excludeTags": []string{"a["}}), 400, "excludeTags")
		assertRefused(t, scrape(`{"url":`), 400, "JSON")
		assertRefused(t, scrape(strings.Repeat(" ", 5<<20)), 413, "4 MiB")
		assertRefused(t, scrape(nil, "Authorization", "Bearer "+server.Tokens.Window), 401, "key")
		assertRefused(t, scrape(nil, "Host", "swarmtab:7464"), 403, "--allow-host")
		assertRefused(t, server.do(http.MethodGet, "/v1/scrape", nil), 405, "POST")
		assertRefused(t, server.do(http.MethodGet, "/v2/nothing", nil), 404, "route")
		assertRefused(t, server.do(http.MethodGet, "/v1/crawl/00000000-0000-4000-8000-000000000000", nil), 404, "job")
		assertRefused(t, server.do(http.MethodPost, "/v1/extract", args{}), 400, "extract", "model")
		assertRefused(t, server.do(http.MethodPost, "/v2/search", args{"query": "tides"}), 400, "search")
		assert.Zero(t, site.requests("/"))
	})

	t.Run("the tools keep their routes", func(t *testing.T) {
		for _, name := range server.in(t).get("/v1/tools").Get("tools.#.name").Array() {
			assert.Equal(t, "invalid_arguments", server.do(http.MethodPost, "/v1/"+name.Str, "[").Get("error.code").Str, name.Str)
		}
		assert.Positive(t, server.in(t).get("//v1/team/credit-usage/").Get("data.remaining_credits").Int())
	})
}

func TestMapAndSearch(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	links := func(version string, options args) string {
		return strings.ReplaceAll(server.post(version+"/map", options).Get("links").Raw, site.url, "")
	}
	assert.JSONEq(t, `["/docs/", "/docs/a?v=1", "/docs/deep/b"]`, links("/v1", args{"url": site.url + "/docs/"}))
	assert.JSONEq(t, `["/", "/docs/"]`, links("/v1", args{"url": site.url, "limit": 2, "ignoreSitemap": true}))
	assert.JSONEq(t, `[{"url": "/docs/deep/b", "title": "Page /docs/deep/b"}]`, links("/v2", args{"url": site.url, "search": "deep", "limit": 1}))

	provider := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"results": [{"url": "%s/article", "title": "Tides", "content": "Twice a day"}, {"url": "%[1]s/loop", "title": "Loop", "content": "Round"}]}`, site.url)
	}))
	server.Configure(args{"search": args{"provider": "searxng", "base_url": provider}})
	found := server.post("/v2/search", args{"query": "tides", "limit": 1, "sources": []any{args{"type": "web"}, "alexandria"}})
	assert.JSONEq(t, `{"web": [{"url": "`+site.url+`/article", "title": "Tides", "description": "Twice a day"}]}`, found.Get("data").Raw)
	assert.Contains(t, found.Get("warning").Str, "alexandria")
	read := server.post("/v1/search", args{"query": "tides", "limit": 100, "scrapeOptions": args{"formats": []string{"markdown"}}})
	assert.Contains(t, read.Get("data.0.markdown").Str, "# Tides")
	assert.Contains(t, read.Get("data.1.warning").Str, "could not be read")
}
