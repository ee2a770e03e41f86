package owner

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// noteChanges makes the window list the requests that change something.
func (w *window) noteChanges() (changes func() []string) {
	ask[any](w, `() => {
		const plain = fetch;
		window.changes = [];
		window.fetch = (url, options) => {
			if (options.method !== 'GET') changes.push([options.method, url.replace('../owner/', ''), typeof options.body === 'string' ? options.body : ''].join(' ').trim());
			return plain(url, options);
		};
	}`)
	return func() []string { return ask[[]string](w, `() => changes.splice(0)`) }
}

// doubleClick makes its second click only once the first has had its effect, which is when that click does harm.
func (w *window) doubleClick(selector, label, effect string) {
	w.t.Helper()
	ask[any](w, `() => addEventListener('mousemove', ({ x, y }) => { window.pointer = [x, y] })`)
	w.clickOn(selector, label)
	rig.Await(w.t, effect, func() bool { return ask[bool](w, `() => !document.querySelector('[aria-busy]') && !!(`+effect+`)`) })
	at := ask[[]float64](w, `() => pointer`)
	w.send(live.Input{Type: "mousedown", X: at[0], Y: at[1], Buttons: 1, Detail: 2}, live.Input{Type: "mouseup", X: at[0], Y: at[1], Detail: 2})
}

func TestADoubleClickActsOnce(t *testing.T) {
	server := serve(t)
	server.Configure(args{"standing_grants": args{"outbox": []string{"a.txt", "b.txt"}}})
	site, agent := rendertest.Serve(t, map[string]string{"/": "<p>Page"}), server.Agent()
	site.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	agent.Call("open", args{"url": site.URL})
	console := openConsole(t, server)
	changes := console.noteChanges()
	const hasButton = `[...document.querySelectorAll('button')].map((button) => button.textContent).includes`

	route := newestAgent(t, server)
	console.visit(route)
	console.doubleClick("button", "Take over", hasButton+`('Hand back')`)
	assert.Equal(t, []string{"POST " + route + "/takeover"}, changes())

	job := server.Agent().Site("batch", args{"urls": []string{site.URL + "/slow"}}).Data("job").Str
	console.visit("jobs/" + job)
	console.doubleClick("button", "Pause", hasButton+`('Resume')`)
	assert.Equal(t, []string{"POST jobs/" + job + "/pause"}, changes())

	console.visit("settings")
	console.doubleClick(`[aria-label="Record replays"]`, "", `document.querySelector('[aria-checked=true]')`)
	assert.Len(t, changes(), 1)
	console.doubleClick("tr:first-child button", "Revoke", `!document.body.innerText.includes('a.txt')`)
	assert.Len(t, changes(), 1)

	// The keyboard and a later click still work.
	ask[any](console, `() => document.querySelector('[aria-label="Record replays"]').focus()`)
	console.send(keys("\r")...)
	console.click("Revoke")
	rig.Await(t, "both changes", func() bool {
		return ownerGets(t, server, "settings").Get("[replay,standing_grants]").Raw == "[false,{}]"
	})
}
