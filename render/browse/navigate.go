package browse

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/secret"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// stuckAfter is how long a page may take to evaluate a trivial script before it is assumed to be in an endless loop.
const stuckAfter = 3 * time.Second

// Open loads an http or https URL in the active tab. The receipt reports any download, or dialog that blocks the load.
func (d *Driver) Open(ctx context.Context, url string) (Receipt, error) {
	if err := d.replaceIfStuck(ctx); err != nil {
		return Receipt{}, err
	}
	receipt, err := d.act(ctx, action{verb: "open " + url, arrives: true, send: func(ctx context.Context, t *tab) (hit control.Hit, err error) {
		if err := d.currentRoute().Check(ctx, url); err != nil {
			return hit, err
		}
		// Tab.Navigate would abandon the load when a leave-page dialog interrupts it.
		hit.Sent = true
		reply, err := cdp.Call(ctx, t, page.Navigate, page.NavigateParams{URL: url})
		if err == nil && reply.ErrorText == "net::ERR_ABORTED" && !reply.IsDownload {
			err = &render.NetworkError{URL: url, Reason: "it sent no page to show"}
		}
		return hit, err
	}})
	if err == nil {
		err = receipt.LoadError
	}
	return receipt, err
}

// replaceIfStuck moves the active tab's ID to a new tab if its page no longer answers, since such a page
// cannot even navigate away.
func (d *Driver) replaceIfStuck(ctx context.Context) error {
	var stuck *tab
	err := d.useFor(ctx, stuckAfter+time.Second, func(ctx context.Context, t *tab) error {
		chrome.Send(t.Target, page.StopLoading, cdp.Empty{})
		probe, cancel := context.WithTimeout(ctx, stuckAfter)
		defer cancel()
		if _, err := cdp.Call(probe, t, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}); errors.Is(err, context.DeadlineExceeded) {
			stuck = t
		}
		return nil
	})
	if stuck == nil {
		return err
	}
	d.opening.Lock()
	defer d.opening.Unlock()
	fresh, err := d.addTab(ctx)
	if err != nil {
		return err
	}
	stuck.Close()
	d.update(func() {
		d.forget(stuck)
		fresh.id = stuck.id
		d.report(event{note: fmt.Sprintf("The page in tab %s had stopped answering, so the tab was replaced and its history is gone.", stuck.id)})
	})
	return nil
}

// Granted reports whether the owner lets the agent through a gate to target.
// A nil Granted lets everything through.
type Granted func(target string) bool

// UngrantedError stops an operation before it does something that is gated.
// Once Target has been granted, the operation can be tried again.
type UngrantedError struct{ Target string }

func (e *UngrantedError) Error() string { return "the owner has not granted " + e.Target }

// ErrorCode implements errcode.Coded.
func (*UngrantedError) ErrorCode() errcode.Code { return errcode.Denied }

func (g Granted) require(target string) error {
	if g != nil && !g(target) {
		return &UngrantedError{target}
	}
	return nil
}

// Step is a move through a tab's history.
type Step int

// The steps.
const (
	Back Step = iota - 1
	Reload
	Forward
)

func (s Step) String() string { return [...]string{"go back", "reload", "go forward"}[s-Back] }

// Go moves through the active tab's history. If that would post a form again,
// resubmit must grant the form's address.
func (d *Driver) Go(ctx context.Context, step Step, resubmit Granted) (Receipt, error) {
	receipt, err := d.act(ctx, action{verb: step.String(), arrives: true, send: func(ctx context.Context, t *tab) (hit control.Hit, err error) {
		entry, posts, err := t.history.plan(ctx, t, step)
		if err != nil {
			return hit, err
		}
		if address, _, _ := strings.Cut(entry.URL, "#"); posts {
			if err := resubmit.require(secret.Scrub(d.secrets.Hide(address))); err != nil {
				return hit, err
			}
		}
		hit.Sent = true
		reload := func() error { return t.travel(ctx, page.Reload.Method, page.ReloadParams{}) }
		if step == Reload {
			return hit, reload()
		}
		err = t.travel(ctx, page.NavigateToHistoryEntry.Method, page.NavigateToHistoryEntryParams{EntryID: entry.ID})
		if err == nil && posts && t.Document().Failure == "net::ERR_CACHE_MISS" {
			err = reload() // otherwise Chromium shows a posted page only from its cache
		}
		return hit, err
	}})
	if err == nil {
		err = receipt.LoadError
	}
	return receipt, err
}

// travel runs a history command and waits for the tab to navigate, since the command returns before that.
func (t *tab) travel(ctx context.Context, method string, params any) error {
	mark := t.Mark()
	moved := make(chan struct{}, 1)
	signal := func(frame cdp.FrameID) {
		if frame == cdp.FrameID(t.Info.TargetID) && len(moved) == 0 {
			moved <- struct{}{}
		}
	}
	defer chrome.On(t.Target, page.FrameNavigated, func(ev page.EventFrameNavigated) { signal(ev.Frame.ID) })()
	defer chrome.On(t.Target, page.NavigatedWithinDocument, func(ev page.EventNavigatedWithinDocument) { signal(ev.FrameID) })()
	defer chrome.On(t.Target, page.FrameStoppedLoading, func(ev page.EventFrameStoppedLoading) { signal(ev.FrameID) })()
	if err := t.Call(ctx, method, params, nil); err != nil {
		return err
	}
	select {
	case <-moved:
	case <-time.After(stuckAfter): // a step within a frame fires no top-level event, and Settle waits for a slow step
	case <-ctx.Done():
	}
	return t.Settle(ctx, mark)
}
