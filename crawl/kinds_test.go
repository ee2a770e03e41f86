package crawl_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/schema"
)

func TestABatchGivesARowForEachURLInOrder(t *testing.T) {
	t.Parallel()
	lastAsked := make(chan struct{})
	s := serve(t, pages{
		"/slow":  func(w http.ResponseWriter, _ *http.Request) { <-lastAsked; writeHTML(w, links("/unasked")) },
		"/last":  func(w http.ResponseWriter, _ *http.Request) { close(lastAsked); writeHTML(w, "last") },
		"/reset": hangUp, "/": "home",
	})
	urls := []string{s.URL + "/slow", s.URL + "/reset", s.URL, s.URL, s.URL + "/last"}
	res := newRig(t).run(crawl.Spec{Kind: crawl.KindBatch, URLs: urls})
	require.Len(t, res.rows, len(urls))
	for i, row := range res.rows {
		assert.Equal(t, []any{i, urls[i]}, []any{row.Index, row.URL})
	}
	assert.Equal(t, []any{crawl.StopExhausted, 1, map[string]int(nil)}, []any{res.stop, res.Failed, res.Skipped})
	assert.Zero(t, s.count("/robots.txt")+s.count("/unasked"))
}

func TestAMapListsURLsWithTitles(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 120, Sitemap: true}
	s, r := serve(t, shop), newRig(t)
	spec := crawl.Spec{Kind: crawl.KindMap, URLs: []string{s.URL}, Sitemap: "only"}
	res := r.run(spec)
	assert.ElementsMatch(t, shop.Paths(), res.paths())
	assert.Zero(t, s.count("/product/0"))

	spec.Sitemap = "skip"
	res = r.run(spec)
	assert.Equal(t, crawl.StopExhausted, res.stop)
	assert.ElementsMatch(t, shop.Paths(), res.paths())
	assert.Contains(t, res.row(t, "/product/0").Title, shop.Product(0).Title)

	r.limits.MaxPages = 50
	res = r.run(spec)
	assert.Equal(t, []any{crawl.StopLimit, 50}, []any{res.stop, res.Rows})
}

func TestAMapOfNothingIsAnError(t *testing.T) {
	t.Parallel()
	_, err := newRig(t).try(t.Context(), crawl.Spec{Kind: crawl.KindMap, URLs: []string{serve(t, pages{}).URL}}, &memoryLog{})
	assert.ErrorContains(t, err, "404")
}

func TestRankLinks(t *testing.T) {
	want := []crawl.Link{
		{URL: "https://lamp.example/p/1", Title: "Brass Lamp"}, {URL: "https://lamp.example/lamp"}, {URL: "https://lamp.example/all/lamps"},
		{URL: "https://lamp.example/clamping"}, {URL: "https://lamp.example/z"}, {URL: "https://lamp.example/a"},
	}
	found := []crawl.Link{want[4], want[3], want[2], want[5], want[1], want[0]}
	assert.Equal(t, want, crawl.RankLinks(found, "brass LAMP"))
	assert.Equal(t, found, crawl.RankLinks(found, ""))
}

func TestCompileNamesTheBadArgument(t *testing.T) {
	const url = "https://example.com/"
	object := json.RawMessage(sitetest.Schema)
	scrapeWith := func(action load.Action) func(*crawl.Spec) {
		return func(s *crawl.Spec) { s.Kind, s.Page.Actions = crawl.KindScrape, []load.Action{action} }
	}
	for _, c := range []struct {
		arg   string
		spoil func(*crawl.Spec)
	}{
		{"url", func(s *crawl.Spec) { s.URLs = nil }},
		{"url", func(s *crawl.Spec) { s.URLs = []string{"ftp://example.com/"} }},
		{"urls", func(s *crawl.Spec) { s.Kind, s.URLs = crawl.KindBatch, nil }},
		{"urls", func(s *crawl.Spec) { s.Kind, s.URLs = crawl.KindBatch, slices.Repeat(s.URLs, 5001) }},
		{"urls[1]", func(s *crawl.Spec) { s.Kind, s.URLs = crawl.KindBatch, []string{url, "not a url"} }},
		{"limit", func(s *crawl.Spec) { s.Limit = 5001 }},
		{"limit", func(s *crawl.Spec) { s.Limit = -1 }},
		{"depth", func(s *crawl.Spec) { s.Depth = new(11) }},
		{"concurrency", func(s *crawl.Spec) { s.Concurrency = 65 }},
		{"delay_ms", func(s *crawl.Spec) { s.DelayMS = -1 }},
		{"scope", func(s *crawl.Spec) { s.Scope = "world" }},
		{"sitemap", func(s *crawl.Spec) { s.Sitemap = "yes" }},
		{"keep[1]", func(s *crawl.Spec) { s.Keep = []string{"a", "*.html"} }},
		{"render", func(s *crawl.Spec) { s.Page.Render = "sometimes" }},
		{"max_age", func(s *crawl.Spec) { s.Page.MaxAge = -1 }},
		{"format", func(s *crawl.Spec) { s.Page.Format = "screenshot" }},
		{"actions", func(s *crawl.Spec) { s.Page.Actions = make([]load.Action, 51) }},
		{"render", func(s *crawl.Spec) { s.Page.Expand, s.Page.Render = new(true), "never" }},
		{"actions[0].type", scrapeWith(load.Action{Type: "dance"})},
		{"actions[0].selector", scrapeWith(load.Action{Type: "click"})},
		{"actions[0]", scrapeWith(load.Action{Type: "wait", Selector: "#late", MS: 5})},
		{"actions[0].selector", scrapeWith(load.Action{Type: "type"})},
		{"formats", func(s *crawl.Spec) { s.Page.Formats = []string{"markdown", "json"} }},
		{"formats", func(s *crawl.Spec) { s.Page.Formats = []string{"screenshot"} }},
		{"render", func(s *crawl.Spec) { s.Page.Formats, s.Page.Render = []string{crawl.FormatPicture}, "never" }},
		{"attributes[0]", func(s *crawl.Spec) { s.Page.Attributes = []crawl.Attribute{{Selector: "a[", Attribute: "href"}} }},
		{"attributes[0]", func(s *crawl.Spec) { s.Page.Attributes = []crawl.Attribute{{Selector: "a"}} }},
		{"match_on", func(s *crawl.Spec) { s.MatchOn = "host" }},
		{"max_segments", func(s *crawl.Spec) { s.MaxSegments = new(-1) }},
		{"actions[0].ms", scrapeWith(load.Action{Type: "wait", MS: 31_000})},
		{"examples", func(s *crawl.Spec) { s.Page.Examples = []crawl.Example{{URL: url, Data: object}} }},
		{"examples[0].data", func(s *crawl.Spec) { s.Page.Schema, s.Page.Examples = object, []crawl.Example{{URL: url}} }},
	} {
		spec := crawlOf(url)
		c.spoil(&spec)
		_, err := crawl.Compile(spec, crawl.Limits{})
		var bad *schema.ArgError
		require.ErrorAs(t, err, &bad, c.arg)
		assert.Equal(t, c.arg, bad.Arg)
	}
}
