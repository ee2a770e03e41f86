package crawl

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

const (
	// A site that is down is tried every probeEvery, for up to probeFor, before the crawl pauses.
	probeEvery, probeFor = 250 * time.Millisecond, 1500 * time.Millisecond
	// maxRevisits bounds the visits to one page while the site keeps going down and coming back.
	maxRevisits = 3
)

var errDataFailed = &fetch.Error{Cause: errors.New("the page could not get its data"), Connection: true}

// outageWatch distinguishes a page's own failure from an outage of the whole site. No answer, a 429 or a 5xx becomes a
// row only if the site answers afterwards, so an outage produces no failed row, however few pages are left.
type outageWatch struct {
	// recoveries counts the times that the site was found down and then up again.
	recoveries atomic.Int64

	mu     sync.Mutex // one probe covers all failures from before it began
	probed time.Time
	down   error
}

func (j *job) visitThroughOutage(ctx context.Context, t task) *outcome {
	for revisits := 0; ; revisits++ {
		recoveries := j.outage.recoveries.Load()
		out := j.visitPage(ctx, t)
		if !fetch.Unreachable(out.trouble) {
			return out
		}
		if closesHost(out.trouble) {
			out.halt = j.judgeClosure(ctx, out)
			return out
		}
		if j.isStart(t) && !j.startWorked {
			return j.haltingForProxy(out)
		}
		if cause := j.siteDown(ctx, time.Now()); cause != nil {
			out.halt = cmp.Or[error](j.haltForProxy(cause), pauseFor(cause))
			return out
		}
		if j.outage.recoveries.Load() == recoveries {
			return out
		}
		if revisits == maxRevisits {
			out.halt = pauseError{note: "The site keeps going down. No page was lost; resume when it is steady."}
			return out
		}
	}
}

func pauseFor(cause error) pauseError {
	if closesHost(cause) {
		return pauseError{"The site asked for a long pause in requests (Retry-After). No page was lost; resume when that is over.", fetch.ClosedUntil(cause)}
	}
	return pauseError{note: "The site is down (" + cause.Error() + "). No page was lost; resume when it is back."}
}

// haltingForProxy ends the run before a page that failed because the space's proxy serves no site.
func (j *job) haltingForProxy(out *outcome) *outcome {
	if egress.ProxyUnusable(out.trouble) {
		out.halt = j.haltForProxy(out.trouble)
	}
	return out
}

// haltForProxy returns what ends the run if cause is a failure of the space's proxy, and otherwise nil.
func (j *job) haltForProxy(cause error) error {
	failure, ok := errors.AsType[*egress.ProxyError](cause)
	switch {
	case !ok:
		return nil
	case j.env.Unresumable:
		return failure
	}
	return pauseError{note: "The job cannot go on because " + failure.Error() + ". No page was lost; resume when that is put right."}
}

// probeAfterRest looks at the site before a page that it turned away is asked for again. The rest that follows such a
// reply may outlast the outage, and the probe after the second try would then never see the site down.
func (j *job) probeAfterRest(ctx context.Context, reply fetch.Response) error {
	if load.RestAskedBy(reply) == 0 {
		return nil
	}
	return j.siteDown(ctx, time.Now())
}

// siteDown returns why the site counts as down, or nil if it has answered since failedAt.
func (j *job) siteDown(ctx context.Context, failedAt time.Time) error {
	w := &j.outage
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down != nil || w.probed.After(failedAt) {
		return w.down
	}
	for first := time.Now(); ; {
		wasDown := w.down != nil
		w.probed = time.Now()
		if w.down = j.probe(ctx, j.witness()); w.down == nil && wasDown {
			w.recoveries.Add(1)
		}
		if w.down == nil || time.Since(first) > probeFor || pace.Sleep(ctx, probeEvery) != nil {
			return w.down
		}
	}
}

// witness is a URL that has answered before: the start URL, or else robots.txt, without which nothing is crawled.
func (j *job) witness() scope.URL {
	if j.startWorked {
		return j.home
	}
	return scope.URL{Scheme: j.home.Scheme, Host: j.home.Host, Path: "/robots.txt"}
}

// probe returns u's failure, if it is one that an outage may cause.
func (j *job) probe(ctx context.Context, u scope.URL) error {
	harmless := func(_ context.Context, to scope.URL) error {
		if harm := j.harmOfAddress(to); harm != frontier.Unknown && to != u {
			return skipError(harm)
		}
		return nil
	}
	page, err := j.loader.Download(ctx, load.Request{URL: u, Allow: harmless, Wants: load.NoBody, NoRetry: true})
	if err == nil {
		err = page.Refusal()
	}
	if fetch.Unreachable(err) {
		return err
	}
	return nil
}
