package browsertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestBrowserToolsFitTheirShareOfTheCatalogue(t *testing.T) {
	var chars, count int
	for _, declared := range new(catalog.Catalog).Tools() {
		if !strings.Contains("site fetch space ask_human", declared.Name) {
			encoded, err := json.Marshal(declared)
			require.NoError(t, err)
			chars, count = chars+len(encoded), count+1
		}
	}
	assert.Equal(t, 16, count)
	assert.LessOrEqual(t, chars, 9500)
}

func TestOnlyWebAddressesOpen(t *testing.T) {
	a := visit(t, `<title>Start</title>`)
	save(t, a.session.Files, "local.html", "<title>Local</title>")
	for _, url := range []string{"file://" + a.session.Files.Path("local.html"), "chrome://version", " JavaScript:note(1)", "data:text/html,x", "view-source:" + a.URL} {
		a.refused("denied", "open", args{"url": url})
		a.refused("denied", "tabs", args{"action": "new", "url": url})
	}
	assert.Len(t, a.do("tabs", args{"action": "list"}).Tabs, 1)
	assert.Equal(t, "Start", a.ask("document.title"))
	a.saw()
}

func TestLocalOriginsNeedAGrantAndRefusalsAreListed(t *testing.T) {
	a := newServer(t).agent(rendertest.Serve(t, nil), policy.Given{})
	other := rendertest.Serve(t, nil)
	var reached atomic.Int32
	other.HandleFunc("/", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	a.serve("/", `<a href="`+other.URL+`">Away</a><script>fetch('`+other.URL+`/data').catch(() => {})</script>`)
	a.Handle("/redirect", http.RedirectHandler(other.URL, http.StatusFound))

	a.set(`{"approval_seconds": 1}`)
	a.refused("approval_pending", "open", args{"url": a.URL})
	a.refused("approval_pending", "tabs", args{"action": "new", "url": a.URL})
	require.NoError(t, a.policy.Decide(t.Context(), a.policy.Open()[0].ID, policy.Decision{Approve: true}))

	opened := a.do("open", args{"url": a.URL})
	assert.Equal(t, []string{other.URL}, opened.Refused)
	assert.Contains(t, opened.Said, other.URL)
	assert.Contains(t, a.click(0).Said, "did not load")
	assert.Contains(t, a.refused("denied", "open", args{"url": a.URL + "/redirect"}), other.URL)
	assert.Zero(t, reached.Load())
}

func TestScriptAndFramesAreGatedOnceTheOwnerHasTyped(t *testing.T) {
	a := newAgent(t)
	a.serve("/frame", `<p>Balance`)
	a.open("/", `<input autofocus><iframe src=/frame></iframe><div style="height:2000px"></div><iframe src="`+a.CrossSiteURL+`/frame"></iframe>`)
	a.set(`{"gates": {"script": "deny", "frames": "deny"}}`)
	a.do("read", args{"expression": "1"})
	a.do("screenshot", args{"full": true})

	owner, err := a.session.Browser.TakeOver(t.Context())
	require.NoError(t, err)
	require.NoError(t, owner.Send(t.Context(), live.Input{Type: "paste", Text: "hunter2"}))
	owner.Release(t.Context())
	a.refused("denied", "read", args{"expression": "note('ran')"})
	a.saw()
	a.do("screenshot", nil) // the foreign frame is out of view
	assert.Contains(t, a.refused("denied", "screenshot", args{"full": true}), a.CrossSiteURL)
	a.refused("denied", "files", args{"action": "pdf"})
	a.set(`{"gates": {"frames": "allow"}}`)
	a.do("screenshot", args{"full": true})
}

func TestTenAgentsSeeNothingOfEachOther(t *testing.T) {
	s, site := newServer(t), rendertest.Serve(t, map[string]string{"/": `<input id=f><a id=save download=mine.txt>Save</a><script>
		const me = location.search.slice(1)
		document.cookie = me + '=1'; localStorage[me] = 1; console.log(me); f.value = me; save.href = URL.createObjectURL(new Blob([me]))</script>`})
	s.set(`{"page_seconds": 100}`)
	agents := make([]*agent, 10)
	inEach := func(work func(a *agent, name string)) {
		var group sync.WaitGroup
		for i, a := range agents {
			group.Go(func() { work(a, fmt.Sprint("who", i)) })
		}
		group.Wait()
	}
	for i := range agents {
		agents[i] = s.agent(site, policy.Given{Loopback: true})
	}
	inEach(func(a *agent, name string) {
		for _, r := range []reply{
			a.try("open", args{"url": site.URL + "/?" + name}), a.try("click", args{"ref": "#save"}), a.try("click", args{"ref": "#f"}),
			a.try("press", args{"key": "Control+a"}), a.try("press", args{"key": "Control+x"}),
		} {
			assert.False(t, r.IsError, r.Said)
		}
	})
	inEach(func(a *agent, name string) {
		assert.Len(t, a.try("files", args{"action": "downloads"}).Files, 1)
		for _, r := range []reply{
			a.try("read", args{"expression": "document.cookie"}), a.try("read", args{"format": "storage"}), a.try("tabs", args{"action": "list"}),
			a.try("logs", nil), a.try("logs", args{"kind": "network"}), a.try("files", args{"action": "read", "name": "mine.txt"}),
			a.try("press", args{"key": "Control+v"}),
		} {
			assert.Contains(t, r.Said, name)
			assert.NotContains(t, strings.ReplaceAll(r.whole(), name, ""), "who")
		}
	})
}

func TestClosingFreesTheContextAndFiles(t *testing.T) {
	a := visit(t, `<a download=a.txt href="data:,a">Save</a><script>onbeforeunload = e => e.preventDefault()</script>`)
	path := a.session.Files.Path(a.click(0).Download.Name)
	require.FileExists(t, path)
	tab, _ := a.session.Browser.ActiveTab()

	leave, err := a.session.Enter()
	require.NoError(t, err)
	a.do("settings", args{"close": true})
	leave()
	require.Eventually(t, func() bool { return tab.Err() != nil }, 10*time.Second, 20*time.Millisecond)
	assert.Nil(t, a.session.Browser.Context())
	assert.NoDirExists(t, a.session.Files.Path(""))
}

func TestCrashedTabIsReplaced(t *testing.T) {
	a := visit(t, `<title>Fine</title><p>Text`)
	tab, changed := a.session.Browser.ActiveTab()
	_ = tab.Call(t.Context(), "Page.crash", nil, nil)
	<-changed
	<-tab.Done()
	reopened := a.do("open", args{"url": a.URL})
	assert.Equal(t, "Fine", reopened.Title)
	assert.Contains(t, reopened.Said, "t1 crashed")
}

func TestInteractiveCallsGoOnDuringARenderedCrawl(t *testing.T) {
	a := visit(t, `<button onclick="note('click')">Go</button>`)
	var rendering atomic.Int32
	a.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		rendering.Add(1)
		<-r.Context().Done()
	})
	a.serve("/job", `<script src=/held></script>`)
	urls := make([]string, 50)
	for i := range urls {
		urls[i] = fmt.Sprint(a.URL, "/job?", i)
	}
	job := a.do("site", args{"action": "batch", "urls": urls, "render": "always", "concurrency": 50}).Job
	require.Eventually(t, func() bool { return rendering.Load() > 0 }, time.Minute, 20*time.Millisecond)

	a.do("tabs", args{"action": "new", "url": a.URL})
	a.click(0)
	a.saw("click")
	assert.Contains(t, a.do("site", args{"action": "status", "job": job}).whole(), `"row_count":0`, "no render has made way")
}

func TestScriptIsGatedInASpaceThatHoldsALogin(t *testing.T) {
	a := newAgent(t)
	a.set(`{"gates": {"script": "deny"}}`)
	a.do("space", args{"action": "use", "name": "shop"})
	a.open("/", `<button onclick="document.cookie = 'sid=1; max-age=999'">Sign in</button>`)
	a.do("read", args{"expression": "1"})
	a.click(0)
	a.refused("denied", "read", args{"expression": "1"})
}
