package live_test

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"iter"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema"
)

func openPage(t *testing.T, html string) (*render.Tab, *rendertest.Site) {
	site := rendertest.Serve(t, map[string]string{"/": html})
	return rendertest.Tab(t, rendertest.Context(t, rendertest.Pool(t), render.ContextOptions{}), site.URL), site
}

func watch(t *testing.T, tab *render.Tab) (awaitColour func(string)) {
	next, stop := iter.Pull(tab.Screen.Frames(rendertest.Deadline(t)))
	t.Cleanup(stop)
	return func(want string) {
		t.Helper()
		for {
			frame, ok := next()
			require.True(t, ok, "no %s frame came", want)
			picture, err := jpeg.Decode(bytes.NewReader(frame.JPEG))
			require.NoError(t, err)
			r, g, b, _ := picture.At(50, 50).RGBA()
			if map[string]bool{"red": r > g+b, "lime": g > r+b, "blue": b > r+g}[want] {
				assert.Equal(t, []float64{render.ViewportWidth, render.ViewportHeight}, []float64{frame.Width, frame.Height})
				assert.Equal(t, render.ViewportHeight, picture.Bounds().Dy())
				return
			}
		}
	}
}

func TestEveryWatcherSeesThePresentAndEachLastChange(t *testing.T) {
	t.Parallel()
	tab, site := openPage(t, `<body style="background: red">text`)
	first := watch(t, tab)
	first("red")
	second := watch(t, tab)
	second("red")

	rendertest.Eval[any](t, tab, `document.body.style.background = 'black', setTimeout(() => document.body.style.background = 'lime', 40)`)
	first("lime")
	site.Page("/blue", `<body style="background: blue">text`)
	require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.CrossSiteURL+"/blue"))
	second("blue")

	tab.Close()
	for range tab.Screen.Frames(t.Context()) { // must end
	}
}

func TestAPersonFillsInAForm(t *testing.T) {
	t.Parallel()
	tab, _ := openPage(t, `<body style="margin: 0; height: 9000px">
		<form onsubmit="window.sent = user.value + ' ' + pass.value; return false">
		<input id="user" style="width: 200px; height: 40px"><input id="pass" type="password"><button>Go</button></form>`)
	var events []live.Input
	require.NoError(t, json.Unmarshal([]byte(`[
		{"type": "mousemove", "x": 20, "y": 20}, {"type": "mousedown", "x": 20, "y": 20, "buttons": 1}, {"type": "mouseup", "x": 20, "y": 20},
		{"type": "paste", "text": "wrong"}, {"type": "keydown", "key": "a", "code": "KeyA", "keyCode": 65, "metaKey": true},
		{"type": "keydown", "key": "É", "shiftKey": true}, {"type": "keyup", "key": "É", "shiftKey": true},
		{"type": "keydown", "key": "@", "code": "KeyQ", "keyCode": 81, "ctrlKey": true, "altKey": true},
		{"type": "keydown", "key": "x", "code": "KeyX", "keyCode": 88}, {"type": "keydown", "key": "Backspace", "code": "Backspace", "keyCode": 8},
		{"type": "keydown", "key": "Tab", "code": "Tab", "keyCode": 9}, {"type": "paste", "text": "pa ss"},
		{"type": "keydown", "key": "Enter", "code": "Enter", "keyCode": 13},
		{"type": "wheel", "x": 300, "y": 300, "deltaY": 400}]`), &events))
	var typed string
	for _, event := range events {
		require.NoError(t, tab.Screen.Send(rendertest.Deadline(t), event))
		typed += event.Typed()
	}
	assert.Equal(t, "É@ pa ss", rendertest.Eval[string](t, tab, "window.sent"))
	assert.Equal(t, "wrongÉ@xpa ss", typed)
	assert.Eventually(t, func() bool { return rendertest.Eval[float64](t, tab, "scrollY") == 400 }, 20*time.Second, 20*time.Millisecond)

	var bad *schema.ArgError
	assert.ErrorAs(t, tab.Screen.Send(t.Context(), live.Input{Type: "shake"}), &bad)
}
