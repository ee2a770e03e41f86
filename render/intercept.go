package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// clearPixel stands in for every blocked image. A failed image would run the
// page's error handlers, which often swap the real address for a placeholder.
const clearPixel = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\x00\x00\x00!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

// dropSpeculation removes a page's speculation rules before they request its links. No interception sees those requests.
// A page that puts them back 100 times in one task would never yield, so from then on a policy forbids its inline scripts.
const dropSpeculation = `{
	let rounds = 0;
	const watcher = new MutationObserver(() => {
		const found = Document.prototype.querySelectorAll.call(document, 'script[type=speculationrules i]');
		if (found.length && !rounds++) setTimeout(() => { rounds = 0 });
		if (rounds > 100) {
			watcher.disconnect();
			document.head?.append(Object.assign(document.createElement('meta'), {httpEquiv: 'Content-Security-Policy', content: 'script-src *'}));
		}
		found.forEach(rules => rules.remove());
	});
	watcher.observe(document, {childList: true, subtree: true});
}`

func (c *Context) guardsLogin() bool { return c.use != forAgent && len(c.opts.Identity.Hosts()) > 0 }

// intercept pauses only those requests of t that are blocked or may be forbidden.
func (c *Context) intercept(t *chrome.Target) {
	var patterns []*fetch.RequestPattern
	blocked := c.use.blockedTypes()
	for _, kind := range blocked {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
	}
	if c.guardsLogin() {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	if patterns == nil {
		return
	}
	chrome.On(t, fetch.RequestPaused, func(ev fetch.EventRequestPaused) {
		switch {
		case c.isForbidden(t, ev):
			// An aborted navigation leaves the page as it is, where any other failure shows an error page.
			chrome.Send(t, fetch.FailRequest, fetch.FailRequestParams{RequestID: ev.RequestID, ErrorReason: network.ErrorReasonAborted})
		case !slices.Contains(blocked, ev.ResourceType):
			chrome.Send(t, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: ev.RequestID})
		case ev.ResourceType == network.ResourceTypeImage:
			chrome.Send(t, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: ev.RequestID, ResponseCode: 200, Body: []byte(clearPixel),
				ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "image/gif"}, {Name: "Access-Control-Allow-Origin", Value: "*"}},
			})
		default:
			chrome.Send(t, fetch.FailRequest, fetch.FailRequestParams{RequestID: ev.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		}
	})
	chrome.Send(t, fetch.Enable, fetch.EnableParams{Patterns: patterns})
}

// isForbidden also refuses every prefetch, which follows a link unasked and adds nothing to the page.
func (c *Context) isForbidden(t *chrome.Target, ev fetch.EventRequestPaused) bool {
	forbids := c.forbids.Load()
	if forbids == nil || *forbids == nil {
		return false
	}
	topFrame := t.Info.Type == "page" && string(ev.FrameID) == string(t.Info.TargetID)
	return strings.HasPrefix(fmt.Sprint(ev.Request.Headers["Sec-Purpose"]), "prefetch") || ev.Request.Headers["Purpose"] == "prefetch" ||
		ev.ResourceType == network.ResourceTypeDocument && (*forbids)(ev.Request.URL, topFrame)
}
