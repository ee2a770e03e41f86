package search_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/search"
	"github.com/swarmtab/swarmtab/crawl/search/searchtest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func askSearxng(t *testing.T, instance http.HandlerFunc, path string, count int) (search.Found, error) {
	server := httptest.NewServer(instance)
	defer server.Close()
	provider := search.Provider{Name: "searxng", Key: searchtest.Key, BaseURL: server.URL + path}
	return search.Query(t.Context(), egress.NewGuard(), provider, "café & tea", count)
}

func TestSearxngIsReadPageByPage(t *testing.T) {
	for count, wantRequests := range map[int]int{3: 1, 8: 1, 9: 2, 20: 3} {
		requests := 0
		found, err := askSearxng(t, func(w http.ResponseWriter, r *http.Request) {
			requests++
			assert.NotContains(t, fmt.Sprint(r.URL, r.Header), searchtest.Key)
			new(searchtest.Service).ServeHTTP(w, r)
		}, "", count)
		require.NoError(t, err)
		require.Len(t, found.Results, count)
		assert.Equal(t, wantRequests, requests)
		assert.Equal(t, search.Result{
			Address: fmt.Sprint("https://example.com/", count), Rank: count, Title: fmt.Sprint("Result ", count), Snippet: "About café & tea",
		}, found.Results[count-1])
	}
}

func TestSearxngAddresses(t *testing.T) {
	const params = "pageno=1&q=caf%C3%A9+%26+tea"
	for path, want := range map[string]string{
		"/":                                 "/search?format=json&" + params,
		"/tools/searx":                      "/tools/searx/search?format=json&" + params,
		"/searx/search/":                    "/searx/search?format=json&" + params,
		"/search?q=<query>&language=de#top": "/search?format=json&language=de&" + params,
	} {
		found, err := askSearxng(t, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, want, r.RequestURI)
			_, _ = io.WriteString(w, `{"results": []}`)
		}, path, 1)
		require.NoError(t, err)
		assert.Equal(t, []search.Result{}, found.Results)
	}
}

func TestSearxngKeepsWhatItCanUse(t *testing.T) {
	const body = `{"results": [{"url": "https://a.example/", "title": "A <b>", "content": null}, {"url": null, "title": "A record"},
		{"url": "magnet:?xt=1"}, {"url": "https://a.example/", "title": "Again"}, {"url": "https://b.example/", "title": 7, "content": "B"}],
		"unresponsive_engines": [["one", "timeout"]]}`
	for _, laterStatus := range []int{http.StatusOK, http.StatusTooManyRequests} {
		found, err := askSearxng(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("pageno") != "1" {
				w.WriteHeader(laterStatus)
			}
			_, _ = io.WriteString(w, body)
		}, "", 10)
		require.NoError(t, err)
		assert.Equal(t, []search.Result{{Address: "https://a.example/", Rank: 1, Title: "A <b>"}, {Address: "https://b.example/", Rank: 2, Snippet: "B"}}, found.Results)
		assert.Equal(t, laterStatus != http.StatusOK, strings.Contains(found.Warning, "page 2 of them failed: SearXNG answered 429"), found.Warning)
	}
}

func TestSearxngFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		code   errcode.Code
		says   string
	}{
		{403, "<h1>Forbidden</h1>", errcode.NotConfigured, "add json to search.formats"},
		{429, "Too Many Requests", errcode.Network, "pass_ip"},
		{404, "", errcode.NotConfigured, "search.base_url"},
		{302, "", errcode.NotConfigured, "redirect"},
		{400, `{"error": "Invalid value"}`, errcode.InvalidArguments, "(Invalid value)"},
		{500, `{"error": "search error"}`, errcode.Network, "500"},
		{200, "<html>", errcode.Network, "not its usual JSON"},
		{200, `{"status": "ok"}`, errcode.Network, "not its usual JSON"},
		{200, `{"results": [], "unresponsive_engines": [["one", "CAPTCHA"], ["two", "timeout"]]}`, errcode.Network, "one: CAPTCHA, two: timeout"},
	} {
		_, err := askSearxng(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}, "", 1)
		var refusal *errcode.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, c.code, refusal.Code, c.says)
		assert.Contains(t, refusal.Message, c.says)
	}
	_, err := search.Query(t.Context(), egress.NewGuard(), search.Provider{Name: "searxng"}, "lamps", 1)
	assert.ErrorContains(t, err, "swarmtab config search.base_url")
}
