package egress

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// echo answers with the request's target, and counts its requests.
type echo struct{ hits atomic.Int32 }

func (e *echo) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.hits.Add(1)
	_, _ = io.WriteString(w, r.RequestURI)
}

func start(t *testing.T, listen func(http.Handler) *httptest.Server) (*httptest.Server, *echo) {
	handler := &echo{}
	server := listen(handler)
	t.Cleanup(server.Close)
	return server, handler
}

func newRoute(t *testing.T, guard *Guard, grants *Grants, upstream string) *Route {
	route, err := guard.Route(func() Grants { return *grants }, upstream)
	require.NoError(t, err)
	t.Cleanup(route.Close)
	return route
}

func newProxy(t *testing.T, route *Route) *Proxy {
	proxy, err := route.ListenProxy()
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

func get(via http.RoundTripper, url string) (string, error) {
	resp, err := (&http.Client{Transport: via}).Get(url)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func TestAGrantAppliesAtOnceEvenToAPooledConnection(t *testing.T) {
	server, site := start(t, httptest.NewServer)
	var grants Grants
	route := newRoute(t, NewGuard(), &grants, "")
	for _, granted := range []bool{false, true, false} {
		if grants = (Grants{}); granted {
			grants.Origins = []string{server.URL}
		}
		_, err := get(route, server.URL)
		assert.Equal(t, granted, err == nil, err)
	}
	assert.EqualValues(t, 1, site.hits.Load())
	assert.Equal(t, []string{server.URL}, route.TakeRefused())
	assert.Empty(t, route.TakeRefused())
}

func TestNoGrantOpensOurOwnPorts(t *testing.T) {
	server, site := start(t, httptest.NewServer)
	guard := NewGuard()
	route := newRoute(t, guard, &Grants{AllLocal: true}, "")
	undo := guard.Forbid(server.Listener.Addr().(*net.TCPAddr).Port)

	_, err := get(route, server.URL)
	assert.ErrorContains(t, err, "own ports")
	_, _, err = guard.Judge(t.Context(), server.URL)
	assert.ErrorContains(t, err, "own ports")
	assert.Zero(t, site.hits.Load())

	undo()
	origin, isLocal, err := guard.Judge(t.Context(), server.URL+"/page")
	assert.Equal(t, []any{server.URL, true, nil}, []any{origin, isLocal, err})
}

func TestTheBrowsersProxyCarriesOnlyWhatIsGranted(t *testing.T) {
	for _, listen := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		granted, _ := start(t, listen)
		other, unseen := start(t, listen)
		route := newRoute(t, NewGuard(), &Grants{Origins: []string{granted.URL}}, "")
		proxy := newProxy(t, route)
		browser := granted.Client().Transport.(*http.Transport)
		browser.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Addr()})

		body, err := get(browser, granted.URL+"/a?b;c=%zz")
		require.NoError(t, err)
		assert.Equal(t, "/a?b;c=%zz", body)
		assert.NoError(t, proxy.Failure(granted.URL))

		_, err = get(browser, other.URL)
		assert.Error(t, err)
		assert.ErrorContains(t, proxy.Failure(other.URL), "allow_local")
		assert.Zero(t, unseen.hits.Load())
		assert.ErrorContains(t, route.Check(t.Context(), "http://"+proxy.Addr()), "own ports")
	}
}

func TestAnUpstreamProxyIsUsedAndTheTargetStillJudged(t *testing.T) {
	granted, _ := start(t, httptest.NewServer)
	other, unseen := start(t, httptest.NewServer)
	upstream := newProxy(t, newRoute(t, NewGuard(), &Grants{Loopback: true}, ""))
	route := newRoute(t, NewGuard(), &Grants{Origins: []string{granted.URL}}, "http://me:secret@"+upstream.Addr())
	tunnelled := &http.Transport{DialContext: route.DialContext, DisableKeepAlives: true}

	for _, via := range []http.RoundTripper{route, tunnelled} {
		_, err := get(via, granted.URL)
		assert.NoError(t, err)
		_, err = get(via, other.URL)
		assert.ErrorContains(t, err, "allow_local")
	}
	assert.Zero(t, unseen.hits.Load())

	upstream.Close()
	for _, via := range []http.RoundTripper{route, tunnelled} {
		_, err := get(via, granted.URL)
		assert.Error(t, err, "nothing goes round the proxy")
	}
}
