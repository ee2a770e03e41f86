// Package fetch makes one HTTP GET through colly, as an identity. It bounds and
// decompresses the body and leaves its bytes otherwise untouched. Redirects,
// retries and politeness are the caller's.
package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/gocolly/colly/v2"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Agent is the name by which robots.txt addresses Swarmtab.
const Agent = "Swarmtab"

const defaultUserAgent = "Mozilla/5.0 (compatible; " + Agent + "/1.0; +https://github.com/swarmtab/swarmtab)"

// Client fetches as one identity, with one cookie jar. It is safe for concurrent use.
type Client struct {
	Jar      *Jar
	route    http.RoundTripper
	identity identity.Identity
	extra    identity.Headers
	base     *colly.Collector
}

// NewClient starts with the identity's login cookies.
func NewClient(route http.RoundTripper, id identity.Identity) *Client {
	c := &Client{Jar: NewJar(id.Login.Cookies), route: route, identity: id, extra: identity.NewHeaders(id.Headers), base: &colly.Collector{}}
	c.base.Init() // NewCollector would also read COLLY_* from the environment
	c.base.AllowURLRevisit = true
	c.base.ParseHTTPErrorResponse = true
	c.base.MaxBodySize = 0 // colly would cut silently; boundedBody fails instead
	c.base.SetClient(&http.Client{Transport: transport{c}})
	return c
}

// Request is one GET.
type Request struct {
	URL    string
	Header http.Header
	// MaxBytes bounds the body after decompression.
	MaxBytes int64
	// Truncate keeps the first MaxBytes of a longer body, in place of failing.
	Truncate bool
	// Wants chooses the bodies that are worth downloading.
	Wants   func(Kind) bool
	Timeout time.Duration
	// Hold, if set, makes a large body wait for room, outside Timeout. The caller releases it.
	Hold *Hold
}

// Response is the reply to a Request. Body is empty if it was not wanted.
type Response struct {
	Status int
	Header http.Header
	// ContentType is the header's value, or a sniffed type when the header is missing or generic.
	ContentType string
	Kind        Kind
	Body        []byte
}

// exchange carries a request to the transport, and its response back, without colly seeing them.
type exchange struct {
	Request
	Response
	// makeRoom returns once the body may have that many bytes.
	makeRoom func(bytes int64) error
	// paused says that the body had to wait for room.
	paused bool
}

type exchangeKey struct{}

// Get returns an *Error, an *egress.DeniedError or ctx's error. When a body
// fails half-way, the status and headers come back beside the error.
func (c *Client) Get(ctx context.Context, request Request) (Response, error) {
	for {
		call := &exchange{Request: request}
		reply, err := c.send(ctx, call)
		// A server may give up on a download that was paused. The Hold now has its place, so the next try does not
		// pause there, and the tries are as few as the Bulk's thresholds.
		if err == nil || !call.paused || ctx.Err() != nil || errcode.Of(err) != errcode.Network {
			return reply, err
		}
	}
}

func (c *Client) send(ctx context.Context, call *exchange) (Response, error) {
	request := call.Request
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	due, timer := time.Now().Add(request.Timeout), time.AfterFunc(request.Timeout, cancel)
	defer timer.Stop()
	call.makeRoom = func(bytes int64) (err error) {
		for err == nil && request.Hold.outgrown(bytes) {
			timer.Stop()
			left := time.Until(due)
			var waited bool
			waited, err = request.Hold.grow(timed)
			call.paused = call.paused || waited
			due = time.Now().Add(left)
			timer.Reset(left)
		}
		return err
	}

	collector := c.base.Clone()
	collector.Context = context.WithValue(egress.SendOnce(timed), exchangeKey{}, call)
	collector.OnResponse(func(r *colly.Response) { call.Body = r.Body })
	err := collector.Request(http.MethodGet, request.URL, nil, nil, c.headers(request))
	switch {
	case err == nil:
		return call.Response, nil
	case ctx.Err() != nil:
		return Response{}, ctx.Err()
	case timed.Err() != nil:
		err = context.DeadlineExceeded
	}
	return call.Response, c.explain(err, call.Status != 0)
}

func (c *Client) headers(request Request) http.Header {
	header := http.Header{
		"User-Agent":      {cmp.Or(c.identity.UserAgent, defaultUserAgent)},
		"Accept":          {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {"gzip, deflate, br, zstd"},
	}
	for name, values := range request.Header {
		header[name] = values
	}
	return header
}

// transport hides the real reply headers from colly, which would otherwise decompress without bound, transcode
// PDFs and follow redirects.
type transport struct{ client *Client }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	call := req.Context().Value(exchangeKey{}).(*exchange)
	t.client.Jar.send(req)
	t.client.extra.AddTo(req)
	resp, err := t.client.route.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	t.client.Jar.receive(req.URL, resp.Header)
	call.Status, call.Response.Header = resp.StatusCode, resp.Header
	if err := call.openBody(resp); err != nil {
		resp.Body.Close()
		return nil, err
	}
	resp.Header, resp.Uncompressed = http.Header{}, true
	return resp, nil
}

// Redirect gives the Location of a reply that a browser would follow.
func (r Response) Redirect() (location string, ok bool) {
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		location = escapeStrayBytes(r.Header.Get("Location"))
	}
	return location, location != ""
}

// escapeStrayBytes percent-encodes the non-ASCII bytes of a URL that is not UTF-8, since parsing would replace them.
func escapeStrayBytes(location string) string {
	if utf8.ValidString(location) {
		return location
	}
	var escaped []byte
	for _, b := range []byte(location) {
		if b < utf8.RuneSelf {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

// RetryAfter reads that header, as seconds or as a date. A date is measured
// against the server's own clock.
func (r Response) RetryAfter() (time.Duration, bool) {
	const longest = 365 * 24 * 60 * 60 // seconds; keeps the duration from overflowing
	value := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second)), true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(0, until.Sub(now)), true
}

// StatusLine gives the status with its usual words, as in "404 Not Found".
func (r Response) StatusLine() string {
	if words := http.StatusText(r.Status); words != "" {
		return fmt.Sprintf("%d %s", r.Status, words)
	}
	return strconv.Itoa(r.Status)
}
