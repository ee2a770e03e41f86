package owner

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func (w *window) command(method string, params args) {
	w.t.Helper()
	require.NoError(w.t, w.tab.Call(rendertest.Deadline(w.t), method, params, nil))
}

// touch puts a finger on the middle of an element, moves it up by so many pixels, and lifts it.
func (w *window) touch(selector string, up float64) {
	w.t.Helper()
	at := ask[[]float64](w, `async (selector) => {
		const el = document.querySelector(selector);
		el.scrollIntoView({ block: 'nearest' });
		for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
		const box = el.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	}`, selector)
	w.command("Input.dispatchTouchEvent", args{"type": "touchStart", "touchPoints": []args{{"x": at[0], "y": at[1]}}})
	for moved := 20.0; moved <= up; moved += 20 {
		w.command("Input.dispatchTouchEvent", args{"type": "touchMove", "touchPoints": []args{{"x": at[0], "y": at[1] - moved}}})
	}
	w.command("Input.dispatchTouchEvent", args{"type": "touchEnd", "touchPoints": []args{}})
}

// compose shows each stage of a word, as an on-screen keyboard does.
func (w *window) compose(stages ...string) {
	w.t.Helper()
	for _, text := range stages {
		w.command("Input.dispatchKeyEvent", args{"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229})
		w.command("Input.imeSetComposition", args{"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
	}
}

func TestAPhoneScrollsTapsAndTypes(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<body style="height:5000px" onscroll="document.title = scrollY > 200 ? 'Scrolled' : ''" onclick="++clicks.value">
		<form action=/sent method=post><input name=clicks id=clicks type=hidden value=0>
		<input name=note oninput="document.title = 'Has ' + value + '.'" style="position:fixed;inset:0;width:100%;height:100%"></form>`})
	sent := make(chan string, 1)
	site.HandleFunc("/sent", func(_ http.ResponseWriter, r *http.Request) {
		sent <- r.FormValue("note") + ", clicks " + r.FormValue("clicks")
	})
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	console := openConsole(t, server)
	console.command("Emulation.setDeviceMetricsOverride", args{"width": 390, "height": 600, "deviceScaleFactor": 1, "mobile": true})
	console.command("Emulation.setTouchEmulationEnabled", args{"enabled": true, "maxTouchPoints": 5})
	console.visit(route)
	rig.Await(t, "the live picture", func() bool {
		return ask[bool](console, `() => document.querySelector('.screen:has(input:enabled) img')?.naturalWidth > 0`)
	})

	console.touch(".screen img", 100)
	console.awaitText("Scrolled")
	console.touch(".screen img", 0)
	rig.Await(t, "the keyboard", func() bool { return ask[bool](console, `() => document.activeElement.matches('.screen input')`) })
	console.compose("t", "th", "thw")
	console.awaitText("Has thw.")
	console.command("Input.insertText", args{"text": "the "})
	console.compose("e", "en", "ends")
	console.command("Input.insertText", args{"text": "ends"})
	console.command("Input.dispatchKeyEvent", args{"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229, "commands": []string{"deleteBackward"}})
	console.awaitText("Has the end.")
	console.command("Input.dispatchKeyEvent", args{"type": "keyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229, "text": "\r"})
	rig.Await(t, "the form", func() bool { return len(sent) > 0 })
	assert.Equal(t, "the end, clicks 1", <-sent)

	ask[any](console, `() => scrollTo(0, 0)`)
	console.touch("h1", 100)
	rig.Await(t, "the console to scroll", func() bool { return ask[bool](console, `() => scrollY > 0`) })
	decide(t, server, "ask_human", args{"approve": true})
	assert.Empty(t, helped().Data("answer").Str)
}
