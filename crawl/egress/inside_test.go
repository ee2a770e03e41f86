package egress

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

func TestAProxyWithHeadersServesOnlyItsBrowserAndWhatIsGranted(t *testing.T) {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("X-Key"), " ", r.Header.Get("X-Forwarded-For"))
	}))
	defer site.Close()
	ungranted, unseen := start(t, httptest.NewTLSServer)
	route := newRoute(t, NewGuard(), &Grants{Origins: []string{site.URL}}, "")
	route.transport.TLSClientConfig = site.Client().Transport.(*http.Transport).TLSClientConfig
	key, err := NewProxyKey("localhost")
	require.NoError(t, err)
	proxy, err := route.ListenProxyWith([]identity.Header{{Name: "X-Key", Value: "secret", Hosts: []string{"127.0.0.1"}}}, key)
	require.NoError(t, err)
	defer proxy.Close()
	ask := func(proxyURL, target string) (string, error) {
		via, err := url.Parse(proxyURL)
		require.NoError(t, err)
		client := &http.Transport{Proxy: http.ProxyURL(via), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true,
			DialContext: upstream{&url.URL{Host: proxy.Addr()}}.DialContext}
		req, err := http.NewRequest(http.MethodGet, target, nil)
		require.NoError(t, err)
		req.Header.Set("X-Forwarded-For", "page")
		resp, err := client.RoundTrip(req)
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		return string(body), err
	}

	body, err := ask(proxy.URL(), site.URL+"/a%2Fb?c;d=%zz")
	require.NoError(t, err)
	assert.Equal(t, "/a%2Fb?c;d=%zz secret page", body)

	_, err = ask(proxy.URL(), ungranted.URL)
	assert.Error(t, err)
	assert.ErrorContains(t, proxy.Failure(ungranted.URL), "allow_local")
	assert.Zero(t, unseen.hits.Load())

	for _, other := range []string{"http://" + proxy.Addr(), "https://" + proxy.Addr(), strings.Replace(proxy.URL(), "//", "//x", 1)} {
		_, err := ask(other, site.URL)
		assert.Error(t, err, other)
	}
}
