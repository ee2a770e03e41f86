package browse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// tab is a render.Tab with what the session knows of it.
type tab struct {
	*render.Tab
	// turn is held by the one call that is using page.
	turn    chan struct{}
	page    *control.Page
	history history

	// The rest is guarded by Session.mu.
	id     string
	dialog *Dialog
	// interrupted is the start of the action that the dialog cut short, if it did.
	interrupted *outset
	// interrupt ends the call that holds turn.
	interrupt context.CancelCauseFunc
}

// adopt takes in a tab or popup before it runs.
func (s *Session) adopt(opened *render.Tab) {
	t := &tab{Tab: opened, turn: make(chan struct{}, 1)}
	t.page = control.NewPage(opened, func(id cdp.FrameID) cdp.Session {
		for _, frame := range opened.Frames() {
			if cdp.FrameID(frame.Info.TargetID) == id {
				return frame
			}
		}
		return nil
	})
	t.page.Secrets, t.page.Clipboard = &s.secrets, &s.clipboard
	s.update(func() {
		s.lastTab++
		t.id = fmt.Sprintf("t%d", s.lastTab)
		s.tabs = append(s.tabs, t)
		s.viewport.apply(t)
		if t.Info.OpenerID != "" || s.expected.tabs > 0 {
			s.expected.tabs = max(0, s.expected.tabs-1)
			s.report(event{tab: t})
			if s.takeover != nil {
				s.active = t // the owner follows a sign-in popup
			}
		}
	})
	s.journal.Follow(t.Session, func() string {
		s.mu.Lock()
		defer s.mu.Unlock()
		return t.id
	})
	t.history.follow(t.Session)
	s.followDialogs(t)
	s.followIntentions(t)
	t.OnEnd(func(ended *chrome.Session) {
		if ended == t.Session {
			s.update(func() { s.forget(t) })
		}
	})
}

// forget drops a tab that has ended. Its opener, or else the newest tab, takes its place.
func (s *Session) forget(t *tab) {
	if !slices.Contains(s.tabs, t) {
		return
	}
	s.tabs = slices.DeleteFunc(slices.Clone(s.tabs), func(other *tab) bool { return other == t })
	if s.active != t {
		return
	}
	s.active = nil
	for _, other := range s.tabs {
		if s.active = other; other.Tab == t.Opener {
			break
		}
	}
	what := "closed"
	if !errors.Is(t.Err(), chrome.ErrClosed) {
		what = "crashed"
	}
	note := fmt.Sprintf("Tab %s %s.", t.id, what)
	if s.active != nil {
		note += fmt.Sprintf(" The active tab is now %s.", s.active.id)
	}
	s.report(event{note: note})
}

// ActiveTab returns the tab that calls go to, which is nil if there is none yet,
// and a channel that closes when that may have changed.
func (s *Session) ActiveTab() (*render.Tab, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active == nil {
		return nil, s.changed
	}
	return s.active.Tab, s.changed
}

// current returns the active tab, opening a blank one if there is none.
func (s *Session) current(ctx context.Context) (*tab, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.mu.Lock()
	active := s.active
	s.mu.Unlock()
	if active != nil {
		return active, nil
	}
	return s.addTab(ctx)
}

// addTab opens a blank tab and makes it the active one. The caller holds opening.
func (s *Session) addTab(ctx context.Context) (added *tab, err error) {
	browser, err := s.ensureContext(ctx)
	if err != nil {
		return nil, err
	}
	s.update(func() { s.expected.tabs = 0 })
	opened, err := browser.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	s.update(func() {
		if i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.Tab == opened }); i >= 0 {
			added, s.active = s.tabs[i], s.tabs[i]
		}
	})
	if added == nil {
		return nil, chrome.ErrClosed
	}
	return added, nil
}

// use runs one operation on the active tab, within the page timeout.
func (s *Session) use(ctx context.Context, operate func(context.Context, *tab) error) error {
	return s.useFor(ctx, s.config.PageTimeout(), operate)
}

// useFor is use with its own time limit. A dialog or a takeover ends the
// operation at once, and is then its error.
func (s *Session) useFor(ctx context.Context, limit time.Duration, operate func(context.Context, *tab) error) error {
	if err := s.agentsTurn(); err != nil {
		return err
	}
	t, err := s.current(ctx)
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
	if err := s.admit(t, interrupt); err != nil {
		return err
	}
	err = operate(ctx, t)
	if !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		// A navigation that never answers would hold up every later call.
		chrome.Send(t.Session, page.StopLoading, cdp.Empty{})
		return timedOut
	}
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

// admit lets a call begin unless the owner or a dialog has the tab.
func (s *Session) admit(t *tab, interrupt context.CancelCauseFunc) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.takeover != nil {
		return humanControl()
	}
	if holder := s.dialogHolding(t); holder != nil {
		return s.dialogError(holder)
	}
	t.interrupt = interrupt
	return nil
}
