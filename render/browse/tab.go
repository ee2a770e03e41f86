package browse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// tab is a render.Tab with the Driver's state for it.
type tab struct {
	*render.Tab
	// turn is held by the one call that is using the tab.
	turn     chan struct{}
	controls *control.Controller
	history  history
	told     control.Told

	// The rest is guarded by Driver.mu.
	id     string
	dialog *Dialog
	// interrupted is the start of the action that the dialog cut short, if it did.
	interrupted *actionStart
	// interrupt ends the call that holds turn.
	interrupt context.CancelCauseFunc
	// ownerUsed says that the owner has acted in the tab during this takeover.
	ownerUsed  bool
	chooser    *Chooser
	challenges []Challenge
	// answered is the request whose challenge the owner answered last.
	answered fetch.RequestID
}

// adopt registers a tab or popup before it runs any script.
func (d *Driver) adopt(opened *render.Tab) {
	t := &tab{Tab: opened, turn: make(chan struct{}, 1)}
	t.controls = opened.NewController()
	t.controls.Secrets, t.controls.Clipboard = &d.secrets, &d.clipboard
	d.update(func() {
		d.lastTab++
		t.id = fmt.Sprintf("t%d", d.lastTab)
		d.tabs = append(d.tabs, t)
		d.viewport.apply(t)
		if t.Info.OpenerID != "" || d.expected.tabs > 0 {
			d.expected.tabs = max(0, d.expected.tabs-1)
			d.report(event{tab: t})
			if d.takeover != nil {
				d.active = t // show the owner a sign-in popup
			}
		}
	})
	d.journal.Follow(t.Target, func() string {
		d.mu.Lock()
		defer d.mu.Unlock()
		return t.id
	})
	t.history.follow(t.Target)
	d.followDialogs(t)
	d.followExpected(t)
	d.followChoosers(t)
	d.followChallenges(t)
	d.followDepartures(t)
	t.OnEnd(func(ended *chrome.Target) {
		if ended == t.Target {
			d.update(func() { d.forget(t) })
		}
	})
}

// forget drops a tab that has ended. Its opener, or else the newest tab, takes its place.
func (d *Driver) forget(t *tab) {
	if !slices.Contains(d.tabs, t) {
		return
	}
	d.tabs = slices.DeleteFunc(slices.Clone(d.tabs), func(other *tab) bool { return other == t })
	if d.active != t {
		return
	}
	d.active = nil
	for _, other := range d.tabs {
		if d.active = other; other.Tab == t.Opener {
			break
		}
	}
	what := "closed"
	if !errors.Is(t.Err(), chrome.ErrClosed) {
		what = "crashed"
	}
	note := fmt.Sprintf("Tab %s %s.", t.id, what)
	if d.active != nil {
		note += fmt.Sprintf(" The active tab is now %s.", d.active.id)
	}
	d.report(event{note: note})
}

// ActiveTab returns the tab that calls go to, which is nil if there is none yet,
// and a channel that closes when that may have changed.
func (d *Driver) ActiveTab() (*render.Tab, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.active == nil {
		return nil, d.changed
	}
	return d.active.Tab, d.changed
}

// current returns the active tab, opening a blank one if there is none.
func (d *Driver) current(ctx context.Context) (*tab, error) {
	d.opening.Lock()
	defer d.opening.Unlock()
	d.mu.Lock()
	active := d.active
	d.mu.Unlock()
	if active != nil {
		return active, nil
	}
	return d.addTab(ctx)
}

// addTab opens a blank tab and makes it the active one. The caller holds opening.
func (d *Driver) addTab(ctx context.Context) (added *tab, err error) {
	browser, err := d.ensureContext(ctx)
	if err != nil {
		return nil, err
	}
	d.update(func() { d.expected.tabs = 0 })
	opened, err := browser.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	d.update(func() {
		if i := slices.IndexFunc(d.tabs, func(t *tab) bool { return t.Tab == opened }); i >= 0 {
			added, d.active = d.tabs[i], d.tabs[i]
		}
	})
	if added == nil {
		return nil, chrome.ErrClosed
	}
	return added, nil
}

// use runs one operation on the active tab, within the page timeout.
func (d *Driver) use(ctx context.Context, operate func(context.Context, *tab) error) error {
	return d.useFor(ctx, d.config.PageTimeout(), operate)
}

// useFor is use with its own time limit. A dialog or a takeover ends the
// operation at once, and is then its error.
func (d *Driver) useFor(ctx context.Context, limit time.Duration, operate func(context.Context, *tab) error) error {
	if err := d.agentsTurn(); err != nil {
		return err
	}
	t, err := d.current(ctx)
	if err != nil {
		return err
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	timedOut := errcode.Errorf(errcode.Timeout, "the page did not finish within %s, so the outcome is unknown and any input may have landed; "+
		"read the page before repeating it. If the tab stays stuck, open a URL in it or use another tab", limit)
	ctx, stop := context.WithTimeoutCause(ctx, limit, timedOut)
	defer stop()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	if err := d.admit(t, interrupt); err != nil {
		return err
	}
	err = operate(ctx, t)
	if !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		// A navigation that never answers would hold up every later call.
		chrome.Send(t.Target, page.StopLoading, cdp.Empty{})
		return timedOut
	}
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

// admit lets a call begin unless the owner or a dialog has the tab.
func (d *Driver) admit(t *tab, interrupt context.CancelCauseFunc) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.takeover != nil {
		return humanControl()
	}
	if holder := d.dialogHolding(t); holder != nil {
		return d.dialogError(holder)
	}
	t.interrupt = interrupt
	return nil
}
