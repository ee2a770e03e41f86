package rig

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy is a forward proxy that needs a login, and that takes every host to be 127.0.0.1.
type Proxy struct {
	// Login is the one that it accepts.
	Login atomic.Pointer[url.Userinfo]
	// Forbids makes it refuse every site.
	Forbids atomic.Bool
	// Carried counts the requests and tunnels that it let through.
	Carried atomic.Int64
}

// ServeHTTP makes it an HTTP proxy. Like many, it passes a WebSocket only in a tunnel.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	encoded := base64.StdEncoding.EncodeToString([]byte(p.login()))
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic "+encoded:
		w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
		http.Error(w, "Log in to the proxy.", http.StatusProxyAuthRequired)
	case p.Forbids.Load(), r.Header.Get("Upgrade") != "":
		http.Error(w, "The proxy forbids this.", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		if near, in, err := http.NewResponseController(w).Hijack(); err == nil {
			defer near.Close()
			p.tunnel(near, in, r.URL.Port(), "HTTP/1.1 200 OK\r\n\r\n", "HTTP/1.1 502 Bad Gateway\r\n\r\n")
		}
	default:
		p.Carried.Add(1)
		toLoopback := func(r *httputil.ProxyRequest) { r.Out.URL.Host = "127.0.0.1:" + r.In.URL.Port() }
		(&httputil.ReverseProxy{Rewrite: toLoopback, ErrorLog: log.New(io.Discard, "", 0)}).ServeHTTP(w, r)
	}
}

func (p *Proxy) login() string {
	login := p.Login.Load()
	password, _ := login.Password()
	return login.Username() + ":" + password
}

func (p *Proxy) tunnel(near net.Conn, in io.Reader, port, opened, failed string) {
	far, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		_, _ = io.WriteString(near, failed)
		return
	}
	p.Carried.Add(1)
	_, _ = io.WriteString(near, opened)
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, in)
	}()
	_, _ = io.Copy(near, far)
}

// ServeSOCKS makes it a SOCKS5 proxy (RFC 1928 and 1929) until the test ends, and returns its URL.
func (p *Proxy) ServeSOCKS(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go p.answerSOCKS(conn)
		}
	}()
	return "socks5://" + listener.Addr().String()
}

func (p *Proxy) answerSOCKS(conn net.Conn) {
	defer conn.Close()
	in := bufio.NewReader(conn)
	take := func(count byte) []byte {
		data := make([]byte, count)
		_, _ = io.ReadFull(in, data) // zeros are refused
		return data
	}
	counted := func() string { return string(take(take(1)[0])) }
	send := func(text string) { _, _ = io.WriteString(conn, text) }
	reply := func(code string) string { return "\x05" + code + "\x00\x01\x00\x00\x00\x00\x00\x00" }

	take(1)
	if offered := counted(); len(offered) < 2 {
		send("\x05\xff")
		return
	}
	send("\x05\x02")
	if take(1); counted()+":"+counted() != p.login() {
		send("\x01\x01")
		return
	}
	send("\x01\x00")
	if byName := take(4)[3] == 3; byName {
		counted()
	} else {
		take(net.IPv4len)
	}
	port := strconv.Itoa(int(binary.BigEndian.Uint16(take(2))))
	if p.Forbids.Load() {
		send(reply("\x02"))
		return
	}
	p.tunnel(conn, in, port, reply("\x00"), reply("\x05"))
}
