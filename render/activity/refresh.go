package activity

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// longestRefresh is the longest delay that is waited for, and longestReload that of a page that names itself.
	longestRefresh = 5 * time.Second
	longestReload  = time.Second
	// chainLimit ends the wait for pages that each lead to the next.
	chainLimit = 8 * time.Second
	// rememberedHops bounds the addresses kept for a chain that goes on for hours.
	rememberedHops = 32
	// loopRounds is how often a chain may come back to a page that leaves at once.
	loopRounds = 4
)

// Refresh is a navigation that a meta element or a Refresh header has scheduled.
type Refresh struct {
	URL string
	Due time.Time
	// Reloads is set if URL is the page's own.
	Reloads bool
	// Stopped is set if it was one of a loop without delays, and so was not let through.
	Stopped bool
}

// refreshes follows the top frame's pending refresh, and the chain of refreshes that led to its document.
type refreshes struct {
	pending *Refresh
	delay   time.Duration
	told    bool
	// asked is the address of a refresh that is due, and fired is set from when its navigation starts until the next
	// one does. other is set while Chromium reports another kind of navigation, which leaves the refresh pending.
	asked        string
	fired, other bool
	stopped      bool
	chainBegan   time.Time
	// left holds the addresses from which the chain has gone on.
	left []string
}

// scheduling holds the events below. They alone tell of a refresh before it is due, and cdproto omits them as deprecated.
type scheduling struct {
	FrameID cdp.FrameID `json:"frameId"`
	Seconds float64     `json:"delay"`
	Reason  string      `json:"reason"`
	URL     string      `json:"url"`
}

func isRefresh(reason page.ClientNavigationReason) bool {
	return reason == page.ClientNavigationReasonMetaTagRefresh || reason == page.ClientNavigationReasonHTTPHeaderRefresh
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

func (t *Tracker) followRefreshes() {
	r := &t.refreshes
	follow(t, cdp.Event[scheduling]{Method: "Page.frameScheduledNavigation"}, func(_ *chrome.Target, ev scheduling) {
		if !t.isTop(ev.FrameID) {
			return
		}
		if r.other = !isRefresh(page.ClientNavigationReason(ev.Reason)); r.other {
			return
		}
		if r.pending != nil && r.pending.URL == ev.URL && ev.Seconds == 0 {
			return // Chromium tells of it again when it is due
		}
		if r.chainBegan.IsZero() || r.pending != nil {
			r.chainBegan = time.Now()
		}
		r.delay, r.told = time.Duration(ev.Seconds*float64(time.Second)), false
		r.pending = &Refresh{URL: ev.URL, Due: time.Now().Add(r.delay), Reloads: ev.URL == t.document.URL || ev.URL == withoutFragment(t.document.URL)}
	})
	follow(t, cdp.Event[scheduling]{Method: "Page.frameClearedScheduledNavigation"}, func(_ *chrome.Target, ev scheduling) {
		if !t.isTop(ev.FrameID) {
			return
		}
		if !r.other {
			r.pending = nil
		}
		r.other = false
	})
	follow(t, page.FrameRequestedNavigation, func(_ *chrome.Target, ev page.EventFrameRequestedNavigation) {
		if t.isTop(ev.FrameID) && isRefresh(ev.Reason) {
			r.asked = ev.URL
		}
	})
	follow(t, page.FrameStartedNavigating, func(_ *chrome.Target, ev page.EventFrameStartedNavigating) {
		if !t.isTop(ev.FrameID) {
			return
		}
		r.fired, r.asked = ev.URL == r.asked, ""
		if r.fired && r.delay == 0 && r.visits(t.document.URL) >= loopRounds {
			r.stopped, r.told = true, false
			chrome.Send(t.tab, page.StopLoading, cdp.Empty{})
		}
	})
}

func (r *refreshes) visits(url string) (n int) {
	for _, left := range r.left {
		if left == withoutFragment(url) {
			n++
		}
	}
	return n
}

// endChain makes the next refresh the first of its chain, if the last one has come to rest.
func (r *refreshes) endChain() {
	if r.pending == nil {
		r.chainBegan, r.left = time.Time{}, nil
	}
}

// leave notes that another document replaces the one at url.
func (r *refreshes) leave(url string) {
	if !r.fired {
		*r = refreshes{}
		return
	}
	// A stop may come just too late for its navigation, and then ends the loading of the new document.
	*r = refreshes{chainBegan: r.chainBegan, stopped: r.stopped, left: append(r.left[max(0, len(r.left)-rememberedHops):], withoutFragment(url))}
}

// isWorthWaiting reports whether the pending refresh is short, follows from what was done since, and does not go round.
func (r *refreshes) isWorthWaiting(since time.Time) bool {
	if r.pending == nil || r.chainBegan.Before(since) || r.visits(r.pending.URL) > 0 {
		return false
	}
	if r.pending.Reloads {
		return r.delay <= longestReload
	}
	return r.delay <= longestRefresh && r.pending.Due.Sub(r.chainBegan) <= chainLimit
}

// SettleAndFollow is Settle that also waits for short refreshes, and for the pages that they lead to.
func (t *Tracker) SettleAndFollow(ctx context.Context, since Mark) error {
	for {
		if err := t.Settle(ctx, since); err != nil {
			return err
		}
		if !t.awaitRefresh(ctx, since) {
			return ctx.Err()
		}
	}
}

// awaitRefresh reports whether there was a refresh to wait for, and it has fired or been replaced.
func (t *Tracker) awaitRefresh(ctx context.Context, since Mark) bool {
	t.mu.Lock()
	awaited, worth := t.refreshes.pending, t.refreshes.isWorthWaiting(since.at)
	// One may have fired as Settle ended.
	underWay := t.refreshes.fired && t.navigating && !t.refreshes.chainBegan.Before(since.at) && time.Since(t.refreshes.chainBegan) < chainLimit
	t.mu.Unlock()
	if !worth {
		return underWay
	}
	if end, ok := ctx.Deadline(); ok && time.Until(awaited.Due) > time.Until(end)/2 {
		return false // the next page needs time to load
	}
	late := time.After(time.Until(awaited.Due) + wantedPatience)
	for {
		t.mu.Lock()
		pending, changed := t.refreshes.pending, t.changed
		t.mu.Unlock()
		if pending != awaited {
			return true
		}
		select {
		case <-changed:
		case <-late:
			return false
		case <-t.tab.Done():
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// TakeRefresh returns the pending refresh, once. It is nil if there is none.
func (t *Tracker) TakeRefresh() *Refresh {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.refreshes.told {
		return nil
	}
	if t.refreshes.told = true; t.refreshes.stopped {
		t.refreshes.stopped = false
		return &Refresh{Stopped: true}
	}
	return t.refreshes.pending
}
