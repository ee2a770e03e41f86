package load_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// renderFunc stands in for the browser.
type renderFunc func(load.RenderRequest) load.Rendered

func (f renderFunc) Render(_ context.Context, request load.RenderRequest) (load.Rendered, error) {
	return f(request), nil
}

func newLoader(t *testing.T, renderer load.Renderer) *load.Loader {
	route, err := egress.NewGuard().Route(func() egress.Grants { return egress.Grants{Loopback: true} }, "")
	require.NoError(t, err)
	t.Cleanup(route.Close)
	shared := load.NewShared(load.SharedConfig{})
	t.Cleanup(shared.Close)
	return load.New(load.Env{Route: route, Shared: shared, Renderer: renderer},
		load.Options{Timeout: time.Minute, MaxBodyBytes: 1 << 20, Concurrency: 1, Render: load.RenderAuto})
}

func requestFor(address string) load.Request {
	u, _ := scope.Split(address)
	return load.Request{URL: u, Address: address, Wants: load.TextBody}
}

type reading struct {
	path, title, text string
	status            int
	rendered          bool
	code              errcode.Code
}

func read(c *load.Content, err error) reading {
	defer c.Release()
	r := reading{path: c.URL.Path, title: c.Title, text: c.Text, status: c.Status, rendered: c.Rendered, code: errcode.Of(err)}
	if c.Doc != nil {
		r.text = dom.Text(c.Doc.Body())
	}
	return r
}

func TestAStoredPageReadsAsItDidWhenItWasLoaded(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		send := func(contentType, body string) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		}
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/latin", http.StatusFound)
		case "/latin":
			send("text/html; charset=iso-8859-1", "<title>Caf\xe9</title><p>Cr\xe8me")
		case "/app":
			send("text/html", `<div id="app"></div><script src="/app.js"></script>`)
		case "/notes":
			send("text/plain", "one\ntwo")
		case "/photo":
			send("image/png", "12345")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	loader := newLoader(t, renderFunc(func(request load.RenderRequest) load.Rendered {
		return load.Rendered{FinalURL: request.URL, HTML: "<title>App</title><p>Built by a script"}
	}))
	later := newLoader(t, nil)

	for path, want := range map[string]reading{
		"/moved": {path: "/latin", status: 200, title: "Café", text: "Crème"},
		"/app":   {path: "/app", status: 200, title: "App", text: "Built by a script", rendered: true},
		"/notes": {path: "/notes", status: 200, text: "one\ntwo"},
		"/photo": {path: "/photo", status: 200, text: "[image/png file of 5 bytes: not text, not downloaded]"},
		"/gone":  {path: "/gone", status: 404, code: errcode.NotFound},
	} {
		content, err := loader.Load(t.Context(), requestFor(site.URL+path))
		assert.Equal(t, want, read(content, err))

		stored, err := json.Marshal(content.Page)
		require.NoError(t, err)
		var page load.Page
		require.NoError(t, json.Unmarshal(stored, &page))
		before := requests.Load()
		assert.Equal(t, want, read(later.Reopen(t.Context(), page)))
		assert.Equal(t, before, requests.Load(), "reading it again makes no request")
	}
}

func TestALoadThatPanicsGivesBackItsRoom(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(bytes.Repeat([]byte("x"), 3<<20))
	}))
	t.Cleanup(site.Close)
	loader := newLoader(t, nil)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 20 { // more than there is room for
		request, asked := requestFor(site.URL+"/"), 0
		request.MaxBytes = 4 << 20
		request.Wants = func(scope.URL, fetch.Kind) bool {
			if asked++; asked > 1 {
				panic("a fault after the download")
			}
			return true
		}
		require.Panics(t, func() { _, _ = loader.Load(ctx, request) })
	}
}
