// Package activity tells when a page has finished what it was doing. It follows
// navigations, requests, short timers and the document's growth, and does not
// wait for clocks, polls, animations or streams.
package activity

import (
	_ "embed"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// A page requests a navigation a little before the browser starts it, if it ever does. In between, it is tracked as an
// open request with this ID and patience.
const (
	wantedNavigation network.RequestID = "wanted navigation"
	wantedPatience                     = time.Second
)

//go:embed watch.js
var watchScript string

// Document describes what a tab's top frame shows.
type Document struct {
	// URL follows redirects and the page's own changes to its address.
	URL string
	// Status is zero for a document that no server sent.
	Status      int
	Header      http.Header
	ContentType string
	// Failure is Chromium's name for the network error that it shows in place of URL.
	Failure string
	// LoaderID differs for each document.
	LoaderID cdp.LoaderID
}

// Tracker follows one tab.
type Tracker struct {
	tab *chrome.Target

	mu       sync.Mutex
	document Document
	// incoming is the response to the navigation under way.
	incoming Document
	// navigating lasts from a navigation's start until its document is parsed or it is given up.
	navigating      bool
	navigationBegan time.Time
	requests        requests
	refreshes       refreshes
	// begun counts the requests and navigations that were worth waiting for.
	begun int
	// unsettled says that the last Settle left the page at work.
	unsettled bool
	// changed is closed and replaced at each change to the fields above.
	changed chan struct{}
}

// Track starts to follow a tab that has not run yet. Its Page domain must be
// enabled, and the Network domain of it and of its frames and workers.
func Track(tab *chrome.Target) *Tracker {
	t := &Tracker{tab: tab, document: Document{URL: "about:blank"}, requests: newRequests(), changed: make(chan struct{})}
	chrome.Send(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchScript})
	t.followNavigation()
	t.followRequests()
	t.followRefreshes()
	return t
}

// Document returns the present document.
func (t *Tracker) Document() Document {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.document
}

func (t *Tracker) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

func follow[E any](t *Tracker, event cdp.Event[E], change func(from *chrome.Target, ev E)) {
	chrome.OnTree(t.tab, event, func(from *chrome.Target, ev E) {
		t.update(func() { change(from, ev) })
	})
}

func (t *Tracker) isTop(frame cdp.FrameID) bool { return frame == cdp.FrameID(t.tab.Info.TargetID) }

func (t *Tracker) followNavigation() {
	follow(t, page.FrameRequestedNavigation, func(_ *chrome.Target, ev page.EventFrameRequestedNavigation) {
		if t.isTop(ev.FrameID) && ev.Disposition == page.ClientNavigationDispositionCurrentTab {
			t.requests.add(wantedNavigation, &request{patience: wantedPatience})
			t.begun++
		}
	})
	follow(t, page.FrameStartedNavigating, func(_ *chrome.Target, ev page.EventFrameStartedNavigating) {
		if !t.isTop(ev.FrameID) {
			return
		}
		delete(t.requests.open, wantedNavigation)
		sameDocument := ev.NavigationType == "sameDocument" || ev.NavigationType == "historySameDocument"
		if !sameDocument {
			t.navigating, t.navigationBegan, t.incoming = true, time.Now(), Document{LoaderID: ev.LoaderID}
			t.begun++
		}
	})
	follow(t, page.FrameNavigated, func(_ *chrome.Target, ev page.EventFrameNavigated) {
		if t.isTop(ev.Frame.ID) {
			t.commit(ev.Frame)
		}
	})
	follow(t, page.NavigatedWithinDocument, func(_ *chrome.Target, ev page.EventNavigatedWithinDocument) {
		if t.isTop(ev.FrameID) {
			t.document.URL = ev.URL
			delete(t.requests.open, wantedNavigation)
		}
	})
	follow(t, page.DomContentEventFired, func(from *chrome.Target, _ page.EventDomContentEventFired) {
		if from == t.tab && t.incoming.LoaderID == t.document.LoaderID {
			t.navigating = false
		}
	})
	follow(t, page.FrameStoppedLoading, func(_ *chrome.Target, ev page.EventFrameStoppedLoading) {
		if t.isTop(ev.FrameID) {
			t.navigating = false
		}
	})
}

func (t *Tracker) commit(frame *cdp.Frame) {
	if t.incoming.LoaderID != frame.LoaderID {
		t.incoming = Document{LoaderID: frame.LoaderID}
	}
	t.refreshes.leave(t.document.URL)
	t.document = t.incoming
	t.document.URL = frame.URL + frame.URLFragment
	if frame.UnreachableURL == "" {
		t.document.Failure = ""
	} else {
		t.document.URL = frame.UnreachableURL
	}
	t.navigating, t.navigationBegan, t.requests = true, time.Now(), newRequests()
	t.begun++
}

func (t *Tracker) followRequests() {
	follow(t, network.RequestWillBeSent, func(from *chrome.Target, ev network.EventRequestWillBeSent) {
		if t.requests.begin(from, ev) {
			t.begun++
		}
	})
	follow(t, network.WebSocketCreated, func(from *chrome.Target, ev network.EventWebSocketCreated) {
		if t.requests.beginStream(from, ev.RequestID, ev.URL) {
			t.begun++
		}
	})
	follow(t, network.ResponseReceived, func(_ *chrome.Target, ev network.EventResponseReceived) {
		t.requests.answer(ev.RequestID, ev.Response)
		if t.isIncoming(ev.RequestID) {
			t.incoming.Status, t.incoming.ContentType = int(ev.Response.Status), ev.Response.MimeType
			t.incoming.Header = http.Header{}
			for name, value := range ev.Response.Headers {
				t.incoming.Header.Add(name, fmt.Sprint(value))
			}
		}
	})
	follow(t, network.LoadingFailed, func(_ *chrome.Target, ev network.EventLoadingFailed) {
		delete(t.requests.open, ev.RequestID)
		if t.isIncoming(ev.RequestID) {
			t.incoming.Failure = ev.ErrorText
			// A download or a 204 leaves the old document in place.
			t.navigating = t.navigating && !ev.Canceled
		}
	})
	follow(t, network.LoadingFinished, func(_ *chrome.Target, ev network.EventLoadingFinished) { delete(t.requests.open, ev.RequestID) })
	follow(t, network.WebSocketClosed, func(_ *chrome.Target, ev network.EventWebSocketClosed) { delete(t.requests.open, ev.RequestID) })
	follow(t, network.DataReceived, func(_ *chrome.Target, ev network.EventDataReceived) { t.requests.message(ev.RequestID) })
	follow(t, network.WebSocketFrameReceived, func(_ *chrome.Target, ev network.EventWebSocketFrameReceived) { t.requests.message(ev.RequestID) })
	t.tab.OnEnd(func(ended *chrome.Target) {
		t.update(func() {
			maps.DeleteFunc(t.requests.open, func(_ network.RequestID, req *request) bool { return req.from == ended })
		})
	})
}

// isIncoming relies on a document's request having its loader's ID.
func (t *Tracker) isIncoming(id network.RequestID) bool {
	return string(id) == string(t.incoming.LoaderID)
}
