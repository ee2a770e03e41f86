package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxRedirects is the number that browsers follow.
	maxRedirects = 20
	// retryPause comes before the one retry of a failed request.
	retryPause = 100 * time.Millisecond
	// defaultRest follows a 429 or 503 that does not say how long to wait.
	defaultRest = 500 * time.Millisecond
	// maxRest is the longest Retry-After that a job sits out. A longer one counts as the site being down.
	maxRest = 5 * time.Minute
)

// trip is the terms of one download, redirects included.
type trip struct {
	// address is the URL for a browser, with any fragment.
	address string
	// allow, if set, may refuse each URL before it is requested.
	allow func(context.Context, scope.URL) error
	wants func(scope.URL, fetch.Kind) bool
	// maxBytes replaces the owner's bound on a body, and truncate keeps what fits.
	maxBytes int64
	truncate bool
	// conditional consults the job's Memory.
	conditional bool
	// noRetry sends each request just once.
	noRetry bool
	// bulk, if set, is where a large body waits for room. The page must then be released.
	bulk *fetch.Bulk
}

func (t trip) check(ctx context.Context, u scope.URL) error {
	if t.allow == nil {
		return nil
	}
	return t.allow(ctx, u)
}

func anyBody(scope.URL, fetch.Kind) bool { return true }

func textBody(_ scope.URL, kind fetch.Kind) bool { return kind != fetch.Binary }

// download follows redirects from p.url and leaves the last reply in p. The
// page's timeout covers all its hops, but no waiting for a turn.
func (j *job) download(ctx context.Context, p *page, t trip) error {
	asked, timeLeft := p.url, j.limits.PageTimeout
	for hops := 0; ; {
		if err := t.check(ctx, p.url); err != nil {
			return err
		}
		spent, err := j.request(ctx, p, t, timeLeft)
		if pause, worthIt := j.retryAfter(p.Response, err); worthIt && !t.noRetry {
			t.noRetry = true
			if err := sleep(ctx, pause); err != nil {
				return err
			}
			continue
		}
		location, redirects := p.Redirect()
		if err != nil || !redirects {
			return err
		}
		next, ok := scope.Resolve(p.url.String(), location)
		if !ok {
			return errcode.Errorf(errcode.Denied, "the page redirects to %.200q, which is not an http or https URL", location)
		}
		if hops++; hops > maxRedirects {
			p.url = asked
			return errcode.Errorf(errcode.Network, "the page redirects in a loop, or more than %d times", maxRedirects)
		}
		next.Route = cmp.Or(next.Route, p.url.Route)
		p.url, timeLeft = next, timeLeft-spent
	}
}

// request makes one GET in its turn at the host.
func (j *job) request(ctx context.Context, p *page, t trip, timeout time.Duration) (spent time.Duration, err error) {
	u, sent := p.url, p.url.Document()
	// Left as they are, these make net/url escape the path anew, and %2F becomes a slash.
	sent.Path = strings.ReplaceAll(strings.ReplaceAll(sent.Path, "|", "%7C"), "^", "%5E")
	request := fetch.Request{
		URL: sent.String(), Timeout: timeout, MaxBytes: cmp.Or(t.maxBytes, j.limits.MaxBodyBytes), Truncate: t.truncate,
		Wants: func(kind fetch.Kind) bool { return t.wants(u, kind) }, Hold: &p.hold,
	}
	p.hold.Release() // or it could wait for a turn that another body keeps while waiting for room
	p.hold.Bulk = t.bulk
	release, err := j.turn(ctx, u)
	if err != nil {
		return 0, err
	}
	defer release()
	began := time.Now()
	if t.conditional && j.env.Memory != nil {
		p.Response, err = j.getIfChanged(ctx, request)
	} else {
		p.Response, err = j.client.Get(ctx, request)
	}
	j.heed(u, p.Response)
	return time.Since(began), err
}

func (j *job) turn(ctx context.Context, u scope.URL) (release func(), err error) {
	want := pace.Want{
		Concurrency: j.spec.Concurrency,
		Delay:       max(time.Duration(j.spec.DelayMS)*time.Millisecond, j.robots.delay(u)),
	}
	if j.spec.Kind == KindScrape {
		want.Patience = j.limits.PageTimeout
	}
	return j.env.Shared.hosts.Acquire(ctx, u.Site(), want)
}

// heed rests a host that asked for it. Call it before giving up the turn.
func (j *job) heed(u scope.URL, reply fetch.Response) {
	if rest := rest(reply); rest > maxRest {
		j.env.Shared.hosts.Rest(u.Site(), defaultRest)
	} else if rest > 0 {
		j.env.Shared.hosts.Rest(u.Site(), rest)
	}
}

func rest(reply fetch.Response) time.Duration {
	if reply.Status != http.StatusTooManyRequests && reply.Status != http.StatusServiceUnavailable {
		return 0
	}
	if asked, ok := reply.RetryAfter(); ok {
		return asked
	}
	return defaultRest
}

// retryAfter tells whether a second try could go better. A timeout has used up the page's time.
func (j *job) retryAfter(reply fetch.Response, err error) (pause time.Duration, worthIt bool) {
	if err != nil {
		failure, ok := errors.AsType[*fetch.Error](err)
		return retryPause, ok && failure.Connection && errcode.Of(err) != errcode.Timeout
	}
	switch reply.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if j.spec.Kind == KindScrape {
			return 0, rest(reply) < min(j.limits.PageTimeout, maxRest)
		}
		return 0, rest(reply) <= maxRest // the wait is the host's rest
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout:
		return retryPause, true
	}
	return 0, false
}
