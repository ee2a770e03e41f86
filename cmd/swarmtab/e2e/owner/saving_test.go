package owner

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func (w *window) valueOf(name string) string {
	return ask[string](w, `(name) => document.querySelector('[name=' + name + ']').value`, name)
}

// saveWithEnter submits the form that has the focus, and waits until it is saved.
func (w *window) saveWithEnter() {
	w.t.Helper()
	ask[any](w, `() => document.querySelector('#toasts').replaceChildren()`)
	w.send(keys("\r")...)
	w.awaitText("Saved.")
}

// partsSent lists the members of the one request in changes.
func partsSent(t *testing.T, changes []string) string {
	t.Helper()
	require.Len(t, changes, 1)
	return gjson.Get(changes[0][strings.Index(changes[0], "{"):], "@keys").Raw
}

func TestAProxysPasswordIsKeptAndNeverShown(t *testing.T) {
	const password = ` s3cr3t#/%41?@:é `
	server, site := serve(t), echoSite(t)
	proxyPort := func(name string) string {
		address, err := url.Parse(rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sent, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Proxy-Authorization"), "Basic "))
			fmt.Fprintf(w, "<!doctype html><p>%s got %x.</p>", name, sent)
		})))
		require.NoError(t, err)
		return address.Port()
	}
	first, second := proxyPort("First"), proxyPort("Second")
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "abroad"})
	agent := server.Agent()
	assertSent := func(proxy, credentials string) {
		t.Helper()
		assert.Contains(t, agent.UseSpace("abroad").Call("fetch", args{"url": site.URL, "formats": "text"}).Text(), fmt.Sprintf("%s got %x.", proxy, credentials))
		agent.Call("space", args{"action": "leave"})
	}
	console := openConsole(t, server)
	console.visit("spaces/abroad", "Kind")
	ask[any](console, `() => document.querySelector('[name=kind]').focus()`)
	console.send(keys("h")...)
	for name, text := range map[string]string{"host": "127.0.0.1", "port": "http", "user": "ada", "password": password} {
		console.fill(name, text)
	}
	console.click("Save")
	console.awaitText("Proxy: the port must be from 1 to 65535")
	console.fill("port", first)
	console.saveWithEnter()
	assertSent("First", "ada:"+password)
	assert.Empty(t, console.valueOf("password"))

	console.fill("port", second)
	console.saveWithEnter()
	assertEveryWay(t, agent.UseSpace("abroad"), site.URL, fmt.Sprintf("Second got %x.", "ada:"+password))
	agent.Call("space", args{"action": "leave"})

	// A program of the first release changes the port in the URL that it was given.
	shown := ownerGets(t, server, spaceRoute("abroad")).Body
	assert.NotContains(t, shown+ownerGets(t, server, "space/config?name=abroad").Body, "s3cr3t")
	ownerCalls(t, server, http.MethodPut, spaceRoute("abroad"), strings.Replace(shown, second, first, 1))
	assertSent("First", "ada:"+password)

	rig.Await(t, "the form to follow", func() bool { return console.valueOf("port") == first })
	console.clickOn("[name=no_password]", "")
	console.saveWithEnter()
	assertSent("First", "ada:")
}

func TestASpacesFormSavesOnlyWhatWasEditedAndRefusesAStaleSave(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "team"})
	configure := func(proxy, header string) {
		ownerCalls(t, server, http.MethodPut, spaceRoute("team"), args{"proxy": proxy, "headers": []args{{"name": header, "value": "v", "hosts": []string{"a.example"}}}})
	}
	stored := func() string { return ownerGets(t, server, spaceRoute("team")).Get("[proxy,headers.#.name]").Raw }
	configure("http://proxy.example:1", "X-One")
	console := openConsole(t, server)
	ask[any](console, `() => {
		const plain = fetch;
		window.down = true;
		window.fetch = (url, options) => (down && url.includes('space/config') ? Promise.reject(new TypeError('Failed to fetch')) : plain(url, options));
	}`)
	changes := console.noteChanges()
	console.visit("spaces/team", "The server does not answer")
	assert.NotContains(t, console.text(), "Save")
	ask[any](console, `() => { down = false }`)

	console.fill("port", "2")
	configure("http://proxy.example:1", "X-Two")
	console.saveWithEnter()
	assert.JSONEq(t, `["proxy", "if_versions"]`, partsSent(t, changes()))
	assert.JSONEq(t, `["http://proxy.example:2", ["X-Two"]]`, stored())

	rig.Await(t, "the form to follow", func() bool { return console.valueOf("header") == "X-Two" })
	console.fill("hosts", "b.example")
	configure("http://proxy.example:2", "X-Three")
	console.click("Save")
	console.awaitText("Nothing was saved", "Headers: X-Three for a.example")
	assert.Equal(t, "b.example", console.valueOf("hosts"))
	assert.JSONEq(t, `["http://proxy.example:2", ["X-Three"]]`, stored())
	console.click("Keep that")
	assert.Equal(t, "X-Three", console.valueOf("header"))
	console.click("Remove")
	console.click("Save")
	rig.Await(t, "the header to go", func() bool { return !strings.Contains(stored(), "X-Three") })
}

func TestSettingsSaveOnlyWhatWasEditedAndRefuseAStaleSave(t *testing.T) {
	server := serve(t)
	stored := func(path string) string { return ownerGets(t, server, "settings").Get(path).Raw }
	console := openConsole(t, server)
	changes := console.noteChanges()
	console.visit("settings")
	console.fill("max_agents", "12")
	console.saveWithEnter()
	changes()
	console.fill("page_seconds", "40")
	server.Configure(args{"max_agents": 20})
	console.saveWithEnter()
	assert.JSONEq(t, `["page_seconds", "if_versions"]`, partsSent(t, changes()))
	assert.Equal(t, "[20,40]", stored("[max_agents,page_seconds]"))

	console.fill("page_seconds", "50")
	server.Configure(args{"page_seconds": 60, "max_agents": 21})
	rig.Await(t, "the form to follow", func() bool { return console.valueOf("max_agents") == "21" })
	console.send(keys("\r")...)
	console.awaitText("Nothing was saved", "One page operation (s): 60")
	assert.Equal(t, []string{"50", "60"}, []string{console.valueOf("page_seconds"), stored("page_seconds")})
	console.click("Save mine instead")
	rig.Await(t, "the save", func() bool { return stored("page_seconds") == "50" })

	// A secret has a version too, though it is never shown.
	server.Configure(args{"search": args{"provider": "brave", "key": "one"}})
	rig.Await(t, "the form to follow", func() bool { return console.valueOf("provider") == "brave" })
	console.fill("key", "mine")
	server.Configure(args{"search": args{"key": "two"}})
	console.send(keys("\r")...)
	console.awaitText("Nothing was saved", "Search: brave")

	console.fill("origin", "http://localhost:1")
	server.Configure(args{"local_origins": []string{"http://localhost:2"}})
	console.saveWithEnter()
	assert.JSONEq(t, `["http://localhost:2", "http://localhost:1"]`, stored("local_origins"))
}

func TestASaveThatIsAskedForDuringAnotherFollowsIt(t *testing.T) {
	server := serve(t)
	console := openConsole(t, server)
	console.visit("settings")
	ask[any](console, `() => {
		const plain = fetch, held = new Promise((release) => { window.release = release });
		window.fetch = async (url, options) => {
			if (options.method === 'PATCH') await held;
			return plain(url, options);
		};
	}`)
	for _, limit := range []string{"max_agents", "page_seconds"} {
		console.fill(limit, "12")
		console.send(keys("\r")...)
	}
	ask[any](console, `() => release()`)
	console.awaitText("Saved.")
	assert.Equal(t, "[12,12]", ownerGets(t, server, "settings").Get("[max_agents,page_seconds]").Raw)
}

func TestAnEntryThatCouldHaveNoEffectIsRefused(t *testing.T) {
	server := serve(t)
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": "team"})
	ownerCalls(t, server, http.MethodPut, spaceRoute("team"), args{"headers": []args{{"name": "X-Team", "value": "blue", "hosts": []string{"localhost"}}}})
	console := openConsole(t, server)
	console.visit("settings")
	console.fill("base_url", "http://localhost:1")
	console.send(keys("\r")...)
	console.awaitText("Choose the provider that this base URL is for.")

	console.visit("spaces/team")
	console.fill("hosts", "localhost?a=1")
	console.send(keys("\r")...)
	console.awaitText(`"localhost?a=1" is not a host name`)
}
