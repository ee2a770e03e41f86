package owner

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// evidence is all that agents were told and all that was written down, by where it was found.
type evidence struct {
	mu    sync.Mutex
	texts map[string]string
}

func (e *evidence) add(place, text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.texts[place] += text
}

func (e *evidence) overhear(agent *rig.Agent) *rig.Agent {
	try := agent.Try
	agent.Try = func(tool string, arguments args) rig.Reply {
		reply := try(tool, arguments)
		e.add("a reply of "+tool, reply.JSON)
		return reply
	}
	return agent
}

// addFiles passes over what a running server deletes meanwhile.
func (e *evidence) addFiles(files fs.FS) {
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := fs.ReadFile(files, path)
			e.add(path, string(content))
		}
		return nil
	})
}

func TestTheOwnerLogsInOnceAndACrawlOutlivesAKill(t *testing.T) {
	t.Parallel()
	site, seen := newClub(t), &evidence{texts: map[string]string{}}
	home := rig.NewHome(t) // its database is in the folder, and so is searched too
	server := home.Serve("--log-level", "debug")
	server.Configure(args{"approval_seconds": longWait, "replay": true, "local_origins": []string{site.URL}, "gates": args{"har": "allow"}})

	// An agent meets the login page, and asks for help.
	first := seen.overhear(server.MCPAgent(rig.OldRevision)).UseSpace("Club")
	require.Equal(t, site.URL+"/login", first.Call("open", args{"url": site.URL}).Data("url").Str)
	helped := inBackground(func() rig.Reply { return first.Try("ask_human", args{"message": "Please log in to the club."}) })

	// The owner logs in through the console.
	console := openConsole(t, server)
	console.awaitText("Please log in to the club.")
	console.click("Open its browser")
	console.awaitText("Needs you", site.URL)
	requireCode(t, "human_control", first.Try("read", nil))
	console.clickInAgentsTab(250, 60)
	console.send(keys(username + "\t" + password + "x\b\r")...)
	rig.Await(t, "the login", func() bool { return site.count(&site.logins, 0) == 1 })
	console.awaitText("Welcome")
	console.fill("answer", "You are in.")
	console.answer("Done")
	require.Equal(t, "You are in.", helped().Data("answer").Str)

	// The agent looks everywhere that it can.
	require.Contains(t, first.Call("read", args{"format": "text"}).Text(), "Your password is [secret].")
	for _, format := range []string{"controls", "markdown", "html", "storage"} {
		first.Call("read", args{"format": format})
	}
	require.Contains(t, first.Call("logs", args{"kind": "network"}).Text(), "/strength")
	first.Call("logs", args{"kind": "console"})
	har := first.Call("files", args{"action": "read", "name": first.Call("logs", args{"kind": "har"}).Data("name").Str, "max_chars": 1 << 20})
	require.Contains(t, har.Text(), "POST")
	require.Contains(t, first.Call("open", args{"url": site.URL}).Text(), "Members’ prices")
	_, page := console.download("Replay as HTML")
	require.Contains(t, page, "Recording paused")
	seen.add("the HTML replay", page)
	_, archive := console.download("Replay as ZIP")
	replay, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	seen.addFiles(replay)
	require.Contains(t, seen.texts["replay.json"], "frames/")

	// It starts a crawl, and the server is killed half-way.
	job := first.Site("crawl", args{"url": site.URL, "schema": itemSchema, "keep": []string{"^/item/"}}).Data("job").Str
	rig.Await(t, "the first rows", func() bool { return first.Site("status", args{"job": job}).Data("row_count").Int() > 10 })
	server.Kill()
	seen.add("the first server's log", server.Log())
	seen.addFiles(os.DirFS(home.Dir))
	close(site.gate)
	server = home.Serve("--log-level", "debug")

	// A new agent is approved for the space, and resumes.
	second := seen.overhear(server.Agent())
	admitted := inBackground(func() rig.Reply { return second.Try("space", args{"action": "use", "name": "club"}) })
	console = openConsole(t, server)
	console.awaitText("wants to use the login saved in a space")
	console.answer("Allow")
	require.EqualValues(t, 1, admitted().Data("paused_jobs").Int())
	console.visit("jobs/"+job, "Paused", "The server restarted")
	second.Site("resume", args{"job": job})
	status := second.Wait(job)
	require.Equal(t, "done", status.Data("state").Str, status.Text())

	rows := second.Rows(job, 0)
	require.Len(t, rows, clubItems)
	for n, row := range rows {
		assert.JSONEq(t, fmt.Sprintf(`{"title": "Item %d", "price": %d.5}`, n, 100+n), gjson.Get(gjson.Get(row, "text").Str, "data").Raw, row)
		assert.Equal(t, n%10 == 9, gjson.Get(row, "rendered").Bool(), row)
	}
	assert.Contains(t, second.Call("fetch", args{"url": site.URL}).Text(), "Members’ prices")
	assert.Contains(t, second.Call("open", args{"url": site.URL + "/item/9"}).Text(), "Log out")
	assert.Zero(t, site.count(&site.logouts, 0))
	assert.Equal(t, 1, site.count(&site.logins, 0))
	console.awaitText("Done", "Item 0", "1 that would log out")

	seen.add("the metrics", server.Owner(http.MethodGet, "/metrics", nil).Body)
	seen.add("the second server's log", server.Log())
	seen.addFiles(os.DirFS(home.Dir))
	artifact, err := filepath.Rel(home.Dir, status.Data("artifact.path").Str)
	require.NoError(t, err)
	require.Contains(t, seen.texts[artifact], "Item 59")
	for place, text := range seen.texts {
		// The password's first letters are the same in every escaping, and in every keystroke's copy.
		for _, secret := range []string{password[:4] + "&", password[:4] + "%", password[:4] + `\u`, username, site.cookie, site.key} {
			assert.False(t, strings.Contains(text, secret), "%s holds %q", place, secret)
		}
		if strings.HasPrefix(place, "a reply") {
			assert.NotContains(t, text, password[:4], place)
		}
	}
}
