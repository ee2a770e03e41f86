// Package control reads a live page and operates its controls as a person would. Its scripts run in an isolated world,
// out of the page's reach. Input is real, is sent once, and is sent only to something that is visible, enabled and on
// top. Nothing that it returns holds the value of a secret field.
package control

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/input"
	"github.com/swarmtab/swarmtab/render/secret"
)

const (
	// defaultPatience is longer than a transition or a re-render, but short enough for a quick refusal.
	defaultPatience = 1500 * time.Millisecond
	// retryPause is the time between checks of a target that is not ready.
	retryPause = 50 * time.Millisecond
)

// Controller reads and operates the controls of one tab, across its navigations. It serves one call at a time.
type Controller struct {
	// Patience is how long an action waits for its target to be ready.
	Patience time.Duration
	// Secrets receives the values of secret fields, and masks what is returned.
	Secrets *secret.Set
	// Clipboard may be shared by pages that are to paste what the others copy.
	Clipboard *Clipboard

	tab      cdp.Session
	remote   func(cdp.FrameID) cdp.Session
	mouse    input.Mouse
	keyboard input.Keyboard
	topID    cdp.FrameID
	numbers  *numbering
	signs    Signs
	// entered is the main document as last entered. Checking it takes one round trip, and entering takes two.
	entered *frame
	// touched is the frame of the element last found.
	touched *frame
	// watched holds those frames of the last outline that are looked at around every input.
	watched []*frame
	// inputBegan is the time of the last NoteWords, in milliseconds since 1970, or 0 if there was none.
	inputBegan float64
	dragged    *dragWatch
	// halfTyped keeps the values of secret fields out of Secrets.
	halfTyped bool
}

// New wraps a tab. remote returns the CDP session of an out-of-process frame, or nil for any other frame. If remote is
// nil, out-of-process frames cannot be entered.
func New(tab cdp.Session, remote func(cdp.FrameID) cdp.Session) *Controller {
	if remote == nil {
		remote = func(cdp.FrameID) cdp.Session { return nil }
	}
	return &Controller{
		Patience: defaultPatience, Secrets: new(secret.Set), Clipboard: new(Clipboard),
		tab: tab, remote: remote, mouse: input.Mouse{Tab: tab}, keyboard: input.Keyboard{Tab: tab},
	}
}

// top enters the main document, and restarts the control numbers if the document is new.
func (c *Controller) top(ctx context.Context) (*frame, error) {
	if c.entered != nil && c.entered.isCurrent(ctx) {
		return c.entered, nil
	}
	if c.topID == "" {
		tree, err := cdp.Call(ctx, c.tab, page.GetFrameTree, cdp.Empty{})
		if err != nil {
			return nil, err
		}
		c.topID = tree.FrameTree.Frame.ID
		if err := c.preload(ctx); err != nil {
			return nil, err
		}
	}
	f := &frame{controller: c, session: c.tab}
	if err := f.enter(ctx, c.topID); err != nil {
		return nil, err
	}
	if c.numbers == nil || c.numbers.document != f.document {
		c.numbers = newNumbering(f.document)
	}
	c.entered = f
	return f, nil
}

// inTop runs read on the main document, and retries if a navigation replaces the document meanwhile.
func (c *Controller) inTop(ctx context.Context, read func(*frame) error) error {
	for {
		top, err := c.top(ctx)
		if err == nil {
			err = read(top)
		}
		if !refusedFor(err, reasonGone) {
			return err
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

// persist repeats attempt while it is refused for a reason that may be temporary. last is true for the final attempt.
func (c *Controller) persist(ctx context.Context, attempt func(last bool) error) error {
	deadline := time.Now().Add(c.Patience)
	for {
		last := time.Now().After(deadline)
		err := attempt(last)
		if last || !mayPass(err) {
			return err
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
