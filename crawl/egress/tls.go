package egress

import (
	"context"
	"crypto/tls"
	"net"

	"golang.org/x/net/http2"
)

// siteTLS adds to Go's cipher suites those with RSA key exchange that Chromium offers, so that both reach the same sites.
func siteTLS() *tls.Config {
	suites := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return &tls.Config{CipherSuites: suites, NextProtos: []string{http2.NextProtoTLS, "http/1.1"}} // crypto/tls tries the RSA ones last
}

// speaksHTTP2 shakes hands with the https site at address, and sends it no request.
func (r *Route) speaksHTTP2(ctx context.Context, address string) (bool, error) {
	conn, err := r.DialContext(context.WithValue(ctx, schemeKey{}, "https"), "tcp", address)
	if err != nil {
		return false, err
	}
	config := r.transport.TLSClientConfig.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address)
	secure := tls.Client(conn, config)
	defer secure.Close()
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	err = secure.HandshakeContext(ctx)
	return secure.ConnectionState().NegotiatedProtocol == http2.NextProtoTLS, err
}
