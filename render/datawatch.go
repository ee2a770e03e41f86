package render

import (
	"sync/atomic"

	"github.com/chromedp/cdproto/network"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// watchData follows the scripts and data that the page at address asks its own site for. The result ends the watch, and
// reports whether any of them got no answer, a 429 or a 5xx.
func watchData(t *chrome.Target, address string) (end func() (failed bool)) {
	page, _ := scope.Split(address)
	own := map[network.RequestID]bool{}
	var failed atomic.Bool
	stops := []func(){
		chrome.On(t, network.RequestWillBeSent, func(ev network.EventRequestWillBeSent) {
			isData := ev.Type == network.ResourceTypeFetch || ev.Type == network.ResourceTypeXHR || ev.Type == network.ResourceTypeScript
			if u, ok := scope.Split(ev.Request.URL); isData && ok && page.SharesDomain(u.Hostname()) {
				own[ev.RequestID] = true
			}
		}),
		chrome.On(t, network.ResponseReceived, func(ev network.EventResponseReceived) {
			if own[ev.RequestID] && load.Strained(int(ev.Response.Status)) {
				failed.Store(true)
			}
		}),
		chrome.On(t, network.LoadingFailed, func(ev network.EventLoadingFailed) {
			if own[ev.RequestID] && !ev.Canceled {
				failed.Store(true)
			}
		}),
	}
	return func() bool {
		for _, stop := range stops {
			stop()
		}
		return failed.Load()
	}
}
