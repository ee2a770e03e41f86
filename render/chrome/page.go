package chrome

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// opener creates pages one at a time. Chromium attaches a page before it tells
// its ID, so order is the only way to know which one was asked for.
type opener struct {
	mu sync.Mutex
	// aside names the context whose next page is not to be announced.
	aside atomic.Pointer[cdp.BrowserContextID]
}

func (o *opener) claims(s *Session) bool {
	id := o.aside.Load()
	return id != nil && s.Info.Type == "page" && s.Info.OpenerID == "" && s.Info.BrowserContextID == *id && o.aside.CompareAndSwap(id, nil)
}

// OpenPage opens a blank page in a browser context. s must be the browser's session.
func (s *Session) OpenPage(ctx context.Context, in cdp.BrowserContextID) (*Session, error) {
	s.link.opener.mu.Lock()
	defer s.link.opener.mu.Unlock()
	return s.createPage(ctx, target.CreateTargetParams{BrowserContextID: in})
}

// OpenAside is OpenPage for a page of our own, which no OnStart listener hears of.
func (s *Session) OpenAside(ctx context.Context, in cdp.BrowserContextID) (*Session, error) {
	s.link.opener.mu.Lock()
	defer s.link.opener.mu.Unlock()
	s.link.opener.aside.Store(&in)
	defer s.link.opener.aside.Store(nil)
	return s.createPage(ctx, target.CreateTargetParams{BrowserContextID: in, Background: new(true), WindowState: target.WindowStateMinimized})
}

func (s *Session) createPage(ctx context.Context, params target.CreateTargetParams) (*Session, error) {
	// Only the front tab of a window gets animation frames, so each has a window.
	params.URL, params.NewWindow = "about:blank", new(true)
	// A cancelled call would leave a page that nobody knows of.
	created, err := cdp.Call(context.WithoutCancel(ctx), s, target.CreateTarget, params)
	if err != nil {
		return nil, fmt.Errorf("open a tab: %w", err)
	}
	for _, child := range s.Children() {
		if child.Info.TargetID == created.TargetID {
			return child, nil
		}
	}
	return nil, ErrClosed
}
