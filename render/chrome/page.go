package chrome

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// opener creates pages one at a time. Chromium attaches a page before it returns the page's ID, so order is the only
// way to match a page to its request.
type opener struct {
	mu sync.Mutex
	// aside names the context whose next page is not to be announced.
	aside atomic.Pointer[cdp.BrowserContextID]
}

func (o *opener) claims(t *Target) bool {
	id := o.aside.Load()
	return id != nil && t.Info.Type == "page" && t.Info.OpenerID == "" && t.Info.BrowserContextID == *id && o.aside.CompareAndSwap(id, nil)
}

// OpenPage opens a blank page in a browser context. t must be the browser's target.
func (t *Target) OpenPage(ctx context.Context, in cdp.BrowserContextID) (*Target, error) {
	t.link.opener.mu.Lock()
	defer t.link.opener.mu.Unlock()
	return t.createPage(ctx, target.CreateTargetParams{BrowserContextID: in})
}

// OpenAside is like OpenPage, but for an internal page that is not announced to OnStart listeners.
func (t *Target) OpenAside(ctx context.Context, in cdp.BrowserContextID) (*Target, error) {
	t.link.opener.mu.Lock()
	defer t.link.opener.mu.Unlock()
	t.link.opener.aside.Store(&in)
	defer t.link.opener.aside.Store(nil)
	return t.createPage(ctx, target.CreateTargetParams{BrowserContextID: in, Background: new(true), WindowState: target.WindowStateMinimized})
}

func (t *Target) createPage(ctx context.Context, params target.CreateTargetParams) (*Target, error) {
	// Only the front tab of a window gets animation frames, so each has a window.
	params.URL, params.NewWindow = "about:blank", new(true)
	// A cancelled call would leak the page.
	created, err := cdp.Call(context.WithoutCancel(ctx), t, target.CreateTarget, params)
	if err != nil {
		return nil, fmt.Errorf("open a tab: %w", err)
	}
	for _, child := range t.Children() {
		if child.Info.TargetID == created.TargetID {
			return child, nil
		}
	}
	return nil, ErrClosed
}
