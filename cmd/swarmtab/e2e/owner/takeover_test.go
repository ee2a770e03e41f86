package owner

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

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
