package egress

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"errors"
	"strings"
	"time"
)

// ProxyKey lets a Proxy end a browser's TLS, so that it can add headers to the requests inside. The browser must be
// started to accept the key by its Pin. The key is held only in memory.
//
// Chromium accepts any chain that so much as includes a pinned key, so even the public half is kept secret: a Proxy shows
// it only to a client that calls the Proxy by a random name, which only the browser is told.
type ProxyKey struct {
	// Pin is the public key's SHA-256, in base64.
	Pin    string
	name   string
	config *tls.Config
}

// NewProxyKey makes a key whose proxies have a name under domain. The browser must resolve that to 127.0.0.1.
func NewProxyKey(domain string) (*ProxyKey, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Swarmtab"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(private.Public())
	if err != nil {
		return nil, err
	}
	pin := sha256.Sum256(public)
	return &ProxyKey{
		Pin:    base64.StdEncoding.EncodeToString(pin[:]),
		name:   strings.ToLower(rand.Text()) + "." + domain,
		config: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}},
	}, nil
}

// forBrowserOnly is the TLS of the proxy's own port.
func (k *ProxyKey) forBrowserOnly() *tls.Config {
	return &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if hello.ServerName != k.name {
			return nil, errors.New(onlyForBrowser)
		}
		return k.config, nil
	}}
}
