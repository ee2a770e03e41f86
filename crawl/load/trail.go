package load

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// secretHeaders are never kept, whichever side sent them.
var secretHeaders = []string{"Cookie", "Set-Cookie", "Set-Cookie2", "Authorization", "Proxy-Authorization"}

// visitorOf changes when an identity logs in or out.
func visitorOf(env Env) [16]byte {
	encoded, _ := json.Marshal([]any{env.Owner, env.Identity}) // strings and numbers always encode
	sum := sha256.Sum256(encoded)
	return [16]byte(sum[:16])
}

// replyOf also leaves out the identity's own headers, which a site may send back.
func (l *Loader) replyOf(url string, response fetch.Response, unread bool) kept.Reply {
	header := make(http.Header, len(response.Header))
	for name, values := range response.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	for _, name := range secretHeaders {
		header.Del(name)
	}
	for _, own := range l.env.Identity.Headers {
		header.Del(own.Name)
	}
	return kept.Reply{URL: url, Status: response.Status, Header: header, ContentType: response.ContentType, Body: response.Body, Unread: unread}
}

func responseOf(reply *kept.Reply) fetch.Response {
	return fetch.Response{Status: reply.Status, Header: reply.Header, ContentType: reply.ContentType, Kind: fetch.KindOf(reply.ContentType), Body: reply.Body}
}

// noteReply adds c's response, which came by HTTP with that error, to the trail.
func (l *Loader) noteReply(c *Content, r Request, err error) {
	if r.Trail == nil || c.Status == 0 {
		return
	}
	_, redirects := c.Redirect()
	cut := r.Truncate && int64(len(c.Body)) >= r.MaxBytes
	unread := err != nil || redirects || cut || len(c.Body) == 0 && !r.Wants(c.URL, c.Kind)
	reply := l.replyOf(addressOf(c.URL), c.Response, unread)
	var names []string
	if last := r.Before.Last(); last != nil {
		names = slices.Clone(last.CookieNames) // a 304 has left none in the header
	}
	for _, line := range c.Header.Values("Set-Cookie") {
		name, _, _ := strings.Cut(line, "=")
		names = append(names, strings.TrimSpace(name))
	}
	reply.CookieNames = l.inJar(names, reply.URL)
	r.Trail.Replies = append(r.Trail.Replies, reply)
}

// noteRendered adds c, which the browser gave, to the trail.
func (l *Loader) noteRendered(c *Content, r Request) {
	if r.Trail != nil {
		r.Trail.Rendered = new(l.replyOf(c.URL.String(), c.Response, false))
		r.Trail.DataFailed, r.Trail.Truncated, r.Trail.Unsettled = c.DataFailed, c.Truncated, c.Unsettled
	}
}

// endTrail leaves out a failure that came of decoding the reply, since decoding it again will tell.
func (l *Loader) endTrail(c *Content, r Request, err error) {
	t := r.Trail
	if t == nil {
		return
	}
	t.URL, t.FinalURL, t.At, t.Render, t.Visitor = r.URL.String(), c.URL.String(), time.Now(), l.options.Render, l.visitor()
	if t.Steps = l.options.steps(); c.spared {
		t.Render = RenderNever // so that a reader with other wants still renders it
	}
	if err != nil && !errors.Is(err, c.unreadable) {
		t.Failure = errcode.Describe(err)
	}
}
