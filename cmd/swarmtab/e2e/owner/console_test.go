package owner

import (
	"encoding/csv"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheOwnerTriesASchemaThenRunsACrawlToItsDownloads(t *testing.T) {
	t.Parallel()
	server, gate := rig.Serve(t), make(chan struct{})
	shop := &sitetest.Shop{Pages: 63, Delay: func(path string) time.Duration {
		if path == "/product/40" {
			select {
			case <-gate:
			case <-t.Context().Done():
			}
		}
		return 0
	}}
	site := rig.Site(t, shop)
	product, _ := shop.ProductAt(site + "/product/0")
	console := openConsole(t, server)

	console.visit("jobs", "No jobs")
	console.click("New crawl")
	console.fill("url", site+"/product/0")
	console.fill("schema", "{")
	console.click("Try it")
	console.awaitText("The schema is not valid JSON")
	console.fill("schema", strings.Replace(sitetest.Schema, `"properties": {`, `"properties": {"isbn": {"type": "string"},`, 1))
	console.click("Try it")
	console.awaitText("Complete", product.Title, "json-ld", "Product.name", "not found")

	console.fill("start", site)
	console.fill("keep", sitetest.ProductPattern+"\n")
	console.click("Start crawl")
	console.awaitText("Running", product.Title, "1–25 of 40", "sku\n100%", "isbn\n0%")
	rig.Await(t, "the plot", func() bool { return ask[bool](console, `() => !!document.querySelector('.plot .curve')`) })
	console.click("Pause")
	console.awaitText("Paused")
	close(gate)
	console.click("Resume")
	console.awaitText("Done", "1–25 of 60")
	console.click("Next")
	console.awaitText("26–50 of 60", "/product/49")

	name, table := console.download("Download CSV")
	job := strings.TrimSuffix(name, ".csv")
	lines, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	require.NoError(t, err)
	require.Len(t, lines, 1+shop.Products())
	assert.Equal(t, []string{"\ufeffisbn", "title", "price", "sku", "in_stock", "_url"}, lines[0])
	assert.Equal(t, product.Title, lines[1][1])
	name, workbook := console.download("Download XLSX")
	assert.Equal(t, []string{job + ".xlsx", "PK"}, []string{name, workbook[:2]})
	_, rows := console.download("Download JSONL")
	artifact, err := os.ReadFile(ownerGets(t, server, "jobs/"+job).Get("artifact.path").Str)
	require.NoError(t, err)
	assert.Equal(t, string(artifact), rows)
	console.confirm("Delete job")
	console.awaitText("No jobs")
}

func TestRowsNameTheirHostsAndFailuresAndOpenInFull(t *testing.T) {
	server, long := serve(t), strings.Repeat("A lamp of brass. ", 40)+"The end."
	site := rendertest.Serve(t, map[string]string{"/lamp": "<h1>Lamp</h1><p>" + long})
	site.Handle("/gone", http.NotFoundHandler())
	agent := server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL + "/gone", site.CrossSiteURL + "/lamp"}, "fields": args{"name": "h1", "about": "p"}}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, strings.TrimPrefix(site.CrossSiteURL, "http://")+"/lamp", "the site answered 404")
	assert.NotContains(t, console.text(), "The end.")
	console.click("2")
	console.awaitText(long)
	console.click("Close")
	rig.Await(t, "the focus to return", func() bool { return ask[string](console, `() => document.activeElement.textContent`) == "2" })
}

func TestTheOwnerResumesAJobWhoseAgentLeft(t *testing.T) {
	server, gate := serve(t), make(chan struct{})
	site := rig.Site(t, &sitetest.Shop{Pages: 10, Delay: func(string) time.Duration {
		select {
		case <-gate:
		case <-t.Context().Done():
		}
		return 0
	}})
	agent := server.Agent().UseSpace("left")
	job := agent.Site("crawl", args{"url": site}).Data("job").Str
	agent.Close()
	close(gate)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Paused", "Its agent left")
	console.click("Resume")
	console.awaitText("Done", "Rows\n10")
}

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
	console.awaitText("max_agents: must be a whole number from 1 to 50")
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

	chosen := filepath.Join(t.TempDir(), "50% off #1.txt")
	require.NoError(t, os.WriteFile(chosen, []byte("for the agents"), 0o600))
	console.visit("files", "Inbox")
	input, err := cdp.Call(rendertest.Deadline(t), console.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.querySelector('input[type=file]')"})
	require.NoError(t, err)
	_, err = cdp.Call(rendertest.Deadline(t), console.tab, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: input.Result.ObjectID, Files: []string{chosen}})
	require.NoError(t, err)
	console.awaitText("50% off #1.txt", "14 B")
	assert.Equal(t, "50% off #1.txt", agent.Call("files", args{"action": "inbox"}).Data("files.0.name").Str)
	name, content := console.download("Download")
	assert.Equal(t, []string{"50% off #1.txt", "for the agents"}, []string{name, content})
	console.confirm("Delete")
	rig.Await(t, "an empty Inbox", func() bool { return ownerGets(t, server, "files/inbox").Get("files.#").Int() == 0 })
}

func TestTextFromPagesAndAgentsStaysText(t *testing.T) {
	const markup = `="><img id=injected src=x>`
	server, escaped := serve(t), html.EscapeString(markup)
	server.Configure(args{"replay": true})
	site := rendertest.Serve(t, map[string]string{
		"/": fmt.Sprintf(`<title>title%s</title><h1>%[1]s</h1><button onclick="confirm(textContent)">button%[1]s</button>`, escaped),
	})
	agent := server.Agent().UseSpace("space" + markup)
	job := agent.Site("batch", args{"urls": []string{site.URL}, "fields": args{"field" + markup: "h1"}}).Data("job").Str
	monitor := agent.Site("monitor", args{"url": site.URL, "every": 60}).Data("monitor").Str
	agent.Wait(job)
	agent.Call("open", args{"url": site.URL})
	agent.Call("click", args{"ref": "button"})
	ownerCalls(t, server, http.MethodPost, "files/outbox/"+url.PathEscape("file"+markup), markup)
	helped := inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "message" + markup}) })
	route, console := newestAgent(t, server), openConsole(t, server)

	const injected = `() => !!document.querySelector('#injected')`
	for page, texts := range map[string][]string{
		route: {"message", "title", "button", "space"}, "jobs": {"space"}, "jobs/" + job: {"field", ""}, "monitors": {"space"}, "monitors/" + monitor: {"space"},
		"archive": {"space"}, "spaces": {"space"}, "spaces/" + url.PathEscape("space"+markup): {"space"}, "files": {"file"},
	} {
		console.visit(page)
		for _, text := range texts {
			console.awaitText(text + markup)
		}
		assert.False(t, ask[bool](console, injected), page)
	}
	console.answer("Done")
	requireCode(t, "", helped())

	site.Page("/replay", ownerGets(t, server, route+"/replay").Body)
	replay := openWindow(t, site.URL+"/replay")
	replay.awaitText("<img id=injected src=x>")
	assert.False(t, ask[bool](replay, injected))
	assert.Contains(t, ownerGets(t, server, "jobs/"+job+"/download?format=csv").Body, `"'=""><img`)

	policy := server.Request(http.MethodGet, "/console/", nil).Header.Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'none'")
	assert.Contains(t, policy, "frame-ancestors 'none'")
	assert.NotContains(t, policy, "unsafe")
}

func TestAMonitorsChangesAreShown(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, price := home.Serve("--allow-local"), new(atomic.Int64)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html>", itemMarkup(int(price.Load())))
	}))
	agent := server.Agent().UseSpace("prices")
	monitor := agent.Site("monitor", args{"url": site, "every": 3600, "schema": itemSchema}).Data("monitor").Str
	console := openConsole(t, server)
	console.visit("monitors", "Watching", "every 1 h")
	console.clickOn("a.name", "")
	console.awaitText("Nothing has changed", "Checks\n1")

	price.Store(7)
	database, err := pgxpool.New(t.Context(), databaseURL)
	require.NoError(t, err)
	defer database.Close()
	rig.Await(t, "a second check", func() bool {
		queuetest.RiverOf(t, database).RunScheduled(2)
		return ownerGets(t, server, "monitors/"+monitor).Get("checks").Int() > 1
	})
	console.awaitText("Changed", "100.5 107.5")
	console.confirm("Cancel monitor")
	console.awaitText("Cancelled")
	assert.Equal(t, "cancelled", agent.Site("monitors", args{"monitor": monitor}).Data("state").Str)
}

func TestARowShowsItsRedirectAndItsWarnings(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{
		"/old": `<meta http-equiv="refresh" content="0; url=/lamps">`, "/lamps": "<h1>Lamps</h1><p>Iron and oak.</p><button>Load more</button>",
	})
	agent := server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL + "/old"}}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "redirected to", "/lamps", "not all read")
	console.click("1")
	console.awaitText(`The page shows "Load more"`)
}
