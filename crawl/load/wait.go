package load

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fair"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (l *Loader) claimant(u scope.URL) fair.Claimant {
	return fair.Claimant{Call: l.env.Call || l.options.Awaited, Owner: l.env.Owner, Host: u.Site()}
}

// limitWait bounds an awaited page's wait for something that other pages are using. A job's page waits without limit,
// or its row would depend on what else was running.
func (l *Loader) limitWait(ctx context.Context, limit time.Duration, what string) (context.Context, context.CancelFunc) {
	if !l.options.Awaited {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, limit,
		errcode.Errorf(errcode.Timeout, "other pages kept %s busy for too long; try again, or the owner can raise page_seconds", what))
}

// awaitRoom takes units of a pool for the page. For an awaited page, the wait is part of its time.
func (l *Loader) awaitRoom(ctx context.Context, c *Content, pool *fair.Pool, units int, what string) (release func(), err error) {
	began := time.Now()
	waiting, cancel := l.limitWait(ctx, l.timeLeft(c), what)
	defer cancel()
	release, _, err = pool.Acquire(waiting, l.claimant(c.URL), units)
	c.spent += time.Since(began)
	if ctx.Err() != nil {
		if err == nil {
			release()
		}
		return nil, ctx.Err()
	}
	return release, err
}

// awaitHost is awaitTurn with a limit for an awaited page.
func (l *Loader) awaitHost(ctx context.Context, u scope.URL) (release func(), err error) {
	waiting, cancel := l.limitWait(ctx, l.options.Timeout, "the connections to the site")
	defer cancel()
	if release, err = l.awaitTurn(waiting, u); err != nil && ctx.Err() == nil && waiting.Err() != nil {
		err = context.Cause(waiting)
	}
	return release, err
}

// timeLeft is how long the next step of decoding may take. A job's page has the whole timeout for each.
func (l *Loader) timeLeft(c *Content) time.Duration {
	if !l.options.Awaited {
		return l.options.Timeout
	}
	return l.options.Timeout - c.spent
}
