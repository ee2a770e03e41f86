package render_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// eachBrowser runs a test in the headless shell and in the full browser, whose switches differ.
func eachBrowser(t *testing.T, test func(*testing.T, *render.Pool)) {
	eachBrowserPath(t, func(t *testing.T, path string) {
		pool, _ := ownPool(t, render.Config{ExecPath: path})
		test(t, pool)
	})
}

func eachBrowserPath(t *testing.T, test func(t *testing.T, path string)) {
	for _, find := range []func(string) (string, error){chrome.Find, chrome.FindFull} {
		path, err := find("")
		require.NoError(t, err)
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}

func TestASiteWithoutAGrantSeesNoConnection(t *testing.T) {
	t.Parallel()
	eachBrowser(t, func(t *testing.T, pool *render.Pool) {
		var connections atomic.Int32
		b := httptest.NewUnstartedServer(http.NotFoundHandler())
		b.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
		b.Start()
		defer b.Close()
		a := rendertest.Serve(t, map[string]string{"/": strings.ReplaceAll(`A<link rel="preconnect" href="B/"><img src="B/i"><iframe src="B/f"></iframe>
			<script src="B/s"></script><script>
			fetch('B/x'); navigator.sendBeacon('B/b'); new WebSocket('B/'.replace('http', 'ws')); open('B/p');
			new Worker(URL.createObjectURL(new Blob(["fetch('B/w')"])))</script>`, `B/`, b.URL+"/")})
		a.Handle("/away", http.RedirectHandler(b.URL, http.StatusFound))
		route := rendertest.Route(t, a.URL)
		job := pool.ForJob(route, identity.Identity{})
		defer job.Close()

		mustRender(t, job, load.RenderRequest{URL: a.URL, Screenshot: true})
		_, err := job.Render(rendertest.Deadline(t), load.RenderRequest{URL: a.URL + "/away"})
		var denied *egress.DeniedError
		require.ErrorAs(t, err, &denied)
		assert.Equal(t, []string{b.URL}, route.TakeRefused())
		assert.Zero(t, connections.Load())
	})
}

func TestWebRTCSendsNoUDP(t *testing.T) {
	t.Parallel()
	eachBrowser(t, func(t *testing.T, pool *render.Pool) {
		stun, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(t, err)
		defer stun.Close()
		site := rendertest.Serve(t, map[string]string{"/": "home"})
		tab := rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{Route: rendertest.Route(t, site.URL)}), site.URL)
		candidates := rendertest.Eval[[]string](t, tab, `new Promise(resolve => {
			const found = [], peer = new RTCPeerConnection({iceServers: [{urls: 'stun:`+stun.LocalAddr().String()+`'}]});
			peer.onicecandidate = ({candidate}) => candidate ? found.push(candidate.candidate) : resolve(found);
			setTimeout(resolve, 2000, found);
			peer.createDataChannel('d');
			peer.setLocalDescription();
		})`)
		assert.Empty(t, candidates)
		require.NoError(t, stun.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
		_, _, err = stun.ReadFrom(make([]byte, 1))
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	})
}

func TestHeadersGoOnlyToTheNamedHost(t *testing.T) {
	t.Parallel()
	eachBrowser(t, func(t *testing.T, pool *render.Pool) {
		site := rendertest.Serve(t, nil)
		named, other := site.URL, site.CrossSiteURL
		var seen sync.Map
		site.HandleFunc("/probe/{name}", func(w http.ResponseWriter, r *http.Request) {
			seen.Store(r.PathValue("name"), r.Header.Get("X-Key")+"|"+r.UserAgent())
			if to := r.URL.Query().Get("to"); to != "" {
				http.Redirect(w, r, to, http.StatusFound)
			}
		})
		site.Page("/frame", fmt.Sprintf(`<img src="%s/probe/from-frame">`, named))
		site.Page("/", fmt.Sprintf(`home<img src="/probe/image"><img src="%[2]s/probe/other-image?127.0.0.1"><iframe src="%[2]s/frame"></iframe>
			<iframe src="/probe/leaving?to=%[2]s/probe/other-left"></iframe><img src="%[2]s/probe/other-start?to=%[1]s/probe/arrived">
			<script>open('/probe/popup', '', 'noopener'); new Worker(URL.createObjectURL(new Blob(["fetch('%[1]s/probe/worker')"])))</script>`, named, other))
		rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{Identity: identity.Identity{
			UserAgent: "Owner/1", Headers: []identity.Header{{Name: "X-Key", Value: "secret", Hosts: []string{"127.0.0.1"}}},
		}}), site.URL)

		assert.EventuallyWithT(t, func(t *assert.CollectT) {
			for _, name := range []string{"image", "from-frame", "leaving", "arrived", "popup", "worker", "other-image", "other-left", "other-start"} {
				want := "secret|Owner/1"
				if strings.HasPrefix(name, "other-") {
					want = "|Owner/1"
				}
				got, _ := seen.Load(name)
				assert.Equal(t, want, got, name)
			}
		}, 10*time.Second, 20*time.Millisecond)
	})
}

func TestExtensionsGetABrowserOfTheirOwn(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "<body>page"})
	folder := t.TempDir()
	for name, text := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "Stamp", "version": "1", "content_scripts": [{"matches": ["http://127.0.0.1/*"], "js": ["stamp.js"], "run_at": "document_end"}]}`,
		"stamp.js":      `document.body.append(' stamped')`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	pool, id := rendertest.Pool(t), identity.Identity{Extensions: []string{folder}}
	extended := rendertest.Context(t, pool, render.ContextOptions{Identity: id})
	plain := rendertest.Context(t, pool, render.ContextOptions{})
	assert.Equal(t, "page stamped", rendertest.Eval[string](t, rendertest.Tab(t, extended, site.URL), "document.body.innerText"))
	assert.Equal(t, "page", rendertest.Eval[string](t, rendertest.Tab(t, plain, site.URL), "document.body.innerText"))
	assert.Equal(t, 2, pool.Stats().Browsers)
	extended.Close()
	assert.Equal(t, 1, pool.Stats().Browsers)
	assert.Equal(t, "page stamped", renderText(t, newJob(t, pool, id), site.URL))

	id.Extensions = []string{t.TempDir()}
	_, err := pool.Open(rendertest.Deadline(t), render.ContextOptions{Route: rendertest.Route(t), Identity: id})
	assert.ErrorContains(t, err, "load the extension in "+id.Extensions[0])
}
