package load

import (
	"context"
	"errors"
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
	// maxRest is the longest Retry-After that a job waits for. After a longer one, requests to the host fail unsent.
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
	release, err = l.env.Shared.hosts.Acquire(ctx, u.Site(), want)
	if closed, ok := errors.AsType[*pace.ClosedError](err); ok {
		return nil, &fetch.Error{Cause: err, Connection: true, ClosedUntil: closed.Until}
	}
	return release, err
}

// EndClosure ends early, for every job, the long pause that u's host has asked for.
func (l *Loader) EndClosure(u scope.URL) { l.env.Shared.hosts.ReopenHost(u.Site()) }

// restHost pauses requests to a host that asked for that. Call it before giving up the turn.
func (l *Loader) restHost(u scope.URL, reply fetch.Response) {
	if rest := RestAskedBy(reply); rest > maxRest {
		l.env.Shared.hosts.CloseHost(u.Site(), closureEnd(rest))
	} else if rest > 0 {
		l.env.Shared.hosts.Rest(u.Site(), rest)
	}
}

// closureEnd rounds up to a whole second.
func closureEnd(rest time.Duration) time.Time {
	return time.Now().Add(rest + time.Second).UTC().Truncate(time.Second)
}

// RestAskedBy returns how long a reply asks its host to be left alone.
func RestAskedBy(reply fetch.Response) time.Duration {
	if !Strained(reply.Status) {
		return 0
	}
	if asked, ok := reply.RetryAfter(); ok {
		return asked
	}
	if reply.Status == http.StatusTooManyRequests || reply.Status == http.StatusServiceUnavailable {
		return defaultRest
	}
	return 0
}

// Strained reports whether a status may tell of the whole site's state, and not of one page's.
func Strained(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// retryAfter tells whether a second try could go better. A timeout has used up the page's time.
func (l *Loader) retryAfter(reply fetch.Response, err error) (pause time.Duration, worthIt bool) {
	if err != nil {
		return retryPause, fetch.Unreachable(err) && errcode.Of(err) != errcode.Timeout
	}
	if rest := RestAskedBy(reply); rest > maxRest || l.options.Awaited && rest >= l.options.Timeout {
		return 0, false
	}
	switch reply.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return 0, true // restHost has already set the wait
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout:
		return retryPause, true
	}
	return 0, false
}
