package render_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-rendertest.Deadline(t).Done():
		require.FailNow(t, "nothing arrived")
		panic("unreachable")
	}
}

func TestNavigateReportsTheFinalDocument(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/script": `<script>location.replace('/moved')</script>`})
	site.Handle("/moved", http.RedirectHandler("/gone#part", http.StatusFound))
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{}), site.URL+"/script")
	assert.Equal(t, site.URL+"/gone#part", tab.Document().URL)
	assert.Equal(t, http.StatusNotFound, tab.Document().Status)

	require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/empty"))
	assert.Equal(t, http.StatusServiceUnavailable, tab.Document().Status)
}

func TestNavigateNamesTheFailure(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	site.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{}), site.URL)
	for _, url := range []string{"file:///no/such/file", "chrome://version", "javascript:document.write(1)", "data:text/html,hi", "view-source:" + site.URL} {
		require.Error(t, tab.Navigate(rendertest.Deadline(t), url), url)
		assert.Equal(t, site.URL+"/", tab.Document().URL)
	}
	var failure *render.NetworkError
	require.ErrorAs(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/reset"), &failure)
	assert.Equal(t, site.URL+"/reset", failure.URL)
}

func TestPopupIsAnnouncedBeforeItRuns(t *testing.T) {
	t.Parallel()
	for _, features := range []string{"", "noopener"} {
		site := rendertest.Serve(t, map[string]string{"/": "home", "/popup": `<script>alert('first thing')</script>popup`})
		alerts := make(chan *render.Tab, 1)
		c := rendertest.Context(t, shared, render.ContextOptions{OnTab: func(tab *render.Tab) {
			chrome.On(tab.Target, page.JavascriptDialogOpening, func(page.EventJavascriptDialogOpening) {
				chrome.Send(tab.Target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
				alerts <- tab
			})
		}})
		opener := rendertest.Tab(t, c, site.URL)
		rendertest.Eval[any](t, opener, `void open('/popup', '_blank', '`+features+`')`)

		popup := receive(t, alerts)
		require.NoError(t, popup.Settle(rendertest.Deadline(t), popup.Opened()))
		assert.Same(t, opener, popup.Opener)
		assert.Equal(t, site.URL+"/popup", popup.Document().URL)
		popup.Close()
		assert.ErrorIs(t, popup.Err(), chrome.ErrClosed)
	}
}

func TestCrossSiteFramesAreAttached(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/inner": "inside"})
	site.Page("/", `<iframe src="`+site.CrossSiteURL+`/inner"></iframe>`)
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{}), site.URL)
	require.Len(t, tab.Frames(), 1)
	text, err := chrome.Eval[string](rendertest.Deadline(t), tab.Frames()[0], `() => document.body.innerText`)
	require.NoError(t, err)
	assert.Equal(t, "inside", text)
}

func TestCrashFailsCallsAtOnce(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	c := rendertest.Context(t, shared, render.ContextOptions{})
	tab := rendertest.Tab(t, c, site.URL)
	_, err := cdp.Call(rendertest.Deadline(t), tab, page.Crash, cdp.Empty{})
	require.ErrorIs(t, err, chrome.ErrCrashed)
	assert.Equal(t, []*render.Tab{rendertest.Tab(t, c, site.URL)}, c.Tabs())
}

func TestStuckTabTimesOutAndCloses(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home", "/loop": `<script>for (;;);</script>`})
	c := rendertest.Context(t, shared, render.ContextOptions{})
	stuck, other := rendertest.Tab(t, c, site.URL), rendertest.Tab(t, c, site.URL)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	require.ErrorIs(t, stuck.Navigate(ctx, site.URL+"/loop"), context.DeadlineExceeded)
	assert.Equal(t, "home", rendertest.Eval[string](t, other, "document.body.innerText"))
	stuck.Close()
	assert.ErrorIs(t, stuck.Err(), chrome.ErrClosed)
}

func TestDownloadsReachOnlyTheirContext(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
		_, _ = io.WriteString(w, "a,b")
	})
	finished := make(chan render.Download, 1)
	c := rendertest.Context(t, shared, render.ContextOptions{DownloadDir: t.TempDir(), OnDownload: func(d render.Download) {
		if d.State == browser.DownloadProgressStateCompleted {
			finished <- d
		}
	}})
	rendertest.Context(t, shared, render.ContextOptions{DownloadDir: t.TempDir(), OnDownload: func(render.Download) { t.Error("saw another context's download") }})
	rendertest.Context(t, shared, render.ContextOptions{}).Close()

	require.ErrorIs(t, rendertest.Tab(t, c, site.URL).Navigate(rendertest.Deadline(t), site.URL+"/file"), render.ErrDownload)
	download := receive(t, finished)
	saved, err := os.ReadFile(download.Path)
	require.NoError(t, err)
	assert.Equal(t, "report.csv", download.Name)
	assert.Equal(t, "a,b", string(saved))
}

func TestNavigationsThatLoadNoNewPageDoNotHang(t *testing.T) {
	t.Parallel()
	eachBrowser(t, func(t *testing.T, pool *render.Pool) {
		site := rendertest.Serve(t, map[string]string{"/": "home"})
		site.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		site.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="members"`)
			http.Error(w, "sign in", http.StatusUnauthorized)
		})
		tab := rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{}), site.URL)
		require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/#part"))
		for _, script := range []string{`location = '/nothing'`, `location = 'file:///no/such/file'`, `location = 'chrome://version'`, `location = 'javascript:void 0'`} {
			mark := tab.Mark()
			rendertest.Eval[any](t, tab, `(() => { try { `+script+` } catch {} })()`)
			require.NoError(t, tab.Settle(rendertest.Deadline(t), mark), script)
			assert.Equal(t, site.URL+"/#part", tab.Document().URL, script)
		}
		require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/locked"))
		assert.Equal(t, http.StatusUnauthorized, tab.Document().Status)
	})
}
