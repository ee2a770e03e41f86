package load

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxRedirects is the number that browsers follow.
const maxRedirects = 20

// Download gets a URL by HTTP alone, whatever MaxAge is, and leaves its body as it
// came. A reply of any status is a success.
func (l *Loader) Download(ctx context.Context, r Request) (Page, error) {
	c := &Content{Page: Page{URL: r.URL}}
	err := l.download(ctx, c, r)
	l.endTrail(c, r, err)
	return c.Page, err
}

// download follows redirects from c.URL and leaves the last reply in c.
func (l *Loader) download(ctx context.Context, c *Content, r Request) error {
	asked, timeLeft := c.URL, l.options.Timeout
	for hops := 0; ; {
		if err := r.check(ctx, c.URL); err != nil {
			return err
		}
		spent, err := l.request(ctx, c, r, timeLeft)
		if pause, worthIt := l.retryAfter(c.Response, err); worthIt && !r.NoRetry {
			r.NoRetry = true
			if err := pace.Sleep(ctx, pause); err != nil {
				return err
			}
			if err := r.beforeRetry(ctx, c.Response); err != nil {
				return err
			}
			continue
		}
		c.spent += spent
		l.noteReply(c, r, err)
		location, redirects := c.Redirect()
		if err != nil || !redirects {
			return err
		}
		next, ok := scope.Resolve(c.URL.String(), location)
		if !ok {
			return errcode.Errorf(errcode.Denied, "the page redirects to %.200q, which is not an http or https URL", location)
		}
		if hops++; hops > maxRedirects {
			c.URL = asked
			return errcode.Errorf(errcode.Network, "the page redirects in a loop, or more than %d times", maxRedirects)
		}
		next.Route = cmp.Or(next.Route, c.URL.Route)
		c.URL, timeLeft = next, timeLeft-spent
		if l.env.Before != nil {
			there, _ := l.env.Before.Find(ctx, next.String()) // without it, the request is not conditional
			r.Before = cmp.Or(there, r.Before)
		}
	}
}

// request waits for a turn at the host and makes one GET.
func (l *Loader) request(ctx context.Context, c *Content, r Request, timeout time.Duration) (spent time.Duration, err error) {
	u := c.URL
	request := fetch.Request{
		URL: addressOf(u), Timeout: timeout, MaxBytes: cmp.Or(r.MaxBytes, l.options.MaxBodyBytes), Truncate: r.Truncate,
		Wants: func(kind fetch.Kind) bool { return r.Wants(u, kind) }, Hold: &c.hold,
	}
	c.hold.Release() // avoids a deadlock with a request that holds a turn and waits for room
	c.hold.Bulk, c.hold.For = r.bulk, l.claimant(u)
	release, err := l.awaitHost(ctx, u)
	if err != nil {
		return 0, err
	}
	defer release()
	began := time.Now()
	c.Response, err = l.getIfChanged(ctx, request, r)
	c.forwarded = l.env.Route.Forwards(u.Scheme)
	l.restHost(u, c.Response)
	return time.Since(began), err
}

// addressOf is the URL as it is sent. Unescaped, | and ^ make net/url re-escape the whole path, which turns %2F into a slash.
func addressOf(u scope.URL) string {
	u.Path = strings.ReplaceAll(strings.ReplaceAll(u.Path, "|", "%7C"), "^", "%5E")
	return u.Document().String()
}
