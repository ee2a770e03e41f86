package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/proxy"
)

// The proxy has reachTimeout to take a connection, and tunnelTimeout in all to open a tunnel. Both are below a page's
// default time, so that a silent proxy is not taken for a slow site.
const reachTimeout, tunnelTimeout = 10 * time.Second, 25 * time.Second

// ParseProxy checks the URL of an upstream proxy. The error never repeats the
// URL, which may hold a password.
func ParseProxy(rawURL string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err == nil && u.Hostname() != "" {
		switch u.Scheme {
		case "http", "https", "socks5", "socks5h":
			return u, nil
		}
	}
	return nil, errors.New("a proxy is written as http://, https:// or socks5://[user:password@]host:port")
}

// upstream is the owner's proxy. Each of its failures is a *ProxyError.
type upstream struct{ *url.URL }

func (u upstream) isSOCKS() bool { return strings.HasPrefix(u.Scheme, "socks") }

func (u upstream) address() string {
	port := defaultPort(u.Scheme)
	if u.isSOCKS() {
		port = 1080
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), strconv.Itoa(port)))
}

// DialContext connects to the proxy itself, whatever address it is given.
func (u upstream) DialContext(ctx context.Context, _, _ string) (net.Conn, error) {
	var dialer proxy.ContextDialer = &net.Dialer{Timeout: reachTimeout}
	if u.Scheme == "https" {
		dialer = &tls.Dialer{NetDialer: &net.Dialer{Timeout: reachTimeout}}
	}
	conn, err := dialer.DialContext(ctx, "tcp", u.address())
	if err != nil {
		return nil, unreachedProxy(err)
	}
	return conn, nil
}

// Dial completes proxy.Dialer.
func (u upstream) Dial(network, address string) (net.Conn, error) {
	return u.DialContext(context.Background(), network, address)
}

// tunnel opens a raw connection to address through the proxy.
func (u upstream) tunnel(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, tunnelTimeout)
	defer cancel()
	open := u.connect
	if u.isSOCKS() {
		open = u.connectBySOCKS
	}
	conn, err := open(ctx, address)
	if err == nil {
		return conn, nil
	}
	if known, ok := errors.AsType[*ProxyError](err); ok {
		return nil, known
	}
	return nil, u.brokenHandshake(cmp.Or(ctx.Err(), err))
}

// meansLoginRefused reports whether the status of a forwarded request to address is the proxy's refusal of its login. Some
// proxies, such as Tinyproxy, say that with a site's 401, so it then asks for a tunnel, which only the proxy can refuse.
func (u upstream) meansLoginRefused(ctx context.Context, status int, address string) bool {
	if status != http.StatusUnauthorized || u.User == nil {
		return status == http.StatusProxyAuthRequired
	}
	conn, err := u.tunnel(ctx, address)
	if err == nil {
		conn.Close()
	}
	failure, ok := errors.AsType[*ProxyError](err)
	return ok && *failure == *u.refusal(status)
}

func (u upstream) connectBySOCKS(ctx context.Context, address string) (net.Conn, error) {
	socks, err := proxy.FromURL(u.URL, u)
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

// connect asks an HTTP proxy for a tunnel. In HTTP and TLS the client sends first, so no bytes can be
// buffered past the proxy's reply.
func (u upstream) connect(ctx context.Context, address string) (_ net.Conn, err error) {
	conn, err := u.DialContext(ctx, "", "")
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	defer func() {
		if err != nil {
			conn.Close()
		}
	}()
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if u.User != nil {
		password, _ := u.User.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return nil, err
	}
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 2 {
		return nil, u.refusal(resp.StatusCode)
	}
	return conn, nil
}
