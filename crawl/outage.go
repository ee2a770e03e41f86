package crawl

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/pace"
)

const (
	// A start URL that does not answer is tried every probeEvery, for up to probeFor, before the crawl pauses.
	probeEvery, probeFor = 250 * time.Millisecond, 1500 * time.Millisecond
	// maxRevisits bounds the visits to one page while the site keeps going down and coming back.
	maxRevisits = 3
)

// outageWatch distinguishes a page's own failure from an outage of the whole site. A connection failure becomes a row
// only if the start URL answers afterwards, so an outage never produces a failed row, however few pages are left.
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
		if t.position == 0 || !fetch.Unreachable(out.failure) {
			return out
		}
		if cause := j.siteDown(ctx, time.Now()); cause != nil {
			out.halt = pauseError("The site stopped answering (" + cause.Error() + "). No page was lost; resume when it is back.")
			return out
		}
		if j.outage.recoveries.Load() == recoveries {
			return out
		}
		if revisits == maxRevisits {
			out.halt = pauseError("The site keeps going down. No page was lost; resume when it is steady.")
			return out
		}
	}
}

// siteDown returns why the start URL cannot be reached, or nil if it has answered since failedAt.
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
		if w.down = j.probe(ctx); w.down == nil && wasDown {
			w.recoveries.Add(1)
		}
		if w.down == nil || time.Since(first) > probeFor || pace.Sleep(ctx, probeEvery) != nil {
			return w.down
		}
	}
}

func (j *job) probe(ctx context.Context) error {
	page, err := j.loader.Download(ctx, load.Request{URL: j.home, Wants: load.NoBody, NoRetry: true})
	if err == nil {
		err = page.Refusal()
	}
	if fetch.Unreachable(err) {
		return err
	}
	return nil
}
