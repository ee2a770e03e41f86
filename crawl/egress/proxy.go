package egress

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
)

// maxFailures bounds the causes that a Proxy remembers.
const maxFailures = 256

// Proxy is a loopback HTTP proxy that carries one browser context's traffic
// over a Route. When a request is refused or fails, the proxy drops the
// connection, so the browser sees a network error and never a made-up page;
// Failure then gives the cause.
type Proxy struct {
	route    *Route
	listener net.Listener
	server   *http.Server
	forward  *httputil.ReverseProxy
	stop     context.CancelFunc
	unforbid func()

	mu       sync.Mutex
	failures map[string]error // by host:port
}

// ListenProxy starts a proxy. Its port counts as Swarmtab's own until Close.
func (r *Route) ListenProxy() (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	quiet := log.New(io.Discard, "", 0) // browsers abandon requests all the time
	p := &Proxy{
		route: r, listener: listener, stop: stop, failures: map[string]error{},
		unforbid: r.guard.Forbid(listener.Addr().(*net.TCPAddr).Port),
	}
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(req *httputil.ProxyRequest) {
			p.restoreTarget(req)
			endBodyAtItsLength(req.Out)
		},
		Transport:     r,
		FlushInterval: -1,
		ErrorLog:      quiet,
		ModifyResponse: func(resp *http.Response) error {
			p.record(resp.Request.URL.Scheme+"://"+resp.Request.URL.Host, nil)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, req *http.Request, err error) {
			if req.Context().Err() == nil {
				p.record(req.URL.Scheme+"://"+req.URL.Host, err)
			}
			panic(http.ErrAbortHandler)
		},
	}
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: dialTimeout,
		ErrorLog:          quiet,
	}
	go p.server.Serve(escapingListener{listener}) //nolint:errcheck // it always ends with ErrServerClosed
	return p, nil
}

// Addr is the proxy's host:port.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Close ends every request and tunnel.
func (p *Proxy) Close() {
	p.stop()
	p.server.Close()
	p.listener.Close()
	p.unforbid()
}

// Failure tells why the last request to rawURL's host and port was dropped. It
// is nil if that request got through.
func (p *Proxy) Failure(rawURL string) error {
	to, err := parseTarget(rawURL)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[to.hostPort()]
}

func (p *Proxy) record(rawURL string, failure error) {
	to, err := parseTarget(rawURL)
	if err != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if failure == nil {
		delete(p.failures, to.hostPort())
		return
	}
	if len(p.failures) >= maxFailures {
		clear(p.failures)
	}
	p.failures[to.hostPort()] = failure
}

// restoreTarget makes the site see the path and query exactly as the browser wrote them.
func (p *Proxy) restoreTarget(req *httputil.ProxyRequest) {
	// The listener escaped the path, so parsing it gave back the browser's text.
	out, written := req.Out.URL, req.In.URL.Path
	out.RawQuery = req.In.URL.RawQuery // ReverseProxy drops parameters that it cannot parse
	out.RawPath = written
	if out.Path, _ = url.PathUnescape(written); out.EscapedPath() == written {
		return
	}
	// net/url would change this path. An opaque one is sent as it is, and one that starts with "//" names its host.
	out.Opaque = written
	upstream := p.route.upstream
	if strings.HasPrefix(written, "//") || upstream != nil && strings.HasPrefix(upstream.Scheme, "http") {
		out.Opaque = "//" + out.Host + written
	}
}

// endBodyAtItsLength keeps the transport from reading past a body's end. The server closes the body when the reply
// starts, so after a quick reply that read would fail and cut the reply off.
func endBodyAtItsLength(out *http.Request) {
	if out.ContentLength > 0 {
		out.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(out.Body, out.ContentLength), out.Body}
	}
}

func (p *Proxy) serve(w http.ResponseWriter, req *http.Request) {
	if req.ContentLength < 0 {
		w.Header().Set("Connection", "close") // the listener cannot find the request after a chunked one
	}
	switch {
	case req.Method == http.MethodConnect:
		p.tunnel(w, req)
	case req.URL.IsAbs():
		// Leave the type of an unlabelled reply for the browser to work out.
		w.Header()["Content-Type"] = nil
		p.forward.ServeHTTP(w, req)
	default:
		http.Error(w, "this port serves only Swarmtab's browser", http.StatusBadRequest)
	}
}

func (p *Proxy) tunnel(w http.ResponseWriter, req *http.Request) {
	far, err := p.route.DialContext(req.Context(), "tcp", req.Host)
	p.record("http://"+req.Host, err)
	if err != nil {
		w.Header().Set("Connection", "close") // the listener takes what follows for the tunnel's data
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(req.Context(), func() { far.Close(); near.Close() })()
	if _, err := io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, buffered)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}
