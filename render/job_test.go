package render_test

import (
	"bytes"
	"compress/gzip"
	"image/jpeg"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func newJob(t testing.TB, pool *render.Pool, id identity.Identity) *render.JobRenderer {
	job := pool.ForJob(rendertest.Route(t), id)
	t.Cleanup(job.Close)
	return job
}

func mustRender(t testing.TB, job *render.JobRenderer, request load.RenderRequest) load.Rendered {
	t.Helper()
	rendered, err := job.Render(rendertest.Deadline(t), request)
	require.NoError(t, err)
	return rendered
}

// renderText gives the visible text of the rendered page.
func renderText(t testing.TB, job *render.JobRenderer, url string, actions ...load.Action) string {
	t.Helper()
	doc, err := dom.ParseString(mustRender(t, job, load.RenderRequest{URL: url, Actions: actions}).HTML, url)
	require.NoError(t, err)
	return dom.Text(doc.Root)
}

func TestAPagePastTheBoundIsTooLargeWhetherSentOrBuilt(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "fine", "/built": `<body><script>document.body.dataset.filler = 'x'.repeat(2 << 20)</script>`})
	// Compressing takes seconds under the race detector, so it is done before the page's time starts.
	var unfinished bytes.Buffer
	packer := gzip.NewWriter(&unfinished)
	_, _ = packer.Write([]byte("<p hidden>" + strings.Repeat("filler ", 2<<20)))
	require.NoError(t, packer.Flush())
	site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(unfinished.Bytes())
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	job := newJob(t, shared, identity.Identity{})
	for _, path := range []string{"/endless", "/built"} {
		_, err := job.Render(rendertest.Deadline(t), load.RenderRequest{URL: site.URL + path, MaxBytes: 1 << 20})
		assert.Equal(t, load.RenderedTooLarge(1<<20), err, path)
	}
	assert.Equal(t, "fine", renderText(t, job, site.URL))
}

func TestNoPageLeavesStateForTheNext(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<body>page<script>
		const scribble = () => { localStorage.a = sessionStorage.b = window.name = 'x'; document.cookie = 'c=x' };
		const found = [localStorage.length, sessionStorage.length, window.name, document.cookie, window.left, history.length];
		scribble(); window.left = 1; history.pushState(null, '');
		for (const type of ['pagehide', 'beforeunload', 'visibilitychange']) addEventListener(type, scribble);
		const request = indexedDB.open('db');
		request.onupgradeneeded = () => found.push('new database');
		request.onsuccess = () => document.body.append(location.hash + JSON.stringify(found));
	</script>`})
	site.Page("/hop", `<script>sessionStorage.b = localStorage.a = 'x'; location.replace('`+site.CrossSiteURL+`/')</script>`)
	job := newJob(t, shared, identity.Identity{})
	for _, route := range []string{"#/one", "#/two", "#/two", "", "#/one"} {
		assert.Equal(t, `page`+route+`[0,0,"","",null,2,"new database"]`, renderText(t, job, site.URL+"/"+route))
	}
	renderText(t, job, site.URL+"/hop")
	assert.Contains(t, renderText(t, job, site.URL), `[0,0,"","",`)
}

func TestJobCookiesGoInAndComeOut(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<body><script>document.write(document.cookie); document.cookie = 'fresh=2'</script>`})
	rendered := mustRender(t, newJob(t, shared, identity.Identity{}), load.RenderRequest{URL: site.URL, Cookies: []identity.Cookie{
		{Name: "given", Value: "1", Domain: "127.0.0.1"}, {Name: "__Host-invalid", Value: "1", Domain: "127.0.0.1"},
	}})
	assert.Contains(t, rendered.HTML, "</script>given=1</body>")
	assert.Equal(t, []identity.Cookie{
		{Name: "fresh", Value: "2", Domain: "127.0.0.1", Path: "/", Expires: -1},
		{Name: "given", Value: "1", Domain: "127.0.0.1", Path: "/", Expires: -1},
	}, rendered.Cookies)
}

func TestImagesLoadOnlyForScreenshots(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<style>@font-face {font-family: f; src: url(/heavy/font)} body {font-family: f; background: red}</style>
		text<img src="/heavy/image" onerror="this.remove()"><video src="/heavy/video" autoplay muted></video>`})
	var heavy atomic.Int32
	site.HandleFunc("/heavy/", func(http.ResponseWriter, *http.Request) { heavy.Add(1) })
	job := newJob(t, shared, identity.Identity{})
	assert.Contains(t, mustRender(t, job, load.RenderRequest{URL: site.URL}).HTML, `<img src="/heavy/image"`)
	assert.Zero(t, heavy.Load())

	picture, err := jpeg.Decode(bytes.NewReader(mustRender(t, job, load.RenderRequest{URL: site.URL, Screenshot: true}).Screenshot))
	require.NoError(t, err)
	red, green, _, _ := picture.At(600, 600).RGBA()
	assert.Equal(t, render.ViewportWidth, picture.Bounds().Dx())
	assert.Greater(t, red, green+0xe000)
	assert.GreaterOrEqual(t, heavy.Load(), int32(2))
}

func TestDialogsAndPopupsDoNotHoldAJob(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/popup": `<script>alert('popup')</script>`, "/frame": `<script>alert('frame')</script>`})
	site.Page("/", `<body><iframe src="`+site.CrossSiteURL+`/frame"></iframe><script>
		alert('hello'); open('/popup'); open('/popup', '_blank', 'noopener');
		onbeforeunload = event => event.preventDefault();
		document.write('confirmed: ' + confirm('sure?'))</script>`)
	pool := rendertest.Pool(t)
	job := newJob(t, pool, identity.Identity{})
	for range 3 {
		assert.Equal(t, "confirmed: false", renderText(t, job, site.URL))
	}
	assert.Equal(t, render.Stats{Browsers: 1, Contexts: 1, Tabs: 1, Launches: 1}, pool.Stats())
}

func TestDialogsOfTwoFramesAtOnceDoNotHoldAJob(t *testing.T) {
	t.Parallel()
	const flood = `const meet = new XMLHttpRequest; meet.open('GET', '/meet', false); meet.send(); for (let i = 0; i < 200; i++) confirm(i);`
	site := rendertest.Serve(t, map[string]string{"/frame": `<script>parent.postMessage('', '*')</script><script src="/yield"></script><script>` + flood + `</script>`})
	site.Page("/", `<body><script>onmessage = () => { `+flood+` document.body.append('asked: ' + prompt('why?')) }</script>
		<iframe src="`+site.CrossSiteURL+`/frame"></iframe>`)
	both := make(chan struct{})
	site.HandleFunc("/meet", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case both <- struct{}{}:
		case <-both:
		case <-r.Context().Done():
		}
	})
	assert.Equal(t, "asked: null", renderText(t, newJob(t, shared, identity.Identity{}), site.URL))
}

func TestOpenShadowRootsAreInTheHTML(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<x-card><b slot="name">Lamp</b><i slot="unused">unseen</i></x-card><script>
		customElements.define('x-card', class extends HTMLElement { connectedCallback() {
			this.attachShadow({mode: 'open'}).innerHTML = '<h1><slot name="name">unnamed</slot></h1><slot name="note">No note</slot><p></p>';
			this.shadowRoot.querySelector('p').attachShadow({mode: 'open'}).innerHTML = '41.50';
		}})</script>`})
	assert.Equal(t, "Lamp No note 41.50", renderText(t, newJob(t, shared, identity.Identity{}), site.URL))
}

func TestActionsWorkThePage(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{
		"/":     `<button onclick="setTimeout(() => f.hidden = false, 300)">Search</button><form id="f" action="/list" hidden><input name="q"></form>`,
		"/more": "and more",
		"/list": `<body><div style="height: 5000px"></div><p id="end"></p><script>
			end.append(location.search);
			new IntersectionObserver(async ([seen]) => seen.isIntersecting && end.insertAdjacentHTML('afterend', await (await fetch('/more')).text())).observe(end)</script>`,
	})
	job := newJob(t, shared, identity.Identity{})
	assert.Equal(t, "?q=lamp and more", renderText(t, job, site.URL,
		load.Action{Type: "click", Selector: "button"}, load.Action{Type: "type", Selector: "input", Text: "lamp"},
		load.Action{Type: "press", Key: "Enter"}, load.Action{Type: "wait", MS: 1}, load.Action{Type: "scroll", To: "bottom"}))

	_, err := job.Render(rendertest.Deadline(t), load.RenderRequest{URL: site.URL, Actions: []load.Action{{Type: "click", Selector: "#absent"}}})
	require.ErrorContains(t, err, "actions[0] (click)")
	assert.ErrorContains(t, err, "#absent")
}

func TestWithoutChromiumTheRenderSaysSo(t *testing.T) {
	t.Parallel()
	pool := render.NewPool(render.Config{ExecPath: t.TempDir() + "/absent"})
	defer pool.Close()
	_, err := newJob(t, pool, identity.Identity{}).Render(t.Context(), load.RenderRequest{URL: rendertest.Serve(t, nil).URL})
	assert.ErrorIs(t, err, load.ErrNoBrowser)
}
