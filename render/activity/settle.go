package activity

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// settleLimit ends the wait for a page that never stops starting new work.
	settleLimit = 10 * time.Second
	// For a page that shows nothing yet, Settle waits bareLimit if it has a slow timer or a stream, and bareGrace
	// if it has no detectable work.
	bareLimit = 6 * time.Second
	bareGrace = 300 * time.Millisecond
	// slowLimit ends SettleFully's wait for a request that may be a long poll.
	slowLimit = 15 * time.Second
	// defaultLimit applies when the context has no deadline.
	defaultLimit = 30 * time.Second
	// recheckPause is the time between checks of a page that has no event to wait for.
	recheckPause = 50 * time.Millisecond
	// readReserve is the part of the caller's time that is left for reading a page that is still busy.
	readReserve = 0.2
)

// quietScript calls into watch.js. That is absent from a document that began before tracking did.
const quietScript = `(since, deadline) => window[Symbol.for('swarmtab.quiet')]?.(since, deadline)`

// Mark is a moment. Settle waits only for work that began after it.
type Mark struct{ at time.Time }

// Mark returns the present moment. Take it before the input or navigation.
func (t *Tracker) Mark() Mark {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests.forgetFinished()
	if _, wanted := t.requests.open[wantedNavigation]; !wanted && !t.navigating {
		t.refreshes.endChain()
	}
	return Mark{time.Now()}
}

// Settle waits until the work that began after since is over. A navigation may take as long as ctx allows. If a new
// page says that it is loading, its requests may take 80% of that. Other work gets 10 seconds. It is not an error if
// the page is still busy then. A page that is stuck or blocked by a dialog blocks Settle until ctx ends.
func (t *Tracker) Settle(ctx context.Context, since Mark) error {
	if err := t.await(ctx, since, time.Time{}); err != nil {
		return err
	}
	began, limit := time.Now(), defaultLimit
	if end, ok := ctx.Deadline(); ok {
		limit = time.Duration(float64(end.Sub(began)) * (1 - readReserve))
	}
	deadline := began.Add(min(settleLimit, limit))
	for {
		if err := t.await(ctx, since, deadline); err != nil {
			return err
		}
		before := t.progress()
		page, err := chrome.Eval[signs](ctx, t.tab, quietScript, since.at.UnixMilli(), deadline.UnixMilli())
		// Chromium refuses the call when the document is replaced under it.
		_, replaced := errors.AsType[*cdproto.Error](err)
		if err != nil && !replaced {
			return err
		}
		after, waited := t.progress(), time.Since(began)
		t.noteUnsettled(page.Busy || waited >= limit || after.begun != before.begun)
		switch {
		case waited >= limit:
			return nil
		case after.begun != before.begun && time.Now().Before(deadline):
			continue
		case replaced, page.promiseMore(before, waited):
			time.Sleep(recheckPause)
		default:
			return nil
		}
	}
}

// SettleFully is Settle that also waits for the data that the page has asked for since, however slow it is, up to slowLimit.
func (t *Tracker) SettleFully(ctx context.Context, since Mark) error {
	for {
		if err := t.Settle(ctx, since); err != nil || !t.awaitsData(since.at) || time.Since(since.at) > slowLimit {
			return err
		}
		time.Sleep(recheckPause)
	}
}

// AwaitsReply reports whether the site has yet to answer something that the page has sent it since, such as a form.
func (t *Tracker) AwaitsReply(since Mark) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, req := range t.requests.open {
		if req.submits && !req.started.Before(since.at) {
			return true
		}
	}
	return false
}

// Unsettled reports whether the page was still at work when the last Settle ended, or still waits for data.
func (t *Tracker) Unsettled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.unsettled || t.requests.awaitData(time.Time{})
}

// Refusals counts the document's requests for data that were answered with an error other than 404.
func (t *Tracker) Refusals() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.requests.refusals
}

func (t *Tracker) noteUnsettled(unsettled bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unsettled = unsettled
}

func (t *Tracker) awaitsData(since time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.requests.awaitData(since)
}

// signs are what watch.js sees in a page when its wait ends. All but Busy are for a new page only.
type signs struct {
	// Busy is set if work is left that adds to the page.
	Busy bool
	// Bare is set if the page shows nothing, or little besides a loading message.
	Bare        bool
	SaysLoading bool
	HasTimers   bool
}

func (s signs) promiseMore(network progress, waited time.Duration) bool {
	switch {
	case network.unanswered && (s.Bare || s.SaysLoading):
		return true
	case s.HasTimers || network.streamed:
		return s.Bare && waited < bareLimit
	}
	return s.Bare && waited < bareGrace
}

type progress struct {
	begun                int
	unanswered, streamed bool
}

func (t *Tracker) progress() progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return progress{begun: t.begun, streamed: t.requests.streamed, unanswered: t.requests.awaitData(time.Time{})}
}

// await waits for the navigation under way, and until deadline for the requests that began after since.
func (t *Tracker) await(ctx context.Context, since Mark, deadline time.Time) error {
	for {
		t.mu.Lock()
		navigating, changed := t.navigating && !t.navigationBegan.Before(since.at), t.changed
		left := min(time.Until(t.requests.heldUntil(since.at)), time.Until(deadline))
		t.mu.Unlock()
		if !navigating && left <= 0 {
			return nil
		}
		var outOfPatience <-chan time.Time
		if !navigating {
			outOfPatience = time.After(left)
		}
		select {
		case <-changed:
		case <-outOfPatience:
		case <-t.tab.Done():
			return t.tab.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
