// Package rendertest gives tests a real Chromium and loopback sites for it.
// Without Chromium installed, a test that uses it fails.
package rendertest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// patience is generous, since tests share the machine.
const patience = time.Minute

// Pool returns a pool that closes with the test. Starting Chromium is slow, so a
// package with many tests should share one from render.NewPool in its TestMain.
func Pool(t testing.TB) *render.Pool {
	pool := render.NewPool(render.Config{ProfileDir: t.TempDir()})
	t.Cleanup(pool.Close)
	return pool
}

// Route reaches the given origins or, with none given, every loopback origin.
func Route(t testing.TB, origins ...string) *egress.Route {
	t.Helper()
	grants := egress.Grants{Loopback: len(origins) == 0}
	for _, raw := range origins {
		origin, err := egress.Origin(raw)
		require.NoError(t, err)
		grants.Origins = append(grants.Origins, origin)
	}
	route, err := egress.NewGuard().Route(func() egress.Grants { return grants }, "")
	require.NoError(t, err)
	t.Cleanup(route.Close)
	return route
}

// Context opens a context that closes with the test. Its route defaults to Route(t).
func Context(t testing.TB, pool *render.Pool, opts render.ContextOptions) *render.Context {
	t.Helper()
	if opts.Route == nil {
		opts.Route = Route(t)
	}
	c, err := pool.Open(Deadline(t), opts)
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

// Tab opens url in a new tab of c.
func Tab(t testing.TB, c *render.Context, url string) *render.Tab {
	t.Helper()
	tab, err := c.NewTab(Deadline(t))
	require.NoError(t, err)
	require.NoError(t, tab.Navigate(Deadline(t), url))
	return tab
}

// Eval gives the value of a JavaScript expression in the tab's page.
func Eval[T any](t testing.TB, tab *render.Tab, expression string) T {
	t.Helper()
	value, err := chrome.Eval[T](Deadline(t), tab.Target, "async () => ("+expression+")")
	require.NoError(t, err)
	return value
}

// Deadline returns a context for one step of a test.
func Deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// Site is a loopback server to which a test may add handlers.
type Site struct {
	*http.ServeMux
	// URL is on 127.0.0.1. CrossSiteURL is the same server as localhost, which Chromium treats as another site.
	URL, CrossSiteURL string
}

// Serve starts a site whose pages are HTML, keyed by exact path.
func Serve(t testing.TB, pages map[string]string) *Site {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site := &Site{ServeMux: mux, URL: server.URL, CrossSiteURL: strings.Replace(server.URL, "127.0.0.1", "localhost", 1)}
	for path, html := range pages {
		site.Page(path, html)
	}
	return site
}

// Page serves html at exactly path.
func (s *Site) Page(path, html string) {
	if strings.HasSuffix(path, "/") {
		path += "{$}"
	}
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
}
