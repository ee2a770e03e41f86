package render

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/login"
)

//go:embed leave.js
var leaveScript string

// jobTab is a job's tab in a context of its own. Tabs that shared one would see
// each other's cookies and storage, and rows would depend on timing.
type jobTab struct {
	job      *JobRenderer
	context  *Context
	tab      *Tab
	controls *control.Controller
	expiry   *time.Timer

	mu sync.Mutex
	// origins are those of the present page, its frames and the pages that led to it.
	origins []string
	// crossedOrigins is set when the top frame has left sessionStorage behind at another origin.
	crossedOrigins bool
}

func openJobTab(ctx context.Context, job *JobRenderer, use use) (*jobTab, error) {
	c, err := job.pool.open(ctx, ContextOptions{Route: job.route, Identity: job.identity}, use)
	if err != nil {
		return nil, err
	}
	tab, err := c.NewTab(ctx)
	if err != nil {
		c.Close()
		return nil, err
	}
	jt := &jobTab{job: job, context: c, tab: tab, controls: tab.NewController()}
	chrome.Send(tab.Target, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	chrome.On(tab.Target, page.JavascriptDialogOpening, func(ev page.EventJavascriptDialogOpening) {
		chrome.Send(tab.Target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: ev.Type == page.DialogTypeBeforeunload})
	})
	chrome.On(tab.Target, page.FrameNavigated, jt.noteOrigin)
	return jt, nil
}

func (jt *jobTab) noteOrigin(ev page.EventFrameNavigated) {
	origin := ev.Frame.SecurityOrigin
	jt.mu.Lock()
	defer jt.mu.Unlock()
	if ev.Frame.ParentID == "" && len(jt.origins) > 0 && origin != jt.origins[0] {
		jt.crossedOrigins = true
	}
	if login.IsWebOrigin(origin) && !slices.Contains(jt.origins, origin) {
		jt.origins = append(jt.origins, origin)
	}
}

// render gives up as soon as a document passes the request's bound, rather than let the browser unpack it all.
func (jt *jobTab) render(ctx context.Context, request load.RenderRequest) (load.Rendered, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	received := map[network.RequestID]int64{}
	defer chrome.On(jt.tab.Target, network.DataReceived, func(ev network.EventDataReceived) {
		if string(ev.RequestID) != string(jt.tab.Document().LoaderID) {
			return
		}
		if received[ev.RequestID] += ev.DataLength; received[ev.RequestID] > request.MaxBytes {
			abort(load.RenderedTooLarge(request.MaxBytes))
		}
	})()
	jt.context.forbids.Store(&request.Forbids)
	endWatch := watchData(jt.tab.Target, request.URL)
	rendered, err := jt.load(ctx, request)
	rendered.DataFailed = endWatch()
	return rendered, cmp.Or(context.Cause(ctx), err)
}

func (jt *jobTab) load(ctx context.Context, request load.RenderRequest) (load.Rendered, error) {
	// The job's cookies are newer than the login's. A site may have sent some that no browser accepts.
	err := jt.context.SetCookies(ctx, slices.Concat(jt.job.identity.Login.Cookies, request.Cookies))
	if _, refused := errors.AsType[*login.CookieError](err); err != nil && !refused {
		return load.Rendered{}, err
	}
	if err := jt.tab.Navigate(ctx, request.URL); err != nil {
		return load.Rendered{}, err
	}
	acts := len(request.Actions) > 0 || request.Expand
	if !acts || (!request.Screenshot || request.ReadsFiles) && !showsHTML(jt.tab) {
		return capture(ctx, jt.tab, jt.controls, request)
	}
	return jt.actAndCapture(ctx, request)
}

// showsHTML is true for Chromium's error page too.
func showsHTML(tab *Tab) bool {
	return fetch.KindOf(cmp.Or(tab.Document().ContentType, "text/html")) == fetch.HTML
}

func (jt *jobTab) actAndCapture(ctx context.Context, request load.RenderRequest) (load.Rendered, error) {
	var err error
	if jt.tab.Document().Status < http.StatusBadRequest { // the status says more than a step that then fails
		err = perform(ctx, jt.tab, jt.controls, request.Actions)
	}
	before, moreLeft := jt.tab.Document(), false
	if err == nil && request.Expand && before.Status < http.StatusBadRequest && before.Failure == "" {
		moreLeft, err = expand(ctx, jt.tab, jt.controls, request.MaxBytes)
	}
	if err != nil {
		return load.Rendered{}, err
	}
	rendered, err := capture(ctx, jt.tab, jt.controls, request)
	if rendered.Acted, rendered.Truncated = true, moreLeft; request.Expand && jt.tab.Document().LoaderID == before.LoaderID {
		rendered.FinalURL = before.URL // a list may put its last page in the address
	}
	return rendered, err
}

// reset returns the tab to its initial state, except for its HTTP cache.
func (jt *jobTab) reset(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	jt.mu.Lock()
	origins, crossed := jt.origins, jt.crossedOrigins
	jt.origins = nil
	jt.mu.Unlock()
	if crossed {
		return errors.New("only a new tab forgets another origin's sessionStorage")
	}
	// Leaving first stops the page's scripts, and makes a hash route load afresh.
	if _, err := chrome.Eval[any](ctx, jt.tab.Target, leaveScript); err != nil {
		return err
	}
	if _, err := cdp.Call(ctx, jt.tab, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
		return err
	}
	// This is answered only once the old page has run its last handler.
	if _, err := chrome.Eval[any](ctx, jt.tab.Target, `() => { name = '' }`); err != nil {
		return err
	}
	chrome.Send(jt.tab.Target, page.ResetNavigationHistory, cdp.Empty{})
	for _, origin := range origins {
		if err := jt.resetStorage(ctx, origin); err != nil {
			return fmt.Errorf("reset %s: %w", origin, err)
		}
	}
	return jt.context.storage.Clear(ctx)
}

func (jt *jobTab) resetStorage(ctx context.Context, origin string) error {
	_, err := cdp.Call(ctx, jt.tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{
		Origin: origin, StorageTypes: "local_storage,indexeddb,cache_storage,service_workers,file_systems",
	})
	if saved, ok := jt.job.identity.Login.Storage[origin]; ok && err == nil {
		return jt.context.storage.Write(ctx, origin, saved)
	}
	return err
}
