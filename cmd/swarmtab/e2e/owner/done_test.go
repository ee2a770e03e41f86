package owner

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// asksForHelp has an agent open url and call ask_human. It returns the agent's route, and a wait for that call's reply.
func asksForHelp(t *testing.T, server *rig.Server, agent *rig.Agent, url string) (route string, helped func() rig.Reply) {
	t.Helper()
	agent.Try("open", args{"url": url})
	helped = inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "Please help."}) })
	rig.Await(t, "the takeover", func() bool { return ownerGets(t, server, "agents").Get("agents.@reverse.0.taken_over").Bool() })
	return newestAgent(t, server), helped
}

// hold makes a site's path wait until release is called.
func hold(site *rendertest.Site, path string) (release func()) {
	released := make(chan struct{})
	site.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	return func() { close(released) }
}

// pressAndLeaveWaiting presses a button until it is busy, since the band ignores a click on a request that has just appeared.
func (w *window) pressAndLeaveWaiting(label string) {
	w.t.Helper()
	rig.Await(w.t, label+" to wait", func() bool {
		w.tryClick(elementScript, "button", label)
		return ask[bool](w, `(label) => [...document.querySelectorAll('button[aria-busy]')].some((el) => el.textContent === label)`, label)
	})
}

func TestEndingATakeoverWaitsForTheKeysOnTheirWay(t *testing.T) {
	for _, label := range []string{"Done", "Hand back", "↻"} {
		t.Run(label, func(t *testing.T) {
			server := serve(t)
			site := rendertest.Serve(t, map[string]string{"/": `<input ` + wholeTop + ` onkeydown="ask('/held')" oninput="ask('/typed?text=' + value)">
				<script>function ask(url) { const request = new XMLHttpRequest(); request.open('POST', url, false); request.send() }</script>`})
			release, typed := hold(site, "/held"), make(chan string, 100)
			site.HandleFunc("/typed", func(_ http.ResponseWriter, r *http.Request) { typed <- r.FormValue("text") })
			agent, console := server.Agent(), openConsole(t, server)
			if label == "Done" {
				route, helped := asksForHelp(t, server, agent, site.URL)
				defer func() { assert.Empty(t, helped().Data("answer").Str) }()
				console.visit(route)
			} else {
				agent.Call("open", args{"url": site.URL})
				console.visit(newestAgent(t, server))
				console.click("Take over")
			}
			console.clickInAgentsTab(600, 100)
			console.send(keys("Deliver 150 units")...)
			if label == "Done" {
				console.visit("jobs")
			}
			console.pressAndLeaveWaiting(label)
			release()
			rig.Await(t, label+" to end", func() bool { return ask[bool](console, `() => !document.querySelector('[aria-busy]')`) })
			var last string
			for len(typed) > 0 {
				last = <-typed
			}
			assert.Equal(t, "Deliver 150 units", last)
			assert.Equal(t, label == "↻", ownerGets(t, server, "agents").Get("agents.0.taken_over").Bool())
		})
	}
}

func TestDoneWaitsForTheLoginThatEnterHasSent(t *testing.T) {
	for name, login := range map[string]struct {
		onsubmit string
		takes    time.Duration
	}{
		"a form":         {"", time.Second},
		"after an alert": {"alert('One moment')", time.Second},
		"a slow script":  {"setTimeout(() => fetch('/login', {method: 'POST'}), 100); return false", 6 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t)
			site := rendertest.Serve(t, map[string]string{"/": `<h1>Sign in</h1><form method=post action=/login onsubmit="` + login.onsubmit + `"><input type=password autofocus></form>`})
			site.HandleFunc("POST /login", func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(login.takes)
				http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes"})
				fmt.Fprint(w, "Welcome")
			})
			route, helped := asksForHelp(t, server, server.Agent().UseSpace("Club"), site.URL)
			ownerCalls(t, server, http.MethodPost, route+"/input", args{"events": keys("hunter22\r")})
			decide(t, server, "ask_human", args{"approve": true})
			assert.Empty(t, helped().Data("answer").Str)
			assert.Contains(t, ownerGets(t, server, "space/login?name=Club").Body, "127.0.0.1")
		})
	}
}

func TestDoneWaitsForAnInputRequestUnderWay(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<input autofocus oninput="document.title = value.length; for (const end = Date.now() + 30; Date.now() < end;);">`})
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	title := func() string { return ownerGets(t, server, "agents").Get("agents.0.tabs.0.title").Str }
	untouched, sent := title(), make(chan int, 1)
	go func() {
		sent <- server.Owner(http.MethodPost, "/owner/"+route+"/input", args{"events": keys(strings.Repeat("x", 60))}).Status
	}()
	rig.Await(t, "the first key", func() bool { return title() != untouched })
	decide(t, server, "ask_human", args{"approve": true})
	assert.Equal(t, http.StatusOK, <-sent)
	assert.Empty(t, helped().Data("answer").Str)
	rig.Await(t, "every key", func() bool { return title() == "60" })
}

func TestLostInputIsToldToTheOwnerAndTheAgent(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<input ` + wholeTop + `>`})
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	console := openConsole(t, server)
	console.visit(route)
	console.clickInAgentsTab(600, 100)
	ask[any](console, `(bytes) => { document.execCommand('insertText', false, 'x'.repeat(bytes)) }`, live.MaxPasteBytes+1)
	console.awaitText("Your input did not arrive")
	rig.Await(t, "the warning", func() bool {
		console.tryClick(elementScript, "button", "Done")
		return strings.Contains(console.text(), "so you still have the browser")
	})
	require.True(t, ownerGets(t, server, "agents").Get("agents.0.awaits_human").Bool())
	console.answer("Done")
	assert.Contains(t, helped().Text(), "Some of the owner's input did not reach the page.")
}

func TestDoneSaysSoWhenTheSiteDoesNotAnswer(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<form method=post action=/held><input autofocus></form>`})
	hold(site, "/held")
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	ownerCalls(t, server, http.MethodPost, route+"/input", args{"events": keys("\r")[:1]})
	server.Configure(args{"page_seconds": 5})
	first := server.Owner(http.MethodDelete, "/owner/"+route+"/takeover", nil)
	assert.Contains(t, first.Get("error.message").Str, "still busy")
	require.True(t, ownerGets(t, server, "agents").Get("agents.0.taken_over").Bool())
	ownerCalls(t, server, http.MethodDelete, route+"/takeover", nil)
	assert.Contains(t, helped().Text(), "The page was still busy")
}
