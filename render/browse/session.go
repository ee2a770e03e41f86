// Package browse is one agent's interactive browser: its tabs, dialogs,
// downloads and logs, and a truthful receipt for each thing that it does.
package browse

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/journal"
	"github.com/swarmtab/swarmtab/render/secret"
)

// Config connects a Session to its agent. Every field is required.
type Config struct {
	Pool *render.Pool
	// Context gives the route and identity, each time that a browser context is
	// opened. The Session closes the route with that context.
	Context func(context.Context) (render.ContextOptions, error)
	// PageTimeout bounds one operation on a page.
	PageTimeout func() time.Duration
	// StagingDir holds downloads while they arrive. It is made when needed.
	StagingDir string
	// Keep stores a finished download among the agent's files, and returns its name there.
	Keep func(suggested string, content io.Reader) (name string, err error)
}

// Session is safe for concurrent use. Calls on one tab take turns; a tab that
// is stuck holds up no other.
type Session struct {
	config    Config
	secrets   secret.Set
	clipboard control.Clipboard
	journal   *journal.Journal
	// opening is held while the context or its first tab is opened or closed.
	opening sync.Mutex
	saving  sync.WaitGroup

	mu sync.Mutex
	// changed is closed and replaced at each change to the fields below.
	changed   chan struct{}
	context   *render.Context
	route     *egress.Route
	tabs      []*tab
	active    *tab
	lastTab   int
	viewport  Viewport
	news      []event
	downloads []*Download
	// expected counts the tabs and downloads that pages have asked for.
	expected   tally
	takeover   *Takeover
	ownerTyped bool
	scripted   bool
	onAction   func(description string)
}

// New returns a Session that starts no browser until it is first used.
func New(config Config) *Session {
	s := &Session{config: config, changed: make(chan struct{})}
	s.journal = journal.New(&s.secrets)
	return s
}

// Context is the live browser context, or nil while there is none.
func (s *Session) Context() *render.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.context == nil || s.context.Err() != nil {
		return nil
	}
	return s.context
}

// EnsureContext is Context, opening one if need be.
func (s *Session) EnsureContext(ctx context.Context) (*render.Context, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	return s.ensureContext(ctx)
}

func (s *Session) ensureContext(ctx context.Context) (*render.Context, error) {
	if live := s.Context(); live != nil {
		return live, nil
	}
	s.dropContext()
	opts, err := s.config.Context(ctx)
	if err != nil {
		return nil, err
	}
	opts.DownloadDir, opts.OnTab, opts.OnDownload = s.config.StagingDir, s.adopt, s.followDownload
	opened, err := s.config.Pool.Open(ctx, opts)
	if err != nil {
		opts.Route.Close()
		return nil, err
	}
	s.update(func() { s.context, s.route = opened, opts.Route })
	return opened, nil
}

func (s *Session) dropContext() {
	var old *render.Context
	s.update(func() { old, s.context, s.tabs, s.active = s.context, nil, nil, nil })
	if old != nil {
		old.Close()
		s.route.Close()
	}
	s.abandonDownloads()
}

// Close frees the context with its tabs, logs and unfinished downloads. A later
// call opens another, if Config still gives one. Secrets stay masked.
func (s *Session) Close() {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.dropContext()
	s.journal.Clear()
	s.clipboard.Clear()
	s.update(func() { s.news, s.lastTab, s.scripted = nil, 0, false })
}

// Hide masks the session's secrets in text that came from a page by another way, such as a download.
func (s *Session) Hide(text string) string { return s.secrets.Hide(text) }

// TakeRefused returns the origins that pages asked for, since it was last called, and that lack a grant.
func (s *Session) TakeRefused() []string {
	if route := s.currentRoute(); route != nil {
		return route.TakeRefused()
	}
	return nil
}

func (s *Session) currentRoute() *egress.Route {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.route
}

// OnAction has each later action described to listen, in a few words that hold no secret.
func (s *Session) OnAction(listen func(description string)) {
	s.update(func() { s.onAction = listen })
}

func (s *Session) announce(description string) {
	s.mu.Lock()
	listen := s.onAction
	s.mu.Unlock()
	if listen != nil {
		listen(secret.Scrub(s.secrets.Hide(description)))
	}
}

func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await waits until done, which runs under the lock, holds or patience runs out.
func (s *Session) await(ctx context.Context, patience time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		s.mu.Lock()
		finished, changed := done(), s.changed
		s.mu.Unlock()
		if finished {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
