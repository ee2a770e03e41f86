package session

import (
	"context"
	"sync"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render"
)

// browserSlot holds the agent's browser, which opens on first need.
type browserSlot struct {
	mu      sync.Mutex
	context *render.Context
	route   *egress.Route
}

// BrowserContext returns the agent's browser context, opening it if need be.
func (s *Session) BrowserContext(ctx context.Context) (*render.Context, error) {
	s.switching.RLock()
	defer s.switching.RUnlock()
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if s.browser.context != nil {
		return s.browser.context, nil
	}
	options, err := s.contextOptions(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := s.manager.config.Browsers.Open(ctx, options)
	if err != nil {
		options.Route.Close()
		return nil, err
	}
	s.browser.context, s.browser.route = opened, options.Route
	return opened, nil
}

// openContext returns the browser context if one is open, and otherwise nil.
func (s *Session) openContext() *render.Context {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.browser.context
}

// closeBrowser saves the login and closes the tabs. The caller holds s.switching for writing.
func (s *Session) closeBrowser() {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if s.browser.context != nil {
		s.browser.context.Close()
		s.browser.route.Close()
		s.browser.context, s.browser.route = nil, nil
	}
}
