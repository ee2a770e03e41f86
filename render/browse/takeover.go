package browse

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func humanControl() error {
	return errcode.Errorf(errcode.HumanControl, "the owner has the browser at the moment; wait, then read the page again")
}

func (d *Driver) agentsTurn() error {
	if d.Takeover() != nil {
		return humanControl()
	}
	return nil
}

// Takeover is the owner's control of a session's browser. While it lasts the agent's calls fail with human_control, and
// the logs omit anything that a page could derive from keystrokes. What the owner types stays masked afterwards.
type Takeover struct {
	driver *Driver
	// held ends when the browser is given back. That cancels any input that a dialog or a stuck page is blocking.
	held  context.Context
	end   context.CancelFunc
	began activity.Mark
	progress

	mu     sync.Mutex
	typing typing
}

// TakeOver gives the browser to the owner, ending any call that is using it.
// If the owner has it already, it returns that same Takeover.
func (d *Driver) TakeOver(ctx context.Context) (takeover *Takeover, err error) {
	active, err := d.current(ctx)
	if err != nil {
		return nil, err
	}
	var fresh bool
	began := active.Mark()
	d.update(func() {
		if fresh = d.takeover == nil; fresh {
			d.takeover = &Takeover{driver: d, began: began, typing: typing{driver: d}}
			d.takeover.held, d.takeover.end = context.WithCancel(context.Background())
			d.journal.Withhold(true)
			for _, t := range d.tabs {
				t.hearChallenges(true)
			}
		}
		takeover = d.takeover
		for _, t := range d.tabs {
			if t.interrupt != nil {
				t.interrupt(humanControl())
			}
		}
	})
	if fresh {
		active.repeatChallenge(ctx)
	}
	return takeover, nil
}

// Takeover returns the owner's hold on the browser, or nil if the agent has it.
func (d *Driver) Takeover() *Takeover {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.takeover
}

// Release gives the browser back to the agent, with dots in every field that the owner typed in.
func (o *Takeover) Release(ctx context.Context) {
	d := o.driver
	o.end()
	d.update(o.stopAsking)
	o.mu.Lock()
	o.typing.finish(ctx)
	o.mu.Unlock()
	d.update(func() {
		if d.takeover == o {
			d.takeover = nil
			d.journal.Withhold(false)
			for _, t := range d.tabs {
				t.ownerUsed = false
				t.hearChallenges(false)
			}
		}
	})
}

// Send passes the owner's mouse, key and paste events to the active tab, in order. It stops at one that does not
// arrive, as when an earlier one has opened a dialog.
func (o *Takeover) Send(ctx context.Context, events ...live.Input) error {
	if slices.ContainsFunc(events, live.Input.Acts) {
		defer o.begin()()
	}
	for i, in := range events {
		err := in.Check()
		if err == nil {
			err = o.on(ctx, func(ctx context.Context, t *tab) error { return o.send(ctx, t, in) })
		}
		if err == nil {
			continue
		}
		if slices.ContainsFunc(events[i:], live.Input.Acts) {
			o.driver.update(func() { o.lost = true })
		}
		return err
	}
	return nil
}

// send returns as soon as the event opens a dialog. Chromium would not answer until that is closed.
func (o *Takeover) send(ctx context.Context, t *tab, in live.Input) error {
	ctx, stop := o.driver.untilDialog(ctx, t)
	defer stop()
	if ctx.Err() == nil {
		o.typing.noteInput(ctx, t, in)
	}
	if in.Type == "mousedown" {
		brief, cancel := context.WithTimeout(ctx, concealPatience)
		defer cancel()
		_ = t.Screen.BringListIntoPicture(brief, in.X, in.Y) // on failure, keys still operate the hidden list
	}
	var err error
	if ctx.Err() == nil {
		err = t.Screen.Send(ctx, in)
	} else if in.Acts() && in.Type != "mouseup" { // a dialog that a press opens takes its release
		return context.Cause(ctx)
	}
	if errors.Is(context.Cause(ctx), errDialog) {
		return nil
	}
	return err
}

// Open starts to load url, such as a sign-in link from the owner's mail. The agent's network grants apply.
func (o *Takeover) Open(ctx context.Context, url string) error {
	defer o.begin()()
	return o.on(ctx, func(ctx context.Context, t *tab) error {
		if err := o.driver.currentRoute().Check(ctx, url); err != nil {
			if denied, ok := errors.AsType[*egress.DeniedError](err); ok && denied.Grantable {
				return errcode.Errorf(errcode.Denied, "%s is a local address that this agent has no grant for. Allow it, then open the link again.", denied.Origin)
			}
			return err
		}
		o.typing.endEntry(ctx, t)
		o.typing.noteLink(url)
		chrome.Send(t.Target, page.Navigate, page.NavigateParams{URL: url})
		return nil
	})
}

// Go starts a step through the active tab's history.
func (o *Takeover) Go(ctx context.Context, step Step) error {
	defer o.begin()()
	return o.on(ctx, func(ctx context.Context, t *tab) error {
		o.typing.endEntry(ctx, t)
		entry, _, err := t.history.plan(ctx, t, step)
		switch {
		case err != nil:
		case step == Reload:
			chrome.Send(t.Target, page.Reload, page.ReloadParams{})
		default:
			_, err = cdp.Call(ctx, t, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID})
		}
		return err
	})
}

// SwitchTab makes a tab the active one.
func (o *Takeover) SwitchTab(id string) error { return o.driver.activate(id) }

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt, and is then a secret too.
func (o *Takeover) AnswerDialog(ctx context.Context, accept bool, text *string) error {
	defer o.begin()()
	if text != nil && *text != "" {
		o.typing.noteAnswer(*text)
	}
	_, err := o.driver.answer(ctx, accept, text)
	return err
}

var errGivenBack = errcode.New(errcode.NotFound, "the browser has been given back to the agent")

// on sends one input to the active tab, after any earlier input has finished.
func (o *Takeover) on(ctx context.Context, send func(context.Context, *tab) error) error {
	if o.held.Err() != nil {
		return errGivenBack
	}
	t, err := o.driver.current(ctx)
	if err != nil {
		return err
	}
	return o.onTab(ctx, t, send)
}

func (o *Takeover) onTab(ctx context.Context, t *tab, send func(context.Context, *tab) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(o.held, cancel)()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held.Err() != nil {
		return errGivenBack
	}
	o.driver.update(func() { t.ownerUsed = t.ownerUsed || o.underWay > 0 })
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// An interrupted input was still delivered: a sign-in popup closes itself on its final click.
	if err := send(ctx, t); t.Err() == nil && o.held.Err() == nil {
		return err
	}
	return nil
}
