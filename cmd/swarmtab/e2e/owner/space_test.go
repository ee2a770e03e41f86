package owner

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// echoSite shows, at /header/NAME, that header of the request, and at /set?cookie=... sets a cookie.
func echoSite(t *testing.T) *rendertest.Site {
	site := rendertest.Serve(t, nil)
	site.HandleFunc("/header/{name}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><body><p>Got (%s)</p>", r.Header.Get(r.PathValue("name")))
	})
	site.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Set-Cookie", r.FormValue("cookie")) })
	return site
}

// everyWay reads a page by each path that a request can take.
func everyWay(agent *rig.Agent, url string) map[string]string {
	crawled := func(render string) string {
		job := agent.Site("crawl", args{"url": url, "limit": 1, "render": render, "format": "text", "sitemap": "skip"}).Data("job").Str
		agent.Wait(job)
		return strings.Join(agent.Rows(job, 0), "")
	}
	agent.Call("open", args{"url": url})
	return map[string]string{
		"browser":         agent.Call("read", args{"format": "text"}).Text(),
		"fetch":           agent.Call("fetch", args{"url": url, "formats": "text"}).Text(),
		"scrape":          agent.Site("scrape", args{"url": url, "render": "never", "format": "text"}).Text(),
		"rendered scrape": agent.Site("scrape", args{"url": url, "render": "always", "format": "text"}).Text(),
		"crawl":           crawled("never"),
		"rendered crawl":  crawled("always"),
	}
}

func assertEveryWay(t *testing.T, agent *rig.Agent, url, want string) {
	t.Helper()
	for way, text := range everyWay(agent, url) {
		assert.Contains(t, text, want, way)
	}
}

func TestASpacesHeadersGoOnlyToTheNamedHosts(t *testing.T) {
	server, site := serve(t), echoSite(t)
	site.Handle("/away", http.RedirectHandler(site.CrossSiteURL+"/header/X-Team", http.StatusFound))
	console := openConsole(t, server)
	console.visit("spaces", "No spaces")
	console.fill("name", " Blue / Team ")
	console.click("New space")
	console.click("Add header")
	console.fill("header", "X-Team")
	console.fill("value", "blue-s3cr3t")
	console.fill("hosts", "a.example, 127.0.0.1")
	console.click("Save")
	console.awaitText("Saved.")

	// What is read back holds no value, and saving it again loses none.
	shown := ownerGets(t, server, spaceRoute("blue / team")).Body
	assert.NotContains(t, shown, "s3cr3t")
	ownerCalls(t, server, http.MethodPut, spaceRoute("blue / team"), shown)

	agent := server.Agent().UseSpace("blue / team")
	assertEveryWay(t, agent, site.URL+"/header/X-Team", "Got (blue-s3cr3t)")
	assertEveryWay(t, agent, site.URL+"/away", "Got ()")
	agent.Call("space", args{"action": "leave"})
	assertEveryWay(t, agent, site.URL+"/header/X-Team", "Got ()")
}

func TestASpacesFormStaysWhereItAppearsWhicheverReplyIsLate(t *testing.T) {
	server, site := serve(t), echoSite(t)
	agent := server.Agent().UseSpace("team")
	agent.Call("open", args{"url": site.URL + "/set?cookie=sid%3D1"})
	agent.Call("space", args{"action": "leave"})
	for _, late := range []string{"/spaces", "/space/config", "/space/login"} {
		console := openConsole(t, server)
		ask[any](console, `(late) => {
			const atOnce = fetch;
			window.fetch = async (url, options) => {
				if (url.split('?')[0].endsWith(late)) await new Promise((wake) => setTimeout(wake, 300));
				return atOnce(url, options);
			};
			const tops = new Set();
			window.look = () => {
				const field = document.querySelector('[name=kind]');
				if (field?.checkVisibility()) tops.add(field.offsetTop);
				return [...tops];
			};
			setInterval(look);
		}`, late)
		console.visit("spaces/team", "Login saved", "Add header")
		assert.Len(t, ask[[]float64](console, `() => look()`), 1, late)
	}
}

func TestASpacesProxyCarriesEveryRequest(t *testing.T) {
	server, site := serve(t), echoSite(t)
	proxy := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:s3cr3t")) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		fmt.Fprintf(w, "<!doctype html><p>Proxied %s</p>", r.URL)
	}))
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "abroad"})
	shown := ownerCalls(t, server, http.MethodPut, spaceRoute("abroad"), args{"proxy": strings.Replace(proxy, "//", "//ada:s3cr3t@", 1)}).Body
	assert.NotContains(t, shown, "s3cr3t")
	ownerCalls(t, server, http.MethodPut, spaceRoute("abroad"), shown)
	assertEveryWay(t, server.Agent().UseSpace("abroad"), site.URL+"/page", "Proxied "+site.URL+"/page")
}

func TestASpacesExtensionRunsOnlyThere(t *testing.T) {
	server, site, folder := serve(t), echoSite(t), t.TempDir()
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "extended"})
	config := args{"extensions": []string{folder}}
	assert.Contains(t, server.Owner(http.MethodPut, "/owner/"+spaceRoute("extended"), config).Body, "manifest.json")
	for name, text := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "Mark", "version": "1", "content_scripts": [{"matches": ["http://127.0.0.1/*"], "js": ["mark.js"], "run_at": "document_end"}]}`,
		"mark.js":       `document.title = 'Marked'`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	ownerCalls(t, server, http.MethodPut, spaceRoute("extended"), config)
	page := args{"url": site.URL + "/header/None"}
	agent := server.Agent().UseSpace("extended")
	assert.Equal(t, "Marked", agent.Call("open", page).Data("title").Str)
	assert.NotEqual(t, "Marked", server.Agent().Call("open", page).Data("title").Str)
}

func TestTheUserAgentAppliesAtOnceToOpenBrowsers(t *testing.T) {
	server, site := serve(t), echoSite(t)
	agent, page := server.Agent(), site.URL+"/header/User-Agent"
	seen := func() string {
		agent.Call("open", args{"url": page})
		return agent.Call("read", args{"format": "text"}).Data("text").Str
	}
	own := seen()
	server.Configure(args{"user_agent": "Librarian/2"})
	rig.Await(t, "the new user agent", func() bool { return strings.Contains(seen(), "Librarian") })
	assertEveryWay(t, agent, page, "Got (Librarian/2)")
	server.Configure(args{"user_agent": nil})
	rig.Await(t, "the browser's own user agent", func() bool { return seen() == own })
}

func TestCookiesTravelThroughFilesThatTheAgentCannotRead(t *testing.T) {
	server, site := serve(t), echoSite(t)
	server.Configure(args{"gates": args{"cookies": "allow", "outbox": "allow", "saved_login": "allow"}})
	site.Page("/upload", "<input type=file>")
	echo := args{"url": site.URL + "/header/Cookie", "formats": "text"}
	agent := server.Agent().UseSpace("first")
	agent.Call("open", args{"url": site.URL + "/set?cookie=sid%3Ds3cr3t%3BHttpOnly"})
	agent.Call("open", args{"url": site.URL + "/upload"})

	exported := agent.Call("space", args{"action": "export_cookies"})
	assert.NotContains(t, exported.JSON, "s3cr3t")
	for _, name := range []string{"cookies.json", "./cookies.json", exported.Data("path").Str} {
		requireCode(t, "denied", agent.Try("files", args{"action": "read", "name": name}))
		requireCode(t, "denied", agent.Try("files", args{"action": "upload", "ref": "input", "path": name}))
	}
	download := server.Request(http.MethodGet, "/v1/files/cookies.json", nil, "Authorization", "Bearer "+server.Tokens.Agent, "Swarmtab-Session-Id", agent.Session)
	assert.Equal(t, http.StatusForbidden, download.Status)
	agent.Call("files", args{"action": "outbox", "name": "cookies.json"})
	assert.Equal(t, "s3cr3t", ownerGets(t, server, "files/outbox/cookies.json").Get("0.value").Str)

	agent.UseSpace("second")
	assert.Contains(t, agent.Call("fetch", echo).Text(), "Got ()")
	agent.Call("space", args{"action": "import_cookies", "path": "cookies.json"})
	assert.Contains(t, agent.Call("fetch", echo).Text(), "Got (sid=s3cr3t)")

	// One from the owner is saved by the time that the call answers.
	ownerCalls(t, server, http.MethodPost, "files/inbox/cookies.txt", "\ufeff# Netscape HTTP Cookie File\r\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tfrom-inbox\r\n127.0.0.1\tFALSE\t/\tFALSE\t1\told\t1\r\n")
	assert.Contains(t, agent.Call("space", args{"action": "import_cookies", "path": "cookies.txt"}).Text(), "1 more had expired")
	server.Kill()
	server = server.Home.Serve("--allow-local")
	agent = server.Agent().UseSpace("second")
	assert.Contains(t, agent.Call("fetch", echo).Text(), "Got (sid=from-inbox)")

	// The owner can forget a login, or delete its space, once no agent holds it.
	console := openConsole(t, server)
	console.visit("spaces/second", "Login saved", "127.0.0.1")
	assert.JSONEq(t, `{"sites": ["127.0.0.1"]}`, ownerGets(t, server, "space/login?name=second").Body)
	console.confirm("Forget login")
	console.awaitText("An agent holds the space")
	agent.Call("space", args{"action": "leave"})
	console.awaitText("Free")
	console.confirm("Forget login")
	rig.Await(t, "the login to go", func() bool { return !strings.Contains(console.text(), "Login saved") })
	assert.Contains(t, agent.UseSpace("second").Call("fetch", echo).Text(), "Got ()")
	console.visit("spaces/first", "Login saved")
	console.confirm("Delete space")
	console.awaitText("Saved identities")
	assert.JSONEq(t, `["second"]`, ownerGets(t, server, "spaces").Get("spaces.#.name").Raw)
}

func TestASavedLoginSurvivesARestoreThatFails(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, site := home.Serve("--allow-local"), echoSite(t)
	server.Configure(args{"gates": args{"saved_login": "allow"}})
	database, err := pgxpool.New(t.Context(), databaseURL)
	require.NoError(t, err)
	defer database.Close()
	key, err := seal.LoadKey(datadir.Dir(home.Dir).Key())
	require.NoError(t, err)
	spaces := space.NewStore(database, key)
	saved := identity.Login{
		Cookies: []identity.Cookie{{Name: "sid", Value: "1", Domain: "127.0.0.1", Path: "/"}},
		Storage: map[string]identity.Storage{site.URL: {Local: map[string]string{"key": "1"}, IndexedDB: []byte(`{"unknown":"format"}`)}},
	}
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "fragile"})
	require.NoError(t, spaces.SaveLogin(t.Context(), "fragile", saved))

	agent := server.Agent().UseSpace("fragile")
	assert.Contains(t, agent.Try("open", args{"url": site.URL + "/set?cookie=sid%3D2"}).Text(), "could not be restored")
	agent.Close()
	stored, err := spaces.Get(t.Context(), "fragile")
	require.NoError(t, err)
	assert.Equal(t, saved, stored.Login)
}
