package browse

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// history remembers which of a tab's pages came from a posted form, which
// Chromium's own list of entries does not tell.
type history struct {
	mu sync.Mutex
	// posted holds the address of each document whose last request was a POST.
	posted map[cdp.LoaderID]string
	// documents holds the document last seen at each entry.
	documents map[int64]cdp.LoaderID
}

func (h *history) follow(tab *chrome.Target) {
	h.posted, h.documents = map[cdp.LoaderID]string{}, map[int64]cdp.LoaderID{}
	chrome.On(tab, network.RequestWillBeSent, func(ev network.EventRequestWillBeSent) {
		if ev.Type != network.ResourceTypeDocument || ev.FrameID != cdp.FrameID(tab.Info.TargetID) {
			return
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		if ev.Request.Method == http.MethodPost {
			h.posted[ev.LoaderID] = ev.Request.URL
		} else {
			delete(h.posted, ev.LoaderID) // a redirect has made it a GET
		}
	})
}

// note ties the present document to its entry, and returns the entries.
func (h *history) note(ctx context.Context, t *tab) (page.GetNavigationHistoryResult, error) {
	list, err := cdp.Call(ctx, t, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || len(list.Entries) == 0 {
		return list, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.documents[list.Entries[list.CurrentIndex].ID] = t.Document().LoaderID
	return list, nil
}

// plan finds the entry that a step leads to, and whether going there posts a form.
func (h *history) plan(ctx context.Context, t *tab, step Step) (entry *page.NavigationEntry, posts bool, err error) {
	list, err := h.note(ctx, t)
	if err != nil {
		return nil, false, err
	}
	index := int(list.CurrentIndex) + int(step)
	// The tab's initial blank page does not count as history.
	if index < 0 || index >= len(list.Entries) || step == Back && index == 0 && list.Entries[0].URL == "about:blank" {
		return nil, false, errcode.Errorf(errcode.NotFound, "this tab has no page to %s to; use open", step)
	}
	entry = list.Entries[index]
	h.mu.Lock()
	defer h.mu.Unlock()
	if document, seen := h.documents[entry.ID]; seen {
		_, posts = h.posted[document]
		return entry, posts && (step == Reload || document != t.Document().LoaderID), nil
	}
	// No document was recorded for this entry, since the page navigated by itself, so compare addresses.
	address, _, _ := strings.Cut(entry.URL, "#")
	for _, posted := range h.posted {
		posts = posts || posted == address
	}
	return entry, posts, nil
}
