package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http2"
)

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// errFinalDot is due to Chromium naming such a host in its handshake as it is, which RFC 6066 forbids and crypto/tls refuses.
var errFinalDot = errors.New("the browser cannot send the space's headers over https to a name that ends in a dot; leave the dot out")

// serveInside answers the requests in a tunnel to a host that has headers, and returns when the tunnel ends. Each
// request goes to that host, whatever it names itself, and over TLS if it came so.
//
// The browser cannot be left to add the headers: its protocol intercepts neither a WebSocket's handshake nor the requests
// for a service worker's script.
func (p *Proxy) serveInside(ctx context.Context, near net.Conn, in *bufio.Reader, address string) {
	first, err := in.Peek(1)
	if err != nil {
		return
	}
	conn, scheme, escaping := net.Conn(bufferedConn{near, in}), "http", newEscapingConn
	if first[0] == tlsHandshake {
		secure, err := p.endTLS(ctx, conn, address)
		if err != nil {
			return
		}
		conn, scheme = secure, "https"
		if secure.ConnectionState().NegotiatedProtocol == http2.NextProtoTLS {
			escaping = newEscapingHTTP2Conn
		}
	}
	server := newServer(ctx, func(w http.ResponseWriter, req *http.Request) {
		req.URL.Scheme, req.URL.Host = scheme, address
		p.pass(w, req)
	})
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)           // the server does not see the TLS
	_ = server.Serve(newOneConnListener(escaping(conn))) // it always ends with ErrClosed
}

// endTLS answers the browser's handshake in the site's place. It offers HTTP/2 only if the site does, so that the browser
// keeps as many requests open as it would with the site itself.
func (p *Proxy) endTLS(ctx context.Context, conn net.Conn, address string) (*tls.Conn, error) {
	if host, _, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".") {
		p.record("https://"+address, errFinalDot)
		return nil, errFinalDot
	}
	secure := tls.Server(conn, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		config := p.key.config.Clone()
		if !slices.Contains(hello.SupportedProtos, http2.NextProtoTLS) { // as for a WebSocket
			return config, nil
		}
		speaks, err := p.route.speaksHTTP2(ctx, address)
		p.record("https://"+address, err)
		if speaks {
			config.NextProtos = []string{http2.NextProtoTLS}
		}
		return config, err
	}})
	return secure, secure.HandshakeContext(ctx)
}

// bufferedConn is a connection whose first bytes may be in a buffer.
type bufferedConn struct {
	net.Conn
	in *bufio.Reader
}

func (c bufferedConn) Read(data []byte) (int, error) { return c.in.Read(data) }

// oneConnListener accepts one connection, and is closed when that is.
type oneConnListener struct {
	addr    net.Addr
	waiting chan net.Conn
}

func newOneConnListener(conn net.Conn) oneConnListener {
	waiting := make(chan net.Conn, 1)
	waiting <- notifyingConn{conn, sync.OnceFunc(func() { close(waiting) })}
	return oneConnListener{conn.LocalAddr(), waiting}
}

func (l oneConnListener) Accept() (net.Conn, error) {
	if conn, ok := <-l.waiting; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l oneConnListener) Addr() net.Addr { return l.addr }

func (oneConnListener) Close() error { return nil }

type notifyingConn struct {
	net.Conn
	closed func()
}

func (c notifyingConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}
