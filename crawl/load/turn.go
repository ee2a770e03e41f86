package load

import (
	"context"
	"net/http"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// retryPause comes before the one retry of a failed request.
	retryPause = 100 * time.Millisecond
	// defaultRest is the pause after a 429 or 503 that does not say how long to wait.
	defaultRest = 500 * time.Millisecond
	// maxRest is the longest Retry-After that a job waits for. A longer one counts as the site being down.
	maxRest = 5 * time.Minute
)

func (l *Loader) awaitTurn(ctx context.Context, u scope.URL) (release func(), err error) {
	want := pace.Want{Concurrency: l.options.Concurrency}
	if l.options.Delay != nil {
		want.Delay = l.options.Delay(u)
	}
	if l.options.Awaited {
		want.Patience = l.options.Timeout
	}
	return l.env.Shared.hosts.Acquire(ctx, u.Site(), want)
}

// restHost pauses requests to a host that asked for that. Call it before giving up the turn.
func (l *Loader) restHost(u scope.URL, reply fetch.Response) {
	if rest := restAskedBy(reply); rest > maxRest {
		l.env.Shared.hosts.Rest(u.Site(), defaultRest)
	} else if rest > 0 {
		l.env.Shared.hosts.Rest(u.Site(), rest)
	}
}

func restAskedBy(reply fetch.Response) time.Duration {
	if reply.Status != http.StatusTooManyRequests && reply.Status != http.StatusServiceUnavailable {
		return 0
	}
	if asked, ok := reply.RetryAfter(); ok {
		return asked
	}
	return defaultRest
}

// retryAfter tells whether a second try could go better. A timeout has used up the page's time.
func (l *Loader) retryAfter(reply fetch.Response, err error) (pause time.Duration, worthIt bool) {
	if err != nil {
		return retryPause, fetch.Unreachable(err) && errcode.Of(err) != errcode.Timeout
	}
	switch reply.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if l.options.Awaited {
			return 0, restAskedBy(reply) < min(l.options.Timeout, maxRest)
		}
		return 0, restAskedBy(reply) <= maxRest // restHost has already set the wait
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout:
		return retryPause, true
	}
	return 0, false
}
