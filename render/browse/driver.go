// Package browse is one agent's interactive browser: its tabs, dialogs, downloads and logs. Each action returns a
// receipt that says what actually happened.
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

// Config connects a Driver to its agent. Every field is required.
type Config struct {
	Pool *render.Pool
	// Context gives the route and identity, each time that a browser context is
	// opened. The Driver closes the route with that context.
	Context func(context.Context) (render.ContextOptions, error)
	// PageTimeout bounds one operation on a page.
	PageTimeout func() time.Duration
	// StagingDir holds downloads while they arrive, and the files that the owner chose for a page. It is made when needed.
	StagingDir string
	// Keep stores a finished download among the agent's files, and returns its name there.
	Keep func(suggested string, content io.Reader) (name string, err error)
}

// Driver is safe for concurrent use. Calls on one tab take turns; a tab that
// is stuck holds up no other.
type Driver struct {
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
	refused    []string
	takeover   *Takeover
	ownerTyped bool
	scripted   bool
	onAction   func() (describe func(string))
}

// New returns a Driver that starts no browser until it is first used.
func New(config Config) *Driver {
	d := &Driver{config: config, changed: make(chan struct{})}
	d.journal = journal.New(&d.secrets)
	return d
}

// Context is the live browser context, or nil while there is none.
func (d *Driver) Context() *render.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.context == nil || d.context.Err() != nil {
		return nil
	}
	return d.context
}

// EnsureContext is Context, opening one if need be.
func (d *Driver) EnsureContext(ctx context.Context) (*render.Context, error) {
	d.opening.Lock()
	defer d.opening.Unlock()
	return d.ensureContext(ctx)
}

func (d *Driver) ensureContext(ctx context.Context) (*render.Context, error) {
	if live := d.Context(); live != nil {
		return live, nil
	}
	d.dropContext()
	opts, err := d.config.Context(ctx)
	if err != nil {
		return nil, err
	}
	opts.DownloadDir, opts.OnTab, opts.OnDownload = d.config.StagingDir, d.adopt, d.followDownload
	opts.Route.OnRefusal(d.noteRefusal)
	opened, err := d.config.Pool.Open(ctx, opts)
	if err != nil {
		opts.Route.Close()
		return nil, err
	}
	d.update(func() { d.context, d.route = opened, opts.Route })
	return opened, nil
}

func (d *Driver) dropContext() {
	var old *render.Context
	d.update(func() { old, d.context, d.tabs, d.active = d.context, nil, nil, nil })
	if old != nil {
		old.Close()
		d.route.Close()
	}
	d.abandonDownloads()
}

// Close frees the context with its tabs, logs and unfinished downloads. A later
// call opens another, if Config still gives one. Secrets stay masked.
func (d *Driver) Close() {
	d.opening.Lock()
	defer d.opening.Unlock()
	d.dropContext()
	d.journal.Clear()
	d.clipboard.Clear()
	d.update(func() { d.news, d.lastTab, d.scripted = nil, 0, false })
}

// Hide masks the session's secrets in text that came from a page by another way, such as a download.
func (d *Driver) Hide(text string) string { return d.secrets.Hide(text) }

// HidesSecrets reports whether Hide has anything to mask.
func (d *Driver) HidesSecrets() bool { return !d.secrets.Empty() }

// TakeRefused returns the origins that pages asked for, since it was last called, and that lack a grant.
func (d *Driver) TakeRefused() []string {
	if route := d.currentRoute(); route != nil {
		return route.TakeRefused()
	}
	return nil
}

func (d *Driver) currentRoute() *egress.Route {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.route
}

// OnAction registers begin to be called before each later action. If the action takes place, describe then gets a short
// description of it, which holds no secrets.
func (d *Driver) OnAction(begin func() (describe func(string))) {
	d.update(func() { d.onAction = begin })
}

// foretell is called before an action can change the picture, and announce once it has taken place.
func (d *Driver) foretell() (announce func(description string)) {
	d.mu.Lock()
	begin := d.onAction
	d.mu.Unlock()
	describe := func(string) {}
	if begin != nil {
		describe = begin()
	}
	return func(description string) {
		describe(secret.Scrub(d.secrets.Hide(description)))
	}
}

func (d *Driver) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	close(d.changed)
	d.changed = make(chan struct{})
}

// await waits until done returns true or patience runs out. done runs under the lock.
func (d *Driver) await(ctx context.Context, patience time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		d.mu.Lock()
		finished, changed := done(), d.changed
		d.mu.Unlock()
		if finished {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
