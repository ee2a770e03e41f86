// Package firecrawl tests the built binary's Firecrawl front over plain HTTP. Package clients runs Firecrawl's own SDK.
package firecrawl

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type args = rig.Args

// client calls a server with the agent token and nothing else.
type client struct {
	*rig.Server
	t *testing.T
}

func serve(t *testing.T, flags ...string) client { return client{rig.Serve(t, flags...), t} }

func (c client) in(t *testing.T) client { return client{c.Server, t} }

// do takes a path, or a URL that the server gave.
func (c client) do(method, path string, body any, headers ...string) rig.Response {
	return c.Request(method, strings.TrimPrefix(path, c.URL), body, append([]string{"Authorization", "Bearer " + c.Tokens.Agent}, headers...)...)
}

func (c client) ok(method, path string, body any) rig.Response {
	c.t.Helper()
	reply := c.do(method, path, body)
	require.Equal(c.t, http.StatusOK, reply.Status, reply.Body)
	return reply
}

func (c client) post(path string, body any) rig.Response {
	c.t.Helper()
	return c.ok(http.MethodPost, path, body)
}

func (c client) get(path string) rig.Response {
	c.t.Helper()
	return c.ok(http.MethodGet, path, nil)
}

// start returns the path of a new job's status.
func (c client) start(path string, body any) string {
	c.t.Helper()
	return path + "/" + c.post(path, body).Get("id").Str
}

func (c client) awaitEnd(job string) (status rig.Response) {
	c.t.Helper()
	rig.Await(c.t, "the job's end", func() bool {
		status = c.get(job)
		return status.Get("status").Str != "scraping"
	})
	return status
}

// documents reads every page of a job that has ended.
func (c client) documents(job string) (docs []gjson.Result) {
	c.t.Helper()
	for page := c.awaitEnd(job); ; page = c.get(page.Get("next").Str) {
		require.True(c.t, page.Get("success").Bool())
		if docs = append(docs, page.Get("data").Array()...); !page.Get("next").Exists() {
			return docs
		}
	}
}

func pathsOf(docs []gjson.Result, origin string) (paths []string) {
	for _, doc := range docs {
		paths = append(paths, strings.TrimPrefix(doc.Get("metadata.sourceURL").Str, origin))
	}
	return paths
}

func assertRefused(t *testing.T, reply rig.Response, status int, words ...string) {
	t.Helper()
	assert.Equal(t, status, reply.Status, reply.Body)
	assert.Equal(t, "false", reply.Get("success").Raw)
	assert.Equal(t, gjson.String, reply.Get("error").Type, reply.Body)
	for _, word := range words {
		assert.Contains(t, reply.Get("error").Str, word)
	}
}

const article = `<html lang="en"><title>Tides</title><meta name="description" content="When the sea comes in">
<meta property="og:image" content="/sea.png"><nav><a href="/docs/">Manual</a></nav>
<main><h1>Tides</h1><p class="lead" data-kind="intro">The sea comes in twice a day, and goes out again as often.</p>
<p class="aside">Bring boots.</p><img src="/pier.png" alt="The pier"></main>`

// site has pages of every kind that a test needs, and counts its requests.
type site struct {
	url string
	// release lets the pages under /held answer.
	release func()
	mu      sync.Mutex
	hits    map[string]int
}

func newSite(t *testing.T) *site {
	held := make(chan struct{})
	s := &site{hits: map[string]int{}, release: sync.OnceFunc(func() { close(held) })}
	links := map[string]string{
		"/":      `<a href="/docs/">Manual</a> <a href="/blog">Blog</a>`,
		"/docs/": `<a href="/docs/a?v=1">A</a> <a href="/docs/deep/b">B</a> <a href="/docs/secret">Secret</a> <a href="/blog">Blog</a>`,
		"/app":   `<input autofocus><p id="out"></p><script>onkeyup = e => { if (e.key == "Enter") out.textContent = "Got " + e.target.value }</script>`,
	}
	s.url = rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.hits[r.URL.Path]++
		s.mu.Unlock()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch kind, rest, _ := strings.Cut(r.URL.Path[1:], "/"); kind {
		case "robots.txt":
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprint(w, "User-agent: *\nDisallow: /docs/secret\n")
			return
		case "sitemap.xml":
			http.NotFound(w, r)
			return
		case "article":
			fmt.Fprint(w, article)
			return
		case "moved":
			http.Redirect(w, r, "/article", http.StatusFound)
			return
		case "loop":
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
			return
		case "status":
			status, _ := strconv.Atoi(rest[:3])
			w.WriteHeader(status)
		case "large":
			fmt.Fprint(w, strings.Repeat("<p>"+strings.Repeat("Many words in a row. ", 50), 500))
		case "held":
			select {
			case <-held:
			case <-r.Context().Done():
			}
		}
		fmt.Fprintf(w, "<title>Page %s</title><h1>Page %[1]s</h1><p>It says what a page says. %s", r.URL.Path, links[r.URL.Path])
	}))
	return s
}

func (s *site) requests(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path]
}

func (s *site) urls(paths ...string) (urls []string) {
	for _, path := range paths {
		urls = append(urls, s.url+path)
	}
	return urls
}
