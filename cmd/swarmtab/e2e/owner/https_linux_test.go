package owner

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// serveTrusting is serve with a private authority that the server trusts, which on a Mac would need the keychain.
func serveTrusting(t *testing.T) (*rig.Server, *rig.Authority) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	authority := rig.NewAuthority(t)
	home.Trust(authority)
	server := home.Serve("--allow-local")
	server.Configure(args{"approval_seconds": longWait, "gates": args{"saved_login": "allow"}})
	return server, authority
}

// agentIn returns an agent in a new space with that configuration.
func agentIn(t *testing.T, server *rig.Server, name string, config args) *rig.Agent {
	t.Helper()
	ownerCalls(t, server, http.MethodPost, "spaces", args{"name": name})
	ownerCalls(t, server, http.MethodPut, spaceRoute(name), config)
	return server.Agent().UseSpace(name)
}

func teamHeader(hosts ...string) []identity.Header {
	return []identity.Header{{Name: "X-Team", Value: "blue", Hosts: hosts}}
}

// failuresOf is what each way of reading one page says of a page that cannot be read.
func failuresOf(t *testing.T, agent *rig.Agent, url string) map[string]string {
	t.Helper()
	said := map[string]string{}
	for _, tool := range []string{"fetch", "open"} {
		reply := agent.Try(tool, args{"url": url})
		assert.Equal(t, "network", reply.Code(), reply.Text())
		said[tool] = reply.Text()
	}
	for _, render := range []string{"never", "always"} {
		said["scrape, render "+render] = agent.Site("scrape", args{"url": url, "render": render}).Data("error.message").Str
	}
	return said
}

func TestASiteIsCrawledOverHTTPS(t *testing.T) {
	server, authority := serveTrusting(t)
	agent := server.Agent()
	for render, style := range map[string]sitetest.Style{"never": sitetest.JSONLD, "auto": sitetest.Script} {
		shop := &sitetest.Shop{Pages: 5, Style: style}
		job := agent.Site("crawl", args{"url": authority.Site(shop), "render": render, "format": "text"}).Data("job").Str
		require.Equal(t, "done", agent.Wait(job).Data("state").Str)
		rows := strings.Join(agent.Rows(job, 0), "\n")
		assert.NotContains(t, rows, `"error"`)
		assert.EqualValues(t, shop.Pages, strings.Count(rows, "\n")+1)
		assert.Contains(t, rows, shop.Product(1).Title, render)
	}
}

func TestALoginMadeOverHTTPSIsUsedAgain(t *testing.T) {
	server, authority := serveTrusting(t)
	pages := http.NewServeMux()
	pages.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Sign in</title><form method=post><input name=pass type=password `+wholeTop+`></form>`)
	})
	pages.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("pass") == password {
			w.Header().Set("Set-Cookie", "__Host-member=k3y; Secure; HttpOnly; Path=/; SameSite=Strict")
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	pages.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		who := map[bool]string{true: "member", false: "stranger"}[r.Header.Get("Cookie") == "__Host-member=k3y"]
		fmt.Fprintf(w, "<!doctype html><title>Hello, %s</title><p>Hello, %[1]s</p>", who)
	})
	site := authority.Site(pages)

	// A host that has a header is reached in another way than the rest.
	for name, config := range map[string]args{"plain": {}, "with a header": {"headers": teamHeader("127.0.0.1")}} {
		agent := agentIn(t, server, name, config)
		agent.Call("open", args{"url": site + "/login"})
		route, console := newestAgent(t, server), openConsole(t, server)
		console.visit(route, "Sign in")
		console.click("Take over")
		console.clickInAgentsTab(600, 100)
		console.send(keys(password + "\r")...)
		console.awaitText("Hello, member")
		console.click("Hand back")
		console.awaitText("Take over")
		assert.Contains(t, agent.Call("fetch", args{"url": site}).Text(), "Hello, member", name)
		agent.Close()

		assertEveryWay(t, server.Agent().UseSpace(name), site, "Hello, member")
	}
	assert.Contains(t, server.Agent().Call("fetch", args{"url": site}).Text(), "Hello, stranger")
}

func TestASiteWithABadCertificateGetsNoRequestAndNoHeader(t *testing.T) {
	server, authority := serveTrusting(t)
	unseen := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s%s was requested", r.Host, r.URL) })
	stranger, trusted := rig.NewAuthority(t).Site(unseen), authority.Site(unseen)
	agent := agentIn(t, server, "team", args{"headers": teamHeader("127.0.0.1", "named.localhost")})
	for _, url := range []string{stranger, onHost(stranger, "localhost"), onHost(trusted, "named.localhost"), onHost(trusted, "other.localhost")} {
		for way, said := range failuresOf(t, agent, url) {
			assert.Contains(t, said, "the site's certificate is not trusted", "%s of %s", way, url)
		}
	}
}

func onHost(url, host string) string { return strings.Replace(url, "127.0.0.1", host, 1) }
