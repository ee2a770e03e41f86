package owner

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

const wholeTop = `style="position:fixed;left:0;top:0;width:100%;height:200px"`

func TestTheOwnerFollowsAPopupAnswersADialogAndOpensALink(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{
		"/": `<title>App</title><button onclick="window.open('/popup')" ` + wholeTop + `>Sign in</button>
			<script>onmessage = (e) => { window.got = [e.data, prompt('Your code?')]; document.title = 'Signed in' }</script>`,
		"/popup":                       `<title>Provider</title><form onsubmit="opener.postMessage(pw.value); window.close()"><input id=pw ` + wholeTop + `></form>`,
		"/magic/k3y0123456789abcdefgh": `<title>Linked</title><p>Your link was <script>document.write(location.pathname)</script>`,
	})
	server.Configure(args{"gates": args{"script": "allow"}})
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	route, console := newestAgent(t, server), openConsole(t, server)
	assert.Equal(t, http.StatusConflict, server.Owner(http.MethodPost, "/owner/"+route+"/input", args{"events": keys("a")}).Status)

	console.visit(route, "App")
	console.click("Take over")
	console.clickInAgentsTab(600, 100)
	console.awaitText("Provider", "/popup")
	console.clickInAgentsTab(600, 100)
	console.send(live.Input{Type: "paste", Text: "pasted-秘密"})
	console.send(keys("\r")...)
	console.awaitText("The page asks: Your code?")
	console.fill("text", "480912")
	console.click("OK")
	console.awaitText("Signed in")
	assert.NotContains(t, console.text(), "has run its own script")
	console.clickOn(".screen img", "")
	console.send(keys("\x1b\x1b")...)
	assert.Equal(t, "MAIN", ask[string](console, `() => document.activeElement.tagName`))
	console.click("Hand back")
	console.awaitText("Take over")
	got := agent.Call("read", args{"format": "script", "expression": `[...got, got[0] == 'pasted-秘密' && got[1] == 480912]`})
	assert.JSONEq(t, `["[secret]", "[secret]", true]`, got.Data("value").Raw)

	console.click("Take over")
	console.awaitText("has run its own script")
	console.fill("url", site.URL+"/magic/k3y0123456789abcdefgh")
	console.send(keys("\r")...)
	console.awaitText("Linked")
	console.click("Hand back")
	console.awaitText("Take over")
	assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), "Your link was /magic/[secret]")
	assert.NotContains(t, agent.Call("logs", args{"kind": "network"}).JSON+agent.Call("tabs", args{"action": "list"}).JSON, "k3y0")

	console.confirm("End session")
	console.awaitText("No agent is connected")
}

func TestTheOwnerPicksFromAListWithTheMouse(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<!doctype html><style>select { position: fixed; left: 0; top: 0; width: 400px; height: 50px } option { height: 50px }</style>
		<select onchange="document.title = 'Chose ' + value"><option>Europe<option>Asia</select>`})
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	console := openConsole(t, server)
	console.visit(newestAgent(t, server))
	console.click("Take over")
	console.clickInAgentsTab(350, 25)
	console.clickInAgentsTab(50, 125)
	console.awaitText("Chose Asia")
	console.click("Hand back")
	console.awaitText("Take over")
	rig.Await(t, "the list's own style", func() bool {
		return agent.Call("read", args{"format": "script", "expression": `!document.adoptedStyleSheets.length && !document.querySelector('[style]')`}).Data("value").Bool()
	})
}

func TestTheBrowserCanBeHandedBackWhileADialogHoldsAnInput(t *testing.T) {
	server := serve(t)
	agent := server.Agent()
	agent.Call("open", args{"url": rendertest.Serve(t, map[string]string{"/": `<script>onkeydown = () => confirm('Sure?')</script>`}).URL})
	route := newestAgent(t, server)
	ownerCalls(t, server, http.MethodPost, route+"/takeover", nil)
	held := make(chan int, 1)
	go func() {
		held <- server.Owner(http.MethodPost, "/owner/"+route+"/input", args{"events": keys("a")[:1]}).Status
	}()
	rig.Await(t, "the dialog", func() bool { return ownerGets(t, server, "agents").Get("agents.0.dialog.message").Str == "Sure?" })
	ownerCalls(t, server, http.MethodDelete, route+"/takeover", nil)
	assert.Equal(t, http.StatusOK, <-held)
	agent.Call("dialog", args{"accept": true})
}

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
