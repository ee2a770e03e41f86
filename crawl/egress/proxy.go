package egress

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// maxFailures bounds the causes that a Proxy remembers.
const maxFailures = 256

const onlyForBrowser = "this port serves only Swarmtab's browser"

// Proxy is a loopback HTTP proxy that carries one browser context's traffic
// over a Route. When a request is refused or fails, the proxy drops the
// connection, so the browser sees a network error and never a made-up page;
// Failure then gives the cause.
type Proxy struct {
	route    *Route
	headers  identity.Headers
	key      *ProxyKey
	listener net.Listener
	server   *http.Server
	forward  *httputil.ReverseProxy
	stop     context.CancelFunc
	unforbid func()

	mu       sync.Mutex
	failures map[string]error // by host:port
}

// ListenProxy starts a proxy. Its port counts as Swarmtab's own until Close.
func (r *Route) ListenProxy() (*Proxy, error) { return r.ListenProxyWith(nil, nil) }

// ListenProxyWith starts a proxy that adds headers to the requests for their hosts. With any header it needs a key.
func (r *Route) ListenProxyWith(headers []identity.Header, key *ProxyKey) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{
		route: r, headers: identity.NewHeaders(headers), key: key, listener: listener, stop: stop, failures: map[string]error{},
		unforbid: r.guard.Forbid(listener.Addr().(*net.TCPAddr).Port),
	}
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(req *httputil.ProxyRequest) {
			p.restoreTarget(req)
			restoreForwarding(req)
			p.headers.AddTo(req.Out)
		},
		Transport:     r,
		FlushInterval: -1,
		ErrorLog:      quiet(),
		ModifyResponse: func(resp *http.Response) error {
			p.record(resp.Request.URL.Scheme+"://"+resp.Request.URL.Host, nil)
			if resp.Request.Header.Get("Upgrade") != "" && resp.StatusCode != http.StatusSwitchingProtocols {
				resp.Header.Set("Connection", "close") // the listener takes what follows for the WebSocket's data
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, req *http.Request, err error) {
			if req.Context().Err() == nil {
				p.record(req.URL.Scheme+"://"+req.URL.Host, err)
			}
			panic(http.ErrAbortHandler)
		},
	}
	if key != nil {
		listener = tls.NewListener(listener, key.forBrowserOnly())
	}
	p.server = newServer(ctx, p.serve)
	p.server.ReadHeaderTimeout = dialTimeout
	go p.server.Serve(escapingListener{listener}) //nolint:errcheck // it always ends with ErrServerClosed
	return p, nil
}

func newServer(ctx context.Context, serve http.HandlerFunc) *http.Server {
	return &http.Server{Handler: serve, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: quiet()}
}

// quiet discards what it is told, since browsers abandon requests all the time.
func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

// Addr is the proxy's host:port.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// URL is what a browser must call the proxy. If the proxy has a key, it is a secret.
func (p *Proxy) URL() string {
	if p.key == nil {
		return "http://" + p.Addr()
	}
	_, port, _ := net.SplitHostPort(p.Addr())
	return "https://" + net.JoinHostPort(p.key.name, port)
}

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
	if strings.HasPrefix(written, "//") || p.route.forwards(req.Out) {
		out.Opaque = "//" + req.In.Host + written
	}
}

// restoreForwarding keeps the headers about proxies that a page set, which ReverseProxy removes.
func restoreForwarding(req *httputil.ProxyRequest) {
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := req.In.Header[name]; ok {
			req.Out.Header[name] = values
		}
	}
}

func (p *Proxy) serve(w http.ResponseWriter, req *http.Request) {
	switch {
	case req.Method == http.MethodConnect && p.headers.GoTo(req.URL.Hostname()):
		acceptTunnel(w, req, func(near net.Conn, in *bufio.Reader) { p.serveInside(req.Context(), near, in, req.Host) })
	case req.Method == http.MethodConnect:
		p.tunnel(w, req)
	case req.URL.IsAbs():
		p.pass(w, req)
	default:
		http.Error(w, onlyForBrowser, http.StatusBadRequest)
	}
}

// pass sends a request on to its site.
func (p *Proxy) pass(w http.ResponseWriter, req *http.Request) {
	if req.ContentLength < 0 && req.ProtoMajor == 1 {
		w.Header().Set("Connection", "close") // the listener cannot find the request after a chunked one
	}
	// Leave the type of an unlabelled reply for the browser to work out.
	w.Header()["Content-Type"] = nil
	// A site may answer before it has read the body. The server would then drop the connection, and the browser would
	// send the request again on each of its others.
	_ = http.NewResponseController(w).EnableFullDuplex() // both protocols have it
	p.forward.ServeHTTP(w, req)
	if req.ProtoMajor == 1 {
		_, _ = io.Copy(io.Discard, req.Body)
	}
}

// tunnel passes bytes to and from a site without reading them.
func (p *Proxy) tunnel(w http.ResponseWriter, req *http.Request) {
	far, err := p.route.DialContext(req.Context(), "tcp", req.Host)
	p.record("http://"+req.Host, err)
	if err != nil {
		w.Header().Set("Connection", "close") // the listener takes what follows for the tunnel's data
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	defer context.AfterFunc(req.Context(), func() { far.Close() })()
	acceptTunnel(w, req, func(near net.Conn, in *bufio.Reader) {
		go func() {
			_, _ = io.Copy(far, in)
			far.Close()
		}()
		_, _ = io.Copy(near, far)
	})
}

// acceptTunnel grants a CONNECT, and closes the browser's connection when carry returns or the proxy closes.
func acceptTunnel(w http.ResponseWriter, req *http.Request, carry func(near net.Conn, in *bufio.Reader)) {
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(req.Context(), func() { near.Close() })()
	if _, err := io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n"); err == nil {
		// A read that timed out in the server's own buffer would cancel the request.
		early, _ := buffered.Peek(buffered.Reader.Buffered())
		carry(near, bufio.NewReader(io.MultiReader(bytes.NewReader(early), near)))
	}
}
