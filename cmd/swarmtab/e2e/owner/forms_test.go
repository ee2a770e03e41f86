package owner

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheDesktopIsToldOnceOfRequestsWhileTheOwnerIsAway(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	server.Configure(args{"approval_seconds": 1})
	console, agent := openConsole(t, server), server.Agent()
	// A headless browser has no desktop, so this stands in for one.
	ask[any](console, `() => {
		window.told = [];
		document.hasFocus = () => false;
		window.Notification = class {
			static permission = 'granted';
			constructor(title, { body }) { told.push(body) }
			close() { told.push('withdrawn') }
		};
	}`)
	requireCode(t, "approval_pending", agent.Try("ask_human", args{"message": "Words of my own"}))
	requireCode(t, "approval_pending", agent.Try("fetch", args{"url": rendertest.Serve(t, nil).URL}))
	console.awaitText("wants to reach a local address", "Needs you")
	name := strings.TrimPrefix(newestAgent(t, server), "agents/")
	agent.Close()
	console.awaitText("No agent is connected")
	rig.Await(t, "the band to go", func() bool { return !strings.Contains(console.text(), name) })
	assert.Equal(t, []string{name + " asks for your help.", "withdrawn"}, ask[[]string](console, `() => told`))
}

func TestSettingsAndFilesAreChangedFromTheConsole(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	console := openConsole(t, server)
	awaitSetting := func(path, want string) {
		t.Helper()
		rig.Await(t, path, func() bool { return ownerGets(t, server, "settings").Get(path).Raw == want })
	}
	console.visit("settings", "Gates")
	console.clickOn(`[aria-label="HAR files"] button`, "Deny")
	awaitSetting("gates.har", `"deny"`)
	console.clickOn(`[aria-label="Record replays"]`, "")
	awaitSetting("replay", "true")
	console.fill("max_agents", "51")
	console.send(keys("\r")...)
	console.awaitText("Agents at once: must be a whole number from 1 to 50")
	console.fill("max_agents", "12")
	console.send(keys("\r")...)
	awaitSetting("max_agents", "12")

	// "Always" shows among the standing grants, where it can be taken back.
	site, agent := rendertest.Serve(t, map[string]string{"/": "<p>Local"}), server.Agent()
	fetched := inBackground(func() rig.Reply { return agent.Try("fetch", args{"url": site.URL}) })
	console.awaitText("wants to reach a local address")
	assert.Contains(t, ask[string](console, `() => document.title`), "(1)")
	console.answer("Always allow")
	requireCode(t, "", fetched())
	console.click("Revoke")
	awaitSetting("local_origins", "[]")

	console.visit("files", "Inbox")
	console.choose(fileWith(t, "50% off #1.txt", "for the agents"))
	console.awaitText("50% off #1.txt", "14 B")
	assert.Equal(t, "50% off #1.txt", agent.Call("files", args{"action": "inbox"}).Data("files.0.name").Str)
	name, content := console.download("Download")
	assert.Equal(t, []string{"50% off #1.txt", "for the agents"}, []string{name, content})
	console.confirm("Delete")
	rig.Await(t, "an empty Inbox", func() bool { return ownerGets(t, server, "files/inbox").Get("files.#").Int() == 0 })
}
