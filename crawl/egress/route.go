package egress

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// idlePerHost matches the highest crawl concurrency, so that connections are reused.
	idlePerHost = 64
	idleTotal   = 256
	idleTimeout = 60 * time.Second
	// dialTimeout bounds one address's connect and one TLS handshake.
	dialTimeout = 30 * time.Second
	// nextAddressAfter is how long an address may stay silent before the next is tried beside it (RFC 8305).
	nextAddressAfter = 250 * time.Millisecond
	// maxRefused bounds the origins kept for TakeRefused; a page can name any number.
	maxRefused = 50
	// maxHeaderBytes bounds a reply's headers, at the size that Chromium accepts.
	maxHeaderBytes = 256 << 10
)

// Route makes one identity's outgoing connections, and has its own connection pool.
type Route struct {
	guard     *Guard
	grants    func() Grants
	upstream  *upstream
	transport *http.Transport
	// forwarder sends plain http requests to an HTTP proxy, which need not allow a tunnel to their port. It may be nil.
	forwarder *http.Transport

	mu        sync.Mutex
	locals    map[string]bool // host:port that was dialled under a grant
	refused   []string
	onRefusal func(origin string, reachedBefore bool)
}

// Route returns a new Route. grants is called at each dial and request, and as bytes pass to or from a local origin,
// so a change applies at once; nil grants nothing. upstreamProxy is empty, or an http, https or socks5 URL.
func (g *Guard) Route(grants func() Grants, upstreamProxy string) (*Route, error) {
	if grants == nil {
		grants = func() Grants { return Grants{} }
	}
	r := &Route{guard: g, grants: grants, locals: map[string]bool{}}
	r.transport = newTransport(r.DialContext, nil)
	if upstreamProxy == "" {
		return r, nil
	}
	address, err := ParseProxy(upstreamProxy)
	if err != nil {
		return nil, err
	}
	if r.upstream = (&upstream{address}); !r.upstream.isSOCKS() {
		// The dial does any TLS with the proxy.
		r.forwarder = newTransport(r.upstream.DialContext, &url.URL{Scheme: "http", User: address.User, Host: r.upstream.address()})
	}
	return r, nil
}

func newTransport(dial func(context.Context, string, string) (net.Conn, error), proxy *url.URL) *http.Transport {
	return &http.Transport{
		// This is the one hook that can stop a repeat.
		Proxy: func(req *http.Request) (*url.URL, error) {
			if sent, ok := req.Context().Value(sentKey{}).(*atomic.Bool); ok && sent.Load() {
				return nil, io.ErrUnexpectedEOF
			}
			return proxy, nil
		},
		DialContext:            dial,
		TLSClientConfig:        siteTLS(),
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           idleTotal,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        idleTimeout,
		TLSHandshakeTimeout:    dialTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

type (
	schemeKey struct{}
	sentKey   struct{}
)

// SendOnce marks a request that must reach the site at most once. Left alone,
// net/http repeats a dropped GET on every connection in its pool.
func SendOnce(ctx context.Context) context.Context {
	sent := new(atomic.Bool)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	return context.WithValue(ctx, sentKey{}, sent)
}

// Forwards reports whether the upstream proxy reads the requests of a scheme, so that a reply may be its own.
func (r *Route) Forwards(scheme string) bool { return r.forwarder != nil && scheme == "http" }

// RoundTrip sends one request. It does not follow redirects or decompress.
func (r *Route) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := r.checkRequest(req); err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	if r.forwards(req) {
		return r.forward(req)
	}
	return r.transport.RoundTrip(req.WithContext(context.WithValue(req.Context(), schemeKey{}, req.URL.Scheme)))
}

// forwards leaves out a WebSocket's handshake, which proxies pass only in a tunnel.
func (r *Route) forwards(req *http.Request) bool {
	return r.Forwards(req.URL.Scheme) && req.Header.Get("Upgrade") == ""
}

func (r *Route) forward(req *http.Request) (*http.Response, error) {
	resp, err := r.forwarder.RoundTrip(req)
	if err != nil {
		return nil, r.upstream.unforwarded(err)
	}
	to, _ := parseTarget(req.URL.Scheme + "://" + req.URL.Host) // checkRequest has parsed it
	if r.upstream.meansLoginRefused(req.Context(), resp.StatusCode, to.hostPort()) {
		resp.Body.Close()
		return nil, r.upstream.refusal(resp.StatusCode)
	}
	if r.isLocal(to) {
		resp.Body = grantedBody{resp.Body, func() error { return r.checkGrant(to) }}
	}
	return resp, nil
}

// checkRequest covers the requests that DialContext does not see: those that go
// to the upstream proxy, and those on a pooled connection whose grant is gone.
func (r *Route) checkRequest(req *http.Request) error {
	if r.upstream == nil && r.grants().AllLocal {
		return nil
	}
	to, err := parseTarget(req.URL.Scheme + "://" + req.URL.Host)
	if err != nil {
		return err
	}
	if r.upstream != nil {
		_, err := r.admit(req.Context(), to)
		return err
	}
	if r.isLocal(to) {
		return r.needGrant(to)
	}
	return nil
}

// isLocal reports whether the route has admitted a target under a grant.
func (r *Route) isLocal(to target) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.locals[to.hostPort()]
}

// Check reports whether the route would refuse rawURL, without connecting.
func (r *Route) Check(ctx context.Context, rawURL string) error {
	to, err := parseTarget(rawURL)
	if err != nil {
		return err
	}
	_, err = r.admit(ctx, to)
	if denied, ok := errors.AsType[*DeniedError](err); ok {
		return denied
	}
	return nil
}

// DialContext opens a TCP connection to address, if the guard and the grants allow it.
func (r *Route) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	to, err := parseTarget("http://" + address)
	if err != nil {
		return nil, err
	}
	to.scheme, _ = ctx.Value(schemeKey{}).(string)
	addrs, err := r.admit(ctx, to)
	if err != nil {
		return nil, err
	}
	var conn net.Conn
	if r.upstream != nil {
		conn, err = r.upstream.tunnel(ctx, to.hostPort())
	} else {
		conn, err = dialFirst(ctx, addrs, to.port)
	}
	if err != nil || !r.isLocal(to) {
		return conn, err
	}
	return &grantedConn{conn, func() error { return r.checkGrant(to) }}, nil
}

// admit resolves a target and returns the addresses that it judged.
func (r *Route) admit(ctx context.Context, to target) ([]netip.Addr, error) {
	addrs, err := resolve(ctx, to.host)
	if err != nil && r.upstream == nil { // a proxy may know names that we do not
		return nil, err
	}
	isLocal, err := r.guard.judge(to, addrs)
	if err != nil || !isLocal {
		return addrs, err
	}
	if err := r.needGrant(to); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.locals[to.hostPort()] = true
	return addrs, nil
}

// needGrant is checkGrant for a new request, whose refusal TakeRefused reports.
func (r *Route) needGrant(to target) error {
	err := r.checkGrant(to)
	if err == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if origin := to.origin(); len(r.refused) < maxRefused && !slices.Contains(r.refused, origin) {
		r.refused = append(r.refused, origin)
	}
	return err
}

func (r *Route) checkGrant(to target) error {
	if r.grants().cover(to) {
		return nil
	}
	r.mu.Lock()
	listen, reachedBefore := r.onRefusal, r.locals[to.hostPort()]
	r.mu.Unlock()
	if listen != nil {
		listen(to.origin(), reachedBefore)
	}
	return &DeniedError{Origin: to.origin(), Grantable: true,
		Reason: "it is a loopback or private origin with no allow_local grant; name it in a call to ask the owner for one"}
}

// OnRefusal has listen told of each local origin that lacks a grant, before the request fails. reachedBefore says that
// the route has had a grant for it.
func (r *Route) OnRefusal(listen func(origin string, reachedBefore bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.onRefusal = listen
}

// TakeRefused returns the origins that lacked a grant since the last call.
func (r *Route) TakeRefused() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	refused := r.refused
	r.refused = nil
	return refused
}

// Close drops the pooled connections.
func (r *Route) Close() {
	r.transport.CloseIdleConnections()
	if r.forwarder != nil {
		r.forwarder.CloseIdleConnections()
	}
}

// dialFirst connects to whichever address answers first. net.Dialer would do
// this given a name, but it would resolve the name again, after the judgement.
func dialFirst(ctx context.Context, addrs []netip.Addr, port int) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conns, failures := make(chan net.Conn), make(chan error, len(addrs))
	dial := func(addr netip.Addr) {
		dialer := net.Dialer{Timeout: dialTimeout}
		conn, err := dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(addr.Unmap(), uint16(port)).String())
		if err != nil {
			failures <- err
			return
		}
		select {
		case conns <- conn:
		case <-ctx.Done():
			conn.Close()
			failures <- ctx.Err()
		}
	}
	var firstErr error
	for started, failed := 0, 0; failed < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go dial(addrs[started])
			started++
			next = time.After(nextAddressAfter)
		}
		select {
		case conn := <-conns:
			return conn, nil
		case err := <-failures:
			if failed++; firstErr == nil {
				firstErr = err
			}
		case <-next:
		}
	}
	return nil, firstErr
}
