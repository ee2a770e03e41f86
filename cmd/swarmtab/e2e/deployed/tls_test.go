package deployed

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// secureSite serves HTTP/2 over TLS, with a certificate for 127.0.0.1 and *.example.com that nothing trusts.
func secureSite(t *testing.T, handler http.Handler) *httptest.Server {
	site := httptest.NewUnstartedServer(handler)
	site.EnableHTTP2, site.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site
}

// pemFiles writes out a site's certificate and key.
func pemFiles(t *testing.T, site *httptest.Server) (certificate, key string) {
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "site.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	private, err := x509.MarshalPKCS8PrivateKey(site.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	return write("CERTIFICATE", site.Certificate().Raw), write("PRIVATE KEY", private)
}

func TestAnUntrustedCertificateIsNamedAndItsSiteGetsNoRequest(t *testing.T) {
	t.Parallel()
	site := secureSite(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
	agent := rig.Serve(t, "--allow-local").Agent()
	const cause = "certificate is not trusted"

	for _, tool := range []string{"fetch", "open"} {
		reply := agent.Try(tool, args{"url": site.URL})
		require.Equal(t, "network", reply.Code(), reply.Text())
		require.Contains(t, reply.Text(), cause)
	}
	for _, render := range []string{"never", "always"} {
		require.Contains(t, agent.Site("scrape", args{"url": site.URL, "render": render}).Data("error.message").Str, cause)
	}
	require.Contains(t, agent.Wait(agent.Site("crawl", args{"url": site.URL}).Data("job").Str).Text(), cause)
}
