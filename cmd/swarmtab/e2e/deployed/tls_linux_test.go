package deployed

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// trustingChromium writes a launcher that accepts the site's key, and no other that it would not anyway.
func trustingChromium(t *testing.T, site *httptest.Server) string {
	browser, err := chrome.Find("")
	require.NoError(t, err)
	pin := sha256.Sum256(site.Certificate().RawSubjectPublicKeyInfo)
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' --ignore-certificate-errors-spki-list=%s \"$@\"\n", browser, base64.StdEncoding.EncodeToString(pin[:]))
	path := filepath.Join(t.TempDir(), "chromium")
	require.NoError(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// Go does not read SSL_CERT_FILE on a Mac.
func TestATrustedSiteIsFetchedRenderedAndBrowsedOverHTTPS(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 6, Style: sitetest.Script}
	site := secureSite(t, shop)
	certificate, _ := pemFiles(t, site)
	home, _ := rig.NewSharedHome(t)
	home.Env = append(home.Env, "SSL_CERT_FILE="+certificate)
	agent := home.Serve("--allow-local", "--chromium", trustingChromium(t, site)).Agent()

	require.EqualValues(t, 200, agent.Call("fetch", args{"url": site.URL}).Data("status").Int())
	requireShopCrawled(t, agent, shop, site.URL)
	agent.Call("open", args{"url": site.URL + "/product/1"})
	require.Contains(t, agent.Call("read", args{"format": "text"}).Text(), shop.Product(1).Title)
}
