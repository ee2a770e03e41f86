package egress

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// revocableRoute reaches loopback until revoke is called.
func revocableRoute(t *testing.T, upstream string) (route *Route, revoke func()) {
	var revoked atomic.Bool
	route, err := NewGuard().Route(func() Grants { return Grants{Loopback: !revoked.Load()} }, upstream)
	require.NoError(t, err)
	t.Cleanup(route.Close)
	return route, func() { revoked.Store(true) }
}

func TestAnOpenTunnelCarriesNothingOnceItsGrantIsGone(t *testing.T) {
	server, site := start(t, httptest.NewTLSServer)
	route, revoke := revocableRoute(t, "")
	proxy, err := ParseProxy("http://" + newProxy(t, route).Addr())
	require.NoError(t, err)
	browser := server.Client().Transport.(*http.Transport)
	browser.Proxy = http.ProxyURL(proxy)
	_, err = get(browser, server.URL)
	require.NoError(t, err)

	revoke()
	_, err = get(browser, server.URL)
	require.Error(t, err)
	assert.EqualValues(t, 1, site.hits.Load())
}

func TestAReplyStopsArrivingOnceItsGrantIsGone(t *testing.T) {
	upstream := "http://" + newProxy(t, newRoute(t, NewGuard(), &Grants{Loopback: true}, "")).Addr()
	for _, via := range []string{"", upstream} {
		rest := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_ = http.NewResponseController(w).Flush()
			<-rest
			_, _ = io.WriteString(w, "secret")
		}))
		t.Cleanup(server.Close)
		route, revoke := revocableRoute(t, via)
		resp, err := (&http.Client{Transport: route}).Get(server.URL)
		require.NoError(t, err)
		revoke()
		close(rest)
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		require.ErrorAs(t, err, new(*DeniedError), via)
		assert.Empty(t, body)
	}
}
