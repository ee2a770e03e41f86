package owner

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

const (
	proxyPassword = "s3cr3t#/%41@:é 秘+"
	wrongLogin    = "the space's proxy refused its user name and password"
)

var (
	proxyLogin   = url.UserPassword("adä@home", proxyPassword)
	proxySchemes = []string{"http", "https", "socks5"}
)

// newProxy starts a proxy of that scheme. Its address has the login that it accepts.
func newProxy(t *testing.T, authority *rig.Authority, scheme string) (proxy *rig.Proxy, address string) {
	proxy = &rig.Proxy{}
	proxy.Login.Store(proxyLogin)
	switch scheme {
	case "http":
		address = rig.Site(t, proxy)
	case "https":
		address = authority.Site(proxy)
	default:
		address = proxy.ServeSOCKS(t)
	}
	return proxy, strings.Replace(address, "//", "//"+proxyLogin.String()+"@", 1)
}

func assertBlamesProxy(t *testing.T, said, fault, where string) {
	t.Helper()
	assert.Contains(t, said, fault, where)
	assert.Contains(t, said, "the owner should", where)
	assert.NotContains(t, said, "s3cr3t", where)
}

func TestEachKindOfProxyCarriesPagesHeadersAndWebSockets(t *testing.T) {
	server, authority := serveTrusting(t)
	for _, scheme := range proxySchemes {
		proxy, address := newProxy(t, authority, scheme)
		agent := agentIn(t, server, scheme, args{"proxy": address, "headers": teamHeader("127.0.0.1")})
		inEachScheme(t, authority, func(site *probeSite, origin string) {
			before := proxy.Carried.Load()
			assertEveryWay(t, agent, origin+"/echo", "Got (blue)")
			site.assertAppSendsHeader(t, agent, origin)
			assert.Greater(t, proxy.Carried.Load(), before)
		})
		agent.Close()
	}
}

func TestAProxyThatFailsIsBlamedAndNotTheSite(t *testing.T) {
	server, authority := serveTrusting(t)
	unseen := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
	plain, secure := rig.Site(t, unseen), authority.Site(unseen)
	spaces := 0
	check := func(address, fault string, urls ...string) {
		spaces++
		agent := agentIn(t, server, fmt.Sprint("space ", spaces), args{"proxy": address, "headers": teamHeader("localhost")})
		defer agent.Close()
		for _, url := range urls {
			for way, said := range failuresOf(t, agent, url) {
				assertBlamesProxy(t, said, fault, way+" of "+url+" through "+address)
			}
		}
	}
	for _, scheme := range proxySchemes {
		proxy, address := newProxy(t, authority, scheme)
		check(strings.Replace(address, "s3cr3t", "s3cr3t2", 1), wrongLogin, plain, secure, onHost(secure, "localhost"))
		check(strings.Replace(address, proxyLogin.String()+"@", "", 1), "the space's proxy asks for a user name and password", secure)
		check(scheme+"://"+proxyLogin.String()+"@"+closedPort(t), "the space's proxy could not be reached (the connection was refused)", plain, secure)
		check(address, "the space's proxy could not connect to the site", "https://"+closedPort(t))
		proxy.Forbids.Store(true)
		check(address, "the space's proxy refused to connect to the site", secure)
		if scheme == "http" {
			check("https"+strings.TrimPrefix(address, "http"), "it does not answer in TLS", plain, secure)
			agent := agentIn(t, server, "forwarded", args{"proxy": address})
			for _, render := range []string{"never", "always"} {
				assert.Equal(t, "the space's proxy or the site answered 403 Forbidden", agent.Site("scrape", args{"url": plain, "render": render}).Data("error.message").Str)
			}
		}
	}
	_, untrusted := newProxy(t, rig.NewAuthority(t), "https")
	check(untrusted, "the space's proxy has a certificate that is not trusted", plain, secure)
	assert.NotContains(t, server.Log(), "s3cr3t")
}

// closedPort is an address that refuses connections. The test holds it, as the near end of one, so that no server gets it.
func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	conn, err := dialer.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn.LocalAddr().String()
}

// chainSite has pages /0 to /last, each with a link to the next. It closes each connection, and tells of each page.
func chainSite(last int, requested func(page int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close")
		var page int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d", &page); err != nil {
			http.NotFound(w, r)
			return
		}
		requested(page)
		fmt.Fprintf(w, "<!doctype html><p>Page %d</p><a href=/%d>On</a>", page, min(page+1, last))
	}
}

func TestAJobPausesForItsProxyAndLosesNoPage(t *testing.T) {
	server, authority := serveTrusting(t)
	const pages = 6
	for _, job := range []struct {
		action, render string
		// breaksAt is the page after which the proxy has another password, or -1 if it has from the start.
		breaksAt int
	}{{"crawl", "never", -1}, {"crawl", "never", 2}, {"crawl", "always", 2}, {"batch", "never", -1}, {"batch", "always", -1}} {
		proxy, address := newProxy(t, authority, "https")
		changePassword := sync.OnceFunc(func() { proxy.Login.Store(url.UserPassword("ada", "new")) })
		if job.breaksAt < 0 {
			changePassword()
		}
		site := rig.Site(t, chainSite(pages-1, func(page int) {
			if page == job.breaksAt {
				changePassword()
			}
		}))
		name := fmt.Sprint(job.action, " ", job.render, " ", job.breaksAt)
		agent, request := agentIn(t, server, name, args{"proxy": address}), args{"url": site + "/0", "render": job.render}
		if job.action == "batch" {
			var urls []string
			for page := range pages {
				urls = append(urls, fmt.Sprint(site, "/", page))
			}
			request = args{"urls": urls, "render": job.render}
		}
		id := agent.Site(job.action, request).Data("job").Str
		paused := agent.Wait(id)
		require.Equal(t, "paused", paused.Data("state").Str, "%s: %s", name, paused.Text())
		assertBlamesProxy(t, paused.Text(), wrongLogin, name)

		ownerCalls(t, server, http.MethodPut, spaceRoute(name), args{"proxy": strings.Replace(address, proxyLogin.String(), "ada:new", 1)})
		agent.Site("resume", args{"job": id})
		require.Equal(t, "done", agent.Wait(id).Data("state").Str, name)
		rows := agent.Rows(id, 0)
		assert.Len(t, rows, pages, name)
		assert.NotContains(t, strings.Join(rows, ""), `"error"`, name)
		agent.Close()
	}
}

func TestAMonitorAndAMapBlameTheProxy(t *testing.T) {
	server, authority := serveTrusting(t)
	proxy, address := newProxy(t, authority, "socks5")
	agent, start := agentIn(t, server, "abroad", args{"proxy": address}), authority.Site(chainSite(2, func(int) {}))+"/0"
	id := agent.Site("monitor", args{"url": start, "every": 3600}).Data("monitor").Str
	check := func() rig.Reply { return agent.Site("check", args{"monitor": id, "wait": 30}) }
	require.NotContains(t, check().Text(), "proxy")

	proxy.Login.Store(url.UserPassword("ada", "new"))
	assertBlamesProxy(t, check().Text(), wrongLogin, "check")
	assertBlamesProxy(t, agent.TrySite("map", args{"url": start}).Text(), wrongLogin, "map")

	proxy.Login.Store(proxyLogin)
	recovered := check()
	assert.NotContains(t, recovered.Text(), "proxy")
	assert.Empty(t, recovered.Data("changes").Array())
}
