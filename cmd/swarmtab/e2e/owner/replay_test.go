package owner

import (
	"archive/zip"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestReplayFollowsItsSwitchAndShowsNothingThatTheOwnerTyped(t *testing.T) {
	server := serve(t)
	server.Configure(args{"gates": args{"script": "allow"}})
	site := rendertest.Serve(t, map[string]string{"/": `<input autofocus><button>Next</button><p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 200)</script>`})
	agent := server.Agent().UseSpace("recorded")
	agent.Call("open", args{"url": site.URL + "/?before"})
	route := newestAgent(t, server)
	exported := func() int { return server.Owner(http.MethodGet, "/owner/"+route+"/replay", nil).Status }
	require.Equal(t, http.StatusNotFound, exported())

	server.Configure(args{"replay": true})
	rig.Await(t, "a first frame", func() bool { return exported() == http.StatusOK })
	ownerCalls(t, server, http.MethodPost, route+"/takeover", nil)
	taken := time.Now()
	ownerCalls(t, server, http.MethodPost, route+"/input", args{"events": keys("480912")})
	typed := time.Now()
	ownerCalls(t, server, http.MethodDelete, route+"/takeover", nil)
	field := agent.Call("read", args{"format": "script", "expression": `(el => [el.value.length, getComputedStyle(el).webkitTextSecurity])(document.querySelector('input'))`})
	assert.JSONEq(t, `[6, "disc"]`, field.Data("value").Raw, "later frames show dots")
	agent.Call("click", args{"ref": "button"})
	agent.Close()

	archive := ownerGets(t, server, route+"/replay?format=zip").Body
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	index, err := fs.ReadFile(files, "replay.json")
	require.NoError(t, err)
	assert.JSONEq(t, `["Recording paused: the owner has the browser", "run a script", "click button \"Next\""]`, gjson.GetBytes(index, "steps.#.action").Raw)
	for _, step := range gjson.GetBytes(index, "steps.#(frame)#").Array() {
		at := step.Get("at").Time()
		assert.False(t, at.After(taken) && at.Before(typed), "a frame from the takeover")
		picture, err := fs.ReadFile(files, step.Get("frame").Str)
		require.NoError(t, err)
		assert.Equal(t, "image/jpeg", http.DetectContentType(picture))
	}
	ownerCalls(t, server, http.MethodDelete, spaceRoute("recorded"), nil)
	assert.Equal(t, http.StatusNotFound, exported())

	private := server.Agent()
	private.Call("open", args{"url": site.URL})
	route = newestAgent(t, server)
	assert.Equal(t, http.StatusOK, exported())
	private.Close()
	assert.Equal(t, http.StatusNotFound, exported())
}

func TestTheConsoleSaysWhatIsRecordedAndAReplayIsInOrder(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<body bgcolor=red><a href=/lime>Next</a>`, "/lime": `<body bgcolor=lime><p>Done</p>`})
	agent, console := server.Agent(), openConsole(t, server)
	agent.Call("tabs", args{"action": "list"})
	route := newestAgent(t, server)
	console.visit(route, "recording is off")
	console.clickOn(".heading a", "Settings")
	console.clickOn(`[aria-label="Record replays"]`, "")
	console.visit(route, "recording a replay")

	site.HandleFunc("/replay", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, server.Owner(http.MethodGet, "/owner/"+route+"/replay", nil).Body)
	})
	var replay *window
	// steps gives each action's verb, and the colour of each run of like pictures. A page is white until it is drawn.
	steps := func() string {
		replay = openWindow(t, site.URL+"/replay")
		return ask[string](replay, `() => [...document.querySelectorAll('li img, li p')].map((step) => {
			if (!step.src) return step.textContent.split(' ')[0];
			const pen = new OffscreenCanvas(1, 1).getContext('2d');
			pen.drawImage(step, -300, -300);
			const [red, green] = pen.getImageData(0, 0, 1, 1).data;
			return green < 99 ? 'red' : red < 99 ? 'lime' : '';
		}).filter(Boolean).filter((step, i, all) => step !== all[i - 1]).join(' ')`)
	}
	agent.Call("open", args{"url": site.URL})
	rig.Await(t, "the first page", func() bool { return strings.Contains(steps(), "red") })
	agent.Call("click", args{"ref": "a"})
	rig.Await(t, "the second page", func() bool { return strings.Contains(steps(), "lime") })
	assert.Regexp(t, `^open red click (red )?lime$`, steps())
	assert.IsNonDecreasing(t, ask[[]string](replay, `() => [...document.querySelectorAll('time')].map((time) => time.dateTime)`))

	console.click("Take over")
	console.awaitText("recording is paused")
	console.click("End session")
	console.awaitText("Its replay is deleted too")
	console.click("Go back")
	console.click("Hand back")
	console.awaitText("recording a replay")
	agent.UseSpace("kept")
	console.awaitText("in the space")
	console.click("End session")
	console.awaitText("Its replay stays")
}
