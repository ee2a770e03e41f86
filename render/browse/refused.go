package browse

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// maxRefused bounds the refused origins that the owner is shown; a page can name any number. The latest are kept.
const maxRefused = 5

func (d *Driver) noteRefusal(origin string, _ bool) {
	d.update(func() {
		if !slices.Contains(d.refused, origin) {
			d.refused = append(d.refused, origin)
			d.refused = d.refused[max(0, len(d.refused)-maxRefused):]
		}
	})
}

// followDepartures drops what concerned only the page that a tab is leaving.
func (d *Driver) followDepartures(t *tab) {
	chrome.On(t.Target, page.FrameStartedNavigating, func(ev page.EventFrameStartedNavigating) {
		if ev.FrameID != cdp.FrameID(t.Info.TargetID) || ev.NavigationType == "sameDocument" || ev.NavigationType == "historySameDocument" {
			return
		}
		d.update(func() {
			t.cancelChallenges()
			if t == d.active {
				d.refused = nil
			}
		})
	})
}

// Refused returns the local origins that lacked a grant since the active tab began to load its page, that page's first.
func (d *Driver) Refused() []string {
	d.mu.Lock()
	t, refused := d.active, slices.Clone(d.refused)
	d.mu.Unlock()
	if t == nil {
		return nil
	}
	if denied, ok := errors.AsType[*egress.DeniedError](t.LoadError()); !ok || !denied.Grantable {
		return refused
	}
	origin, err := egress.Origin(t.Document().URL)
	if err != nil {
		return refused
	}
	// A tunnel does not say what it carries, so the route may have reported the other scheme.
	_, host, _ := strings.Cut(origin, "://")
	return append([]string{origin}, slices.DeleteFunc(refused, func(other string) bool { return strings.HasSuffix(other, "://"+host) })...)
}

// failure tells the owner why the tab shows no page of the site's, and is empty if it shows one.
func (t *tab) failure() string {
	err := t.LoadError()
	if denied, ok := errors.AsType[*egress.DeniedError](err); ok && denied.Grantable {
		return "its address is a local one that this agent had no grant for"
	}
	if failed, ok := errors.AsType[*render.NetworkError](err); ok {
		return failed.Reason
	}
	if err != nil {
		return err.Error()
	}
	// For an error with no body, the full browser shows a page of its own and the headless shell a blank one.
	if document := t.Document(); document.Status >= 400 && (document.Failure != "" || document.Header.Get("Content-Length") == "0") {
		return fmt.Sprintf("the site answered %d %s", document.Status, http.StatusText(document.Status))
	}
	return ""
}
