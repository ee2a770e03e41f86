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
	// placeholderPatience is how long a page that only says "loading" is given
	// for work that we cannot see, such as a slow interval.
	placeholderPatience = 3 * time.Second
	// recheckPause spaces the looks at a page that gives no sign to wait for.
	recheckPause = 50 * time.Millisecond
	// readReserve is the part of the caller's time that is left for reading a page that is still busy.
	readReserve = 0.2
)

// quietScript calls into watch.js, which a document that we did not see begin lacks.
const quietScript = `(since, deadline) => window[Symbol.for('swarmtab.quiet')]?.(since, deadline)`

// Mark is a moment. Settle waits only for work that began after it.
type Mark struct{ at time.Time }

// Mark returns the present moment. Take it before the input or navigation.
func (t *Tracker) Mark() Mark {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests.forgetFinished()
	return Mark{time.Now()}
}

// Settle waits until the work that began after since is over: for a navigation
// as long as ctx allows, and for anything else at most 10 seconds, or 80% of the
// time that ctx has left. A page that is still busy then is no error. A page
// that does not answer, being stuck or behind a dialog, holds Settle until ctx ends.
func (t *Tracker) Settle(ctx context.Context, since Mark) error {
	if err := t.await(ctx, since, time.Time{}); err != nil {
		return err
	}
	began := time.Now()
	deadline := began.Add(settleLimit)
	if end, ok := ctx.Deadline(); ok {
		deadline = began.Add(min(settleLimit, time.Duration(float64(end.Sub(began))*(1-readReserve))))
	}
	for {
		if err := t.await(ctx, since, deadline); err != nil {
			return err
		}
		before, _ := t.progress()
		state, err := chrome.Eval[struct{ Placeholder bool }](ctx, t.tab, quietScript, since.at.UnixMilli(), deadline.UnixMilli())
		// Chromium refuses the call when the document is replaced under it.
		_, replaced := errors.AsType[*cdproto.Error](err)
		if err != nil && !replaced {
			return err
		}
		after, unanswered := t.progress()
		switch {
		case time.Now().After(deadline):
			return nil
		case after != before:
			continue
		case replaced, state.Placeholder && (unanswered || time.Since(began) < placeholderPatience):
			time.Sleep(recheckPause)
		default:
			return nil
		}
	}
}

func (t *Tracker) progress() (begun int, unanswered bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.begun, len(t.requests.open) > 0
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
