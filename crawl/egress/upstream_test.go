package egress

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestA401IsTheProxysOnlyIfATunnelGetsItToo(t *testing.T) {
	site, _ := start(t, httptest.NewServer)
	for forTunnel, blamed := range map[int]bool{http.StatusUnauthorized: true, http.StatusOK: false, http.StatusForbidden: false} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect {
				w.WriteHeader(forTunnel)
			} else {
				w.WriteHeader(http.StatusUnauthorized)
			}
		}))
		defer proxy.Close()
		_, err := get(newRoute(t, NewGuard(), &Grants{Loopback: true}, "http://me:secret@"+proxy.Listener.Addr().String()), site.URL)
		assert.Equal(t, blamed, err != nil, err)
		assert.Equal(t, blamed, ProxyUnusable(err), err)
	}
}
