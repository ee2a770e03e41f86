package render_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// rowLog is a crawl.Log for a job that runs once.
type rowLog struct{ rows []crawl.Row }

func (*rowLog) Restore(context.Context) (crawl.Head, [][]byte, error) { return crawl.Head{}, nil, nil }

func (*rowLog) Room(context.Context) (int64, error) { return 1 << 30, nil }

func (l *rowLog) Append(_ context.Context, checkpoint crawl.Checkpoint) error {
	for _, encoded := range checkpoint.Rows {
		var row crawl.Row
		if err := json.Unmarshal(encoded, &row); err != nil {
			return err
		}
		l.rows = append(l.rows, row)
	}
	return nil
}

func runJob(t testing.TB, pool *render.Pool, spec crawl.Spec, limits crawl.Limits) []crawl.Row {
	t.Helper()
	rows, _ := runJobAs(t, pool, identity.Identity{}, spec, limits)
	return rows
}

func runJobAs(t testing.TB, pool *render.Pool, id identity.Identity, spec crawl.Spec, limits crawl.Limits) ([]crawl.Row, crawl.Stop) {
	t.Helper()
	plan, err := crawl.Compile(spec, limits)
	require.NoError(t, err)
	env := crawl.Env{Env: load.Env{Route: rendertest.Route(t), Identity: id, Shared: load.NewShared(load.SharedConfig{})}}
	defer env.Shared.Close()
	job := pool.ForJob(env.Route, id)
	defer job.Close()
	env.Renderer = job
	var log rowLog
	stop, err := crawl.Run(t.Context(), plan, env, &log)
	require.NoError(t, err)
	return log.rows, stop
}

func asText(kind, renderMode string, urls ...string) crawl.Spec {
	return crawl.Spec{Kind: kind, URLs: urls, Page: crawl.PageOptions{Options: schema.Options{Format: "text"}, Render: renderMode}}
}

// crawlShop crawls a 200-page shop and checks every product's values.
func crawlShop(t testing.TB, pool *render.Pool, style sitetest.Style) (products []sitetest.Product) {
	shop := &sitetest.Shop{Pages: 200, Style: style}
	server := httptest.NewServer(shop)
	defer server.Close()
	for _, row := range runJob(t, pool, crawl.Spec{
		Kind: crawl.KindCrawl, URLs: []string{server.URL}, Limit: shop.Pages, Keep: []string{sitetest.ProductPattern},
		Page: crawl.PageOptions{Options: schema.Options{Schema: json.RawMessage(sitetest.Schema)}},
	}, crawl.Limits{}) {
		require.Nil(t, row.Error)
		want, _ := shop.ProductAt(row.URL)
		got := struct{ Data sitetest.Product }{sitetest.Product{Path: want.Path}}
		require.NoError(t, json.Unmarshal([]byte(row.Text), &got))
		require.Equal(t, want, got.Data)
		products = append(products, got.Data)
	}
	require.Len(t, products, shop.Products())
	return products
}

func TestScriptBuiltShopMatchesTheServerRenderedOne(t *testing.T) {
	t.Parallel()
	pool := rendertest.Pool(t)
	served := crawlShop(t, pool, sitetest.Labels)
	require.Zero(t, pool.Stats().Launches, "a server-rendered site started Chromium")
	assert.Equal(t, served, crawlShop(t, pool, sitetest.Script))
}

// BenchmarkScriptShop includes Chromium's start and stop.
func BenchmarkScriptShop(b *testing.B) {
	for b.Loop() {
		pool := rendertest.Pool(b)
		crawlShop(b, pool, sitetest.Script)
		pool.Close()
	}
}

func TestHashRoutesAreEachRenderedAndKept(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<div id="app"></div><script>
		app.innerHTML = location.hash ? '<p>Route ' + location.hash.slice(2) : '<a href="#/one">One</a> <a href="#/two">Two</a>'</script>`})
	rows := runJob(t, shared, asText(crawl.KindCrawl, "", site.URL), crawl.Limits{})
	require.Len(t, rows, 3)
	assert.Equal(t, []string{site.URL + "/#/one", "Route one", site.URL + "/#/two", "Route two"}, []string{rows[1].URL, rows[1].Text, rows[2].URL, rows[2].Text})
}

func TestContentFetchedAfterLoadIsInTheRow(t *testing.T) {
	t.Parallel()
	site := busySite(t, "", `onload = () => setTimeout(async () => out.innerHTML = await get('/after/0s'), 1500)`)
	row := runJob(t, shared, asText(crawl.KindScrape, "", site.URL), crawl.Limits{})[0]
	assert.Equal(t, "arrived", row.Text)
	assert.True(t, row.Rendered)
}

func TestAnEndlessScriptFailsOnePageOfTen(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/3": `<script>for (;;);</script>`, "/{n}": `<body><script>document.write(location.pathname)</script>`})
	var urls []string
	for n := range 10 {
		urls = append(urls, fmt.Sprint(site.URL, "/", n))
	}
	rows := runJob(t, shared, asText(crawl.KindBatch, "always", urls...), crawl.Limits{PageTimeout: 8 * time.Second})
	require.Len(t, rows, 10)
	for n, row := range rows {
		if n == 3 {
			require.NotNil(t, row.Error)
			assert.Equal(t, errcode.Timeout, row.Error.Code)
		} else {
			assert.Equal(t, fmt.Sprint("/", n), row.Text, row.Error)
		}
	}
}

func TestABrowserCrashNeverBecomesARow(t *testing.T) {
	t.Parallel()
	requireRowsDespite(t, "--remote-debugging-pipe", 2)
}

func TestAKilledTabNeverBecomesARow(t *testing.T) {
	t.Parallel()
	requireRowsDespite(t, "--type=renderer", 1)
}

// It runs alone: Linux refuses to run a new script while another test's fork still has it open.
func TestABrowserThatIsKilledAsItStartsNeverBecomesARow(t *testing.T) {
	browser, err := chrome.Find("")
	require.NoError(t, err)
	wrapper := filepath.Join(t.TempDir(), "killed-once")
	script := fmt.Sprintf("#!/bin/sh\nmkdir \"$0.ran\" && kill -9 $$\nexec '%s' \"$@\"\n", browser)
	require.NoError(t, os.WriteFile(wrapper, []byte(script), 0o700))
	pool, _ := ownPool(t, render.Config{ExecPath: wrapper})
	site := rendertest.Serve(t, map[string]string{"/page": `<p>Here`})
	rows := runJob(t, pool, asText(crawl.KindBatch, "always", site.URL+"/page"), crawl.Limits{})
	assert.Equal(t, "Here", rows[0].Text, rows[0].Error)
	assert.DirExists(t, wrapper+".ran")
}

func requireRowsDespite(t *testing.T, killed string, launches int) {
	pool, dir := ownPool(t, render.Config{})
	site := rendertest.Serve(t, map[string]string{"/{n}": `<body><script src="/app/js"></script>`})
	var once sync.Once
	site.HandleFunc("/app/js", func(w http.ResponseWriter, _ *http.Request) {
		once.Do(func() { kill(t, dir, killed) })
		fmt.Fprint(w, `document.write(location.pathname)`)
	})
	rows := runJob(t, pool, asText(crawl.KindBatch, "always", site.URL+"/0", site.URL+"/1", site.URL+"/2"), crawl.Limits{})
	require.Len(t, rows, 3)
	for n, row := range rows {
		assert.Equal(t, fmt.Sprint("/", n), row.Text, row.Error)
	}
	assert.Equal(t, launches, pool.Stats().Launches)
}

func TestAScriptRedirectThatEndsIn404IsAFailure(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<body><script>location = '/gone'</script>`})
	row := runJob(t, shared, asText(crawl.KindScrape, "always", site.URL), crawl.Limits{})[0]
	assert.Equal(t, http.StatusNotFound, row.Status)
	assert.Equal(t, site.URL+"/gone", row.FinalURL)
	assert.NotNil(t, row.Error)
}

func TestRetryAfterIsHeededInTheBrowser(t *testing.T) {
	t.Parallel()
	var refused atomic.Pointer[time.Time]
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refused.CompareAndSwap(nil, new(time.Now())) {
			w.Header().Set("Retry-After", "2")
			http.Error(w, "Slow down", http.StatusTooManyRequests)
		} else if r.URL.Path == "/" {
			assert.GreaterOrEqual(t, time.Since(*refused.Load()), 2*time.Second)
			fmt.Fprint(w, "<p>Fine")
		}
	}))
	defer site.Close()
	assert.Equal(t, "Fine", runJob(t, shared, asText(crawl.KindBatch, "always", site.URL), crawl.Limits{})[0].Text)
}

func TestTheBrowserOfACrawlWithALoginOpensNothingThatMayAct(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{
		"/": `<a href="/hop">a</a> <a href="/scripted">b</a> <iframe src="/files/1/delete"></iframe>
			<link rel="prefetch" href="/files/4"> <a href="/files/5">Delete</a>
			<script type="speculationrules">{"prefetch": [{"where": {"href_matches": "/files/*"}, "eagerness": "immediate"}]}</script>`,
		"/scripted": `<p>Stays<script>onload = () => location = '/files/2/delete'</script>`,
	})
	site.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/files/3/delete", http.StatusFound) })
	site.HandleFunc("/files/", func(_ http.ResponseWriter, r *http.Request) { t.Error("requested", r.URL) })
	id := identity.Identity{Login: identity.Login{Cookies: []identity.Cookie{{Name: "session", Value: "1", Domain: "127.0.0.1"}}}}
	rows, _ := runJobAs(t, shared, id, asText(crawl.KindCrawl, "always", site.URL), crawl.Limits{})
	require.Len(t, rows, 2)
	assert.Equal(t, "Stays", rows[1].Text)
}

func TestAnOutageBetweenAPageAndItsDataSpoilsNoRow(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/data" || down.Load():
			down.Store(true)
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/app":
			fmt.Fprint(w, `<p id=out>Loading<script>fetch('/data').then(reply => out.textContent = reply.ok ? 'Lamp' : 'No products')</script>`)
		default:
			fmt.Fprint(w, `<a href="/app">App</a>`)
		}
	}))
	defer site.Close()
	rows, stop := runJobAs(t, shared, identity.Identity{}, asText(crawl.KindCrawl, "always", site.URL), crawl.Limits{})
	assert.Equal(t, []any{crawl.StopNetwork, 1}, []any{stop, len(rows)})
}

func TestEncodingsReadTheSameByHTTPAndInTheBrowser(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, nil)
	for name, page := range map[string]struct{ contentType, body, want string }{
		"meta":   {"text/html", "<meta charset=Shift_JIS><p>\x93\xfa\x96\x7b", "日本"},
		"header": {"text/html; charset=GBK", "<p>\xd6\xd0\xce\xc4", "中文"},
		"bom":    {"text/html; charset=iso-8859-1", "\xef\xbb\xbf<p>naïve", "naïve"},
	} {
		site.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", page.contentType)
			fmt.Fprint(w, page.body)
		})
		for _, mode := range []string{"never", "always"} {
			assert.Equal(t, page.want, runJob(t, shared, asText(crawl.KindScrape, mode, site.URL+"/"+name), crawl.Limits{})[0].Text, name, mode)
		}
	}
}
