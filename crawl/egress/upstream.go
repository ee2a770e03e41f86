package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/proxy"
)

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

// tunnel opens a raw connection to address through the owner's proxy.
func tunnel(ctx context.Context, upstream *url.URL, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	var dialer proxy.ContextDialer = &net.Dialer{}
	switch upstream.Scheme {
	case "socks5", "socks5h":
		socks, err := proxy.FromURL(upstream, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	case "https":
		dialer = &tls.Dialer{}
	}
	port := cmp.Or(upstream.Port(), strconv.Itoa(defaultPort(upstream.Scheme)))
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), port))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := connect(conn, upstream.User, address); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks an HTTP proxy for a tunnel. In TLS and WebSocket the client sends first, so no bytes can be
// buffered past the proxy's reply.
func connect(conn net.Conn, user *url.Userinfo, address string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	resp, err := http.ReadResponse(bufio.NewReader(conn), req)
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the upstream proxy answered %s", resp.Status)
	}
	return nil
}
