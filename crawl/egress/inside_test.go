package egress

import (
	"bufio"
	"bytes"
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
	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

func TestAProxyWithHeadersServesOnlyItsBrowserAndWhatIsGranted(t *testing.T) {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("X-Key"), " ", r.Header.Get("X-Forwarded-For"))
	}))
	defer site.Close()
	ungranted, unseen := start(t, httptest.NewTLSServer)
	proxy := proxyWithKey(t, site)
	ask := func(proxyURL, target string) (string, error) {
		req, err := http.NewRequest(http.MethodGet, target, nil)
		require.NoError(t, err)
		req.Header.Set("X-Forwarded-For", "page")
		resp, err := browserOf(t, proxy, proxyURL).RoundTrip(req)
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

func TestABrowserGetsTheProtocolThatTheSiteSpeaks(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("X-Key"), " ", len(r.Header.Get("X-Long")))
		}))
		if site.EnableHTTP2 = protocol == "HTTP/2.0"; !site.EnableHTTP2 {
			// As an old server would have it.
			site.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
		}
		site.StartTLS()
		defer site.Close()
		proxy := proxyWithKey(t, site)
		browser := browserOf(t, proxy, proxy.URL())
		for _, long := range []int{0, 100_000, 1} {
			req, err := http.NewRequest(http.MethodGet, site.URL+"/a%2Fb%25?c=%zz", nil)
			require.NoError(t, err)
			req.Header.Set("X-Long", strings.Repeat("~", long))
			resp, err := browser.RoundTrip(req)
			require.NoError(t, err)
			body, err := io.ReadAll(resp.Body)
			require.NoError(t, err)
			resp.Body.Close()
			assert.Equal(t, protocol, resp.Proto)
			assert.Equal(t, fmt.Sprint("/a%2Fb%25?c=%zz secret ", long), string(body))
		}
	}
}

func TestABarePercentSignPassesInHTTP2(t *testing.T) {
	sent, block := bytes.NewBufferString(http2.ClientPreface), new(bytes.Buffer)
	require.NoError(t, hpack.NewEncoder(block).WriteField(hpack.HeaderField{Name: ":path", Value: "/100%?q=5%"}))
	require.NoError(t, http2.NewFramer(sent, nil).WriteHeaders(http2.HeadersFrameParam{StreamID: 1, BlockFragment: block.Bytes(), EndHeaders: true}))

	conn := newEscapingHTTP2Conn(bufferedConn{in: bufio.NewReader(sent)})
	_, err := io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
	require.NoError(t, err)
	frames := http2.NewFramer(nil, conn)
	frames.ReadMetaHeaders = hpack.NewDecoder(headerTableBytes, nil)
	frame, err := frames.ReadFrame()
	require.NoError(t, err)
	assert.Equal(t, "/100%25?q=5%", frame.(*http2.MetaHeadersFrame).PseudoValue("path"))
}

// proxyWithKey starts a proxy that trusts site, is granted it, and has a header for it.
func proxyWithKey(t *testing.T, site *httptest.Server) *Proxy {
	route := newRoute(t, NewGuard(), &Grants{Origins: []string{site.URL}}, "")
	route.transport.TLSClientConfig.RootCAs = site.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	key, err := NewProxyKey("localhost")
	require.NoError(t, err)
	proxy, err := route.ListenProxyWith([]identity.Header{{Name: "X-Key", Value: "secret", Hosts: []string{"127.0.0.1"}}}, key)
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

// browserOf is a client that calls proxy by proxyURL.
func browserOf(t *testing.T, proxy *Proxy, proxyURL string) *http.Transport {
	via, err := url.Parse(proxyURL)
	require.NoError(t, err)
	return &http.Transport{Proxy: http.ProxyURL(via), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true,
		DialContext: upstream{&url.URL{Host: proxy.Addr()}}.DialContext}
}
