package render_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// busySite serves a page that runs script, with data to be had in every way.
func busySite(t *testing.T, body, script string) *rendertest.Site {
	site := rendertest.Serve(t, map[string]string{"/next": "arrived", "/": `<body>` + body + `<p id="out"></p><script>
		const show = text => out.textContent = text, get = async path => (await fetch(path)).text();
		const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
		(async () => {` + script + `})()</script>`})
	site.HandleFunc("/after/{delay}", func(w http.ResponseWriter, r *http.Request) {
		delay, _ := time.ParseDuration(r.PathValue("delay"))
		select {
		case <-time.After(delay):
			_, _ = io.WriteString(w, "arrived")
		case <-r.Context().Done():
		}
	})
	site.HandleFunc("/overloaded", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(600 * time.Millisecond)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	site.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, "data: arrived\n\n")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	})
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			time.Sleep(100 * time.Millisecond)
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("arrived"))
			_, _, _ = conn.Read(r.Context())
		}
	})
	return site
}

// The wait for these is bounded at about a second, so they do not share the processors with other tests.
func TestLateContentIsWaitedFor(t *testing.T) {
	for name, script := range map[string]string{
		"a chain of waits":      `await sleep(200); await get('/after/200ms'); await sleep(200); show(await get('/after/200ms'))`,
		"XMLHttpRequest":        `const x = new XMLHttpRequest(); x.onload = () => show(x.response); x.open('GET', '/after/300ms'); x.send()`,
		"a list built in steps": `for (let i = 0; i < 8; i++) { await sleep(50); out.after(document.createElement('hr')) } show('arrived')`,
		"a retry loop":          `for (let i = 0; i < 3; i++) { await get('/missing'); await sleep(100) } show('arrived')`,
		"a wait for a library":  `setTimeout(() => window.ready = true, 400); const id = setInterval(() => window.ready && (clearInterval(id), show('arrived')), 150)`,
		"animation frames":      `requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => show('arrived'))))`,
		"a visibility observer": `new IntersectionObserver(async () => show(await get('/after/100ms'))).observe(out)`,
		"a late redirect":       `await sleep(300); location = '/next'`,
		"an event stream":       `new EventSource('/events').onmessage = event => show(event.data)`,
		"a WebSocket":           `new WebSocket('ws://' + location.host + '/socket').onmessage = event => show(event.data)`,
		"a worker": `const w = new Worker(URL.createObjectURL(new Blob(['onmessage = async e => postMessage(await (await fetch(e.data)).text())'])));
			w.onmessage = event => show(event.data); w.postMessage(origin + '/after/300ms')`,
	} {
		t.Run(name, func(t *testing.T) { assertArrives(t, script) })
	}
}

func TestSlowContentIsWaitedFor(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"a fetch 1.5 s after load":               `onload = () => setTimeout(async () => show(await get('/after/0s')), 1500)`,
		"a slow reply":                           `show(await get('/after/1500ms'))`,
		"retries of a slow call":                 `for (let i = 0; i < 4; i++) { await get('/overloaded'); await sleep(100) } show('arrived')`,
		"a slow interval behind a placeholder":   `show('Loading…'); setInterval(() => show('arrived'), 700)`,
		"a long timer behind a placeholder":      `show('Loading…'); setTimeout(() => show('arrived'), 4000)`,
		"a very slow reply behind a placeholder": `show('Loading…'); show(await get('/after/6s'))`,
		"a placeholder in a page whose time origin reads early": `
			Object.defineProperty(performance, 'timeOrigin', {value: performance.timeOrigin - 1000});
			show('Loading…'); setInterval(() => show('arrived'), 1500)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assertArrives(t, script)
		})
	}
}

func assertArrives(t *testing.T, script string) {
	t.Helper()
	assert.Contains(t, renderText(t, newJob(t, shared, identity.Identity{}), busySite(t, "<h1>Shop</h1>", script).URL), "arrived")
}

// The page counts the seconds that it was kept open, so the machine's load matters little.
func TestEndlessWorkDoesNotHoldAPage(t *testing.T) {
	for name, script := range map[string]string{
		"nothing":                 ``,
		"an interval clock":       `setInterval(() => show(Date.now()), 100)`,
		"an idle interval":        `setInterval(() => {}, 20)`,
		"a timeout clock":         `(function tick() { out.innerHTML = '<b>' + Date.now() + '</b>'; setTimeout(tick, 100) })()`,
		"an animation":            `(function draw(at) { out.style.opacity = at % 1; requestAnimationFrame(draw) })()`,
		"a poll":                  `for (;;) { show(await get('/after/50ms')); await sleep(100) }`,
		"overlapping polls":       `setInterval(() => get('/after/150ms?_=' + Date.now()), 50)`,
		"a long poll":             `for (;;) await get('/after/200ms')`,
		"an event stream":         `new EventSource('/events').onmessage = event => show(event.data)`,
		"a fetched event stream":  `for await (const chunk of (await fetch('/events')).body) show(chunk.length)`,
		"a WebSocket":             `new WebSocket('ws://' + location.host + '/socket')`,
		"a distant timer":         `setTimeout(() => show('session over'), 60000)`,
		"a timer that is cleared": `clearTimeout(setTimeout(show, 3000))`,
	} {
		t.Run(name, func(t *testing.T) {
			const watch = `setInterval(() => document.querySelector('h1').textContent = 'held', 3000);`
			assert.Contains(t, renderText(t, newJob(t, shared, identity.Identity{}), busySite(t, "<h1>prompt</h1>", watch+script).URL), "prompt")
		})
	}
}

func TestAnUnansweredRequestIsGivenUp(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "Shop", renderText(t, newJob(t, shared, identity.Identity{}), busySite(t, "Shop", `get('/after/1h')`).URL))
}

func TestEachClickIsWaitedForLikeTheFirst(t *testing.T) {
	t.Parallel()
	site := busySite(t, "<button>Add</button>", `let n = 0; document.querySelector('button').onclick = async () => { await sleep(100); await get('/after/100ms'); show(++n) }`)
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{}), site.URL)
	page := control.New(tab, nil)
	for n := 1; n <= 4; n++ {
		mark := tab.Mark()
		_, err := page.Click(rendertest.Deadline(t), control.Place{Ref: new(control.CSS("button"))}, control.SingleClick)
		require.NoError(t, err)
		require.NoError(t, tab.Settle(rendertest.Deadline(t), mark))
		assert.Equal(t, fmt.Sprint(n), rendertest.Eval[string](t, tab, "out.textContent"))
	}
}
