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

func TestQuickPressesThatAreNoDoubleClickAllCount(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "team"})
	ownerCalls(t, server, http.MethodPut, spaceRoute("team"), args{"proxy": "http://ada:pw@127.0.0.1:1"})
	console := openConsole(t, server)
	changes := console.noteChanges()
	corner := func(selector string) (x, y float64) {
		rig.Await(t, selector, func() bool {
			return ask[bool](console, `(s) => !!document.querySelector(s)?.checkVisibility()`, selector)
		})
		at := ask[[]float64](console, `(s) => {
			const el = document.querySelector(s);
			el.scrollIntoView({ block: 'center' });
			return [el.getBoundingClientRect().x, el.getBoundingClientRect().y];
		}`, selector)
		return at[0], at[1]
	}
	press := func(x, y float64, count int64) []live.Input {
		return []live.Input{{Type: "mousedown", X: x, Y: y, Buttons: 1, Detail: count}, {Type: "mouseup", X: x, Y: y, Detail: count}}
	}

	console.visit("settings")
	x, y := corner(`[aria-label=Cookies] .deny`)
	console.send(append(press(x-7, y+10, 1), press(x+7, y+10, 1)...)...)
	assert.Equal(t, []string{`PATCH settings?versions=true {"gates":{"cookies":"allow"}}`, `PATCH settings?versions=true {"gates":{"cookies":"deny"}}`}, changes())

	console.visit("spaces/team")
	x, y = corner(`[name=no_password]`)
	console.send(press(x+5, y+5, 1)...)
	const ticked = `() => document.querySelector('[name=no_password]').checked`
	assert.True(t, ask[bool](console, ticked))
	console.send(press(x+5, y+5, 2)...)
	assert.False(t, ask[bool](console, ticked))
}

func TestADoubleTapActsOnceOnAPhoneThatCountsNoTaps(t *testing.T) {
	console := openConsole(t, serve(t))
	console.visit("connect", "Show token")
	assert.Equal(t, 1, ask[int](console, `() => {
		const button = document.querySelector('main button');
		let presses = 0;
		button.addEventListener('click', () => presses++);
		for (const clientX of [10, 14]) {
			for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click']) {
				button.dispatchEvent(new PointerEvent(type, { pointerType: 'touch', detail: 1, clientX, bubbles: true, cancelable: true }));
			}
		}
		return presses;
	}`))
}
