package browse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// pollPause is the time between checks of a page that is being waited for.
	pollPause = 100 * time.Millisecond
	// finalCheckTime is the time that a busy page gets to answer the final check, after the timeout.
	finalCheckTime = 5 * time.Second
)

// Condition is a state of the page. Every part that is set must hold.
type Condition struct {
	// Text must be visible, in any letter case.
	Text string
	// Selector must match something, or exactly Count elements, visible or not.
	Selector string
	Count    *int
	// Visible, if true, requires a visible match. If false, neither a match nor Text may be visible.
	Visible *bool
	// URL must be part of the address. With a * in it, it is a pattern that the address must end with.
	URL string
}

// Wait returns the page's address once the condition holds. On a timeout, the error says which part was not met.
func (d *Driver) Wait(ctx context.Context, c Condition, timeout time.Duration) (url string, err error) {
	deadline := time.Now().Add(timeout)
	// Each check takes and releases the tab, so that another call can run and satisfy the condition.
	for {
		var unmet string
		err := d.useFor(ctx, max(0, time.Until(deadline))+finalCheckTime, func(ctx context.Context, t *tab) (err error) {
			unmet, err = c.unmet(ctx, t.controls)
			url = d.secrets.Hide(t.Document().URL)
			if err == nil && c.URL != "" && !matchesURL(url, c.URL) {
				unmet = fmt.Sprintf("the address is %.300s", url)
			}
			return err
		})
		if errors.Is(err, chrome.ErrClosed) {
			unmet, err = "the tab had closed", nil // the next check uses the tab that replaces it
		}
		if err != nil || unmet == "" {
			return url, err
		}
		if time.Now().After(deadline) {
			return url, errcode.Errorf(errcode.Timeout, "after %s %s; read the page to see its state, or wait longer", timeout, unmet)
		}
		select {
		case <-time.After(pollPause):
		case <-ctx.Done():
			return url, ctx.Err()
		}
	}
}

// unmet says which part of the condition the page's content fails, if any.
func (c Condition) unmet(ctx context.Context, page *control.Controller) (string, error) {
	wantHidden := c.Visible != nil && !*c.Visible
	if c.Text != "" {
		text, err := page.Text(ctx)
		if err != nil {
			return "", err
		}
		wanted := strings.ToLower(strings.Join(strings.Fields(c.Text), " "))
		switch shown := strings.Contains(strings.ToLower(text), wanted); {
		case shown && wantHidden:
			return fmt.Sprintf("the text %q is still on show", c.Text), nil
		case !shown && !wantHidden:
			return fmt.Sprintf("the text %q is not on show", c.Text), nil
		}
	}
	if c.Selector == "" {
		return "", nil
	}
	all, visible, err := page.Count(ctx, c.Selector)
	if err != nil {
		return "", err
	}
	countHolds := c.Count == nil && (all > 0 || wantHidden) || c.Count != nil && all == *c.Count
	if countHolds && (c.Visible == nil || *c.Visible == (visible > 0)) {
		return "", nil
	}
	return fmt.Sprintf("%q matches %d elements, %d of them visible", c.Selector, all, visible), nil
}

func matchesURL(url, pattern string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.Contains(url, pattern)
	}
	matched, _ := regexp.MatchString(strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", url) // a quoted pattern compiles
	return matched
}
