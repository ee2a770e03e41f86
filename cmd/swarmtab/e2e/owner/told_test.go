package owner

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestARefusedTokenIsNamedAndAnOldLinkSignsNobodyOut(t *testing.T) {
	server := serve(t)
	old := server.Tokens.Window
	console := openWindow(t, server.URL+"/console/#token=st_window_wrøng✓")
	console.awaitText("does not accept this tab’s token")
	console.fill("link", "st_window_wrong")
	console.click("Open the console")
	console.awaitText("does not accept that token")
	console.fill("link", old)
	console.click("Open the console")
	console.awaitText("No agent is connected")

	current := ownerCalls(t, server, http.MethodPost, "tokens/window", nil).Get("window_token").Str
	console.awaitText("does not accept this tab’s token")
	follow := func(token string) { ask[any](console, `(token) => { location.hash = 'token=' + token }`, token) }
	follow(current)
	console.awaitText("No agent is connected")
	console.visit("settings")
	console.fill("max_agents", "7")
	follow(old)
	console.awaitText("That link is out of date. This tab is still signed in.")
	assert.Equal(t, []string{"#/settings", "7"}, []string{ask[string](console, `() => location.hash`), console.valueOf("max_agents")})
	console.saveWithEnter()
}

func TestARequestLeavesTheBandOnceTheSettingsAnswerIt(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	console := openConsole(t, server)
	console.visit("settings")
	setGate := func(mode string) { console.clickOn(`[aria-label="Local addresses"] button`, mode) }
	for _, way := range []struct {
		answer func(origin string)
		code   string
	}{
		{func(string) { setGate("Allow") }, ""},
		{func(string) { setGate("Deny") }, "denied"},
		{func(origin string) { console.fill("origin", origin); console.saveWithEnter() }, ""},
	} {
		origin, gone, waiting := rendertest.Serve(t, map[string]string{"/": "<p>Local"}).URL, server.Agent(), server.Agent()
		server.Configure(args{"approval_seconds": 1, "gates": nil})
		requireCode(t, "approval_pending", gone.Try("fetch", args{"url": origin}))
		server.Configure(args{"approval_seconds": longWait})
		fetched := inBackground(func() rig.Reply { return waiting.Try("fetch", args{"url": origin}) })
		awaitRequests := func(count int) {
			rig.Await(t, "the band", func() bool {
				return ask[int](console, `() => document.querySelectorAll('#approvals article').length`) == count
			})
		}
		awaitRequests(2)
		way.answer(origin)
		awaitRequests(0)
		requireCode(t, way.code, fetched())
		requireCode(t, way.code, gone.Try("fetch", args{"url": origin}))
	}
}

func TestErrorsNameASettingByItsLabel(t *testing.T) {
	server := serve(t)
	console := openConsole(t, server)
	console.visit("settings")
	console.fill("page_seconds", "9999")
	console.send(keys("\r")...)
	console.awaitText("One page operation (s): must be a whole number from 1 to 3600")

	server.Configure(args{"max_body_mib": 1})
	site, agent := rendertest.Serve(t, map[string]string{"/": strings.Repeat("<p>Long", 1<<18)}), server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL}}).Data("job").Str
	agent.Wait(job)
	console.visit("jobs/"+job, "the owner can raise “Largest page (MiB)”")
	for message, want := range map[string]string{
		"too slow; the owner can raise page_seconds":  "too slow; the owner can raise “One page operation (s)”",
		"may retain (job_retention_mib).":             "may retain (“Rows kept for a job (MiB)”).",
		"The owner's setting gates.upload denies it.": "The owner's setting “Uploads” denies it.",
		`no file "a max_agents b" at /max_agents`:     `no file "a max_agents b" at /max_agents`,
		"run `swarmtab config max_agents 2` by name":  "run `swarmtab config max_agents 2` by name",
	} {
		assert.Equal(t, want, ask[string](console, `async (message) => (await import('/console/labels.js')).labelled(message)`, message))
	}
}

func TestAServerThatDoesNotAnswerIsSaidSoInPlainWords(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "files/inbox/cv.txt", "text")
	console := openConsole(t, server)
	console.visit("files", "cv.txt")
	ask[any](console, `() => {
		const plain = fetch;
		window.fetch = async (url, options) => {
			if (!url.endsWith('cv.txt')) return plain(url, options);
			window.fetch = plain;
			return new Response(new ReadableStream({ pull: (body) => body.error(new TypeError('network error')) }));
		};
	}`)
	console.click("Download")
	console.awaitText("The download broke off")

	server.Kill()
	console.click("Download")
	console.awaitText("The server does not answer. Check that it is running")
	console.confirm("Delete")
	console.awaitText("The server does not answer, so this may not have been done.")
	console.choose(fileWith(t, "new.txt", "text"))
	console.awaitText("“new.txt” was not added. The server does not answer.")
	assert.NotContains(t, strings.ToLower(console.text()), "fetch")
}
