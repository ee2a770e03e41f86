package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Authority is a private certificate authority.
type Authority struct {
	t    testing.TB
	root *x509.Certificate
	key  *ecdsa.PrivateKey
}

// NewAuthority returns one that nothing trusts yet.
func NewAuthority(t testing.TB) *Authority {
	a := &Authority{t: t}
	root := a.issue(&x509.Certificate{Subject: pkix.Name{CommonName: "Test authority"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	a.root, a.key = root.Leaf, root.PrivateKey.(*ecdsa.PrivateKey)
	return a
}

// issue gives a certificate a key, and signs it. The first signs itself.
func (a *Authority) issue(template *x509.Certificate) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(a.t, err)
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	parent, signer := a.root, a.key
	if parent == nil {
		parent, signer = template, key
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)
	require.NoError(a.t, err)
	leaf, err := x509.ParseCertificate(signed)
	require.NoError(a.t, err)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key, Leaf: leaf}
}

// Site is like the function Site, over TLS and with HTTP/2. Its certificate is for 127.0.0.1, localhost and names.
func (a *Authority) Site(handler http.Handler, names ...string) string {
	site := httptest.NewUnstartedServer(handler)
	site.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}, Certificates: []tls.Certificate{a.issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Test site"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: append(names, "localhost"), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	})}}
	site.EnableHTTP2, site.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	site.StartTLS()
	a.t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site.URL
}

// Trust has the home's commands trust an authority, in the two ways that docs/deployment.md gives for Linux.
func (h *Home) Trust(a *Authority) {
	user := h.t.TempDir()
	file, store := filepath.Join(user, "ca.crt"), filepath.Join(user, ".pki", "nssdb")
	require.NoError(h.t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.root.Raw}), 0o600))
	require.NoError(h.t, os.MkdirAll(store, 0o700))
	out, err := exec.Command("certutil", "-d", "sql:"+store, "-A", "-t", "C,,", "-n", "my-ca", "-i", file).CombinedOutput()
	require.NoError(h.t, err, "%s", out)
	h.Env = append(h.Env, "SSL_CERT_FILE="+file, "HOME="+user)
}
