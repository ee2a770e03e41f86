package render

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/login"
)

// closeTimeout bounds each step of closing, so that a stuck page cannot hold it up.
const closeTimeout = 5 * time.Second

// ContextOptions describe a Context. Only Route is required.
//
// OnTab and OnDownload are listeners in the sense of chrome.On: they must return
// quickly, and may use chrome.Send and chrome.On but must not wait for a call.
type ContextOptions struct {
	Route    *egress.Route
	Identity identity.Identity
	// DownloadDir receives downloads, each named by its GUID. With none, downloads are refused.
	DownloadDir string
	// OnTab announces each tab, from NewTab or a popup, before it runs any script.
	// Its listeners must answer the tab's dialogs.
	OnTab func(*Tab)
	// OnDownload reports a download's start, progress and end.
	OnDownload func(Download)
	// OnLogin receives the whole login soon after it changes, and at Close if it
	// has changed since. Calls never overlap, and may block. One that fails is repeated.
	OnLogin func(identity.Login) error
}

// use is what a context is for.
type use int

const (
	forAgent use = iota
	// forJobText is a job that only reads the document.
	forJobText
	// forJobView is a job that looks at the page or acts on it, so its layout matters.
	forJobView
)

func (u use) blockedTypes() []network.ResourceType {
	if u != forJobText {
		return nil
	}
	return []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia}
}

// Context is one isolated browser identity: its tabs, cookies and storage, all
// held in memory. It is safe for concurrent use.
type Context struct {
	pool     *Pool
	instance *instance
	opts     ContextOptions
	use      use
	id       cdp.BrowserContextID
	proxy    *egress.Proxy
	storage  *login.Storage
	keeper   *login.Keeper
	// userAgent starts as the identity's.
	userAgent atomic.Pointer[string]
	// forbids is the Forbids of the page that a job is rendering.
	forbids atomic.Pointer[func(url string, topFrame bool) bool]
	// flushLogin is nil unless there is an OnLogin.
	flushLogin func(context.Context)
	// undo holds what Close must do, in reverse order.
	undo    []func()
	closing sync.Once

	mu   sync.Mutex
	tabs []*Tab
}

// Open makes a context for an agent, starting Chromium if need be. ctx bounds
// the opening only. The caller must Close the context, even after Done.
func (p *Pool) Open(ctx context.Context, opts ContextOptions) (*Context, error) {
	p.turns.noteAgent()
	return p.open(ctx, opts, forAgent)
}

func (p *Pool) open(ctx context.Context, opts ContextOptions, use use) (*Context, error) {
	in, err := p.acquire(ctx, opts, use == forAgent && p.config.Headed != nil && p.config.Headed())
	if err != nil {
		return nil, err
	}
	c := &Context{pool: p, instance: in, opts: opts, use: use}
	c.userAgent.Store(&opts.Identity.UserAgent)
	c.atClose(func() { p.release(in) })
	if err = c.create(ctx); err == nil {
		err = c.restoreLogin(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.atClose(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.contexts, c)
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.contexts[c] = struct{}{}
	return c, nil
}

func (c *Context) create(ctx context.Context) (err error) {
	if c.proxy, err = c.opts.Route.ListenProxyWith(c.opts.Identity.Headers, c.instance.proxyKey); err != nil {
		return err
	}
	c.atClose(c.proxy.Close)
	// A cancelled call would leak the context, since its ID would never arrive.
	created, err := cdp.Call(context.WithoutCancel(ctx), c.Browser(), target.CreateBrowserContext,
		target.CreateBrowserContextParams{ProxyServer: c.proxy.URL(), ProxyBypassList: chrome.ProxyLoopback})
	if err != nil {
		return fmt.Errorf("open a browser context: %w", err)
	}
	c.id = created.BrowserContextID
	c.atClose(c.dispose)
	c.storage = &login.Storage{Jar: login.Jar{Browser: c.Browser(), Context: c.id}}
	c.keeper = login.NewKeeper(c.storage, c.opts.Identity.Login.Storage, c.pool.config.Logger)
	c.atClose(c.Browser().OnStart(c.adopt))

	// EventsEnabled is one switch for the whole browser, so every context must leave it on.
	downloads := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: c.id, EventsEnabled: new(true)}
	if c.opts.DownloadDir != "" {
		downloads.Behavior, downloads.DownloadPath = browser.SetDownloadBehaviorBehaviorAllowAndName, c.opts.DownloadDir
		c.followDownloads()
	}
	_, err = cdp.Call(ctx, c.Browser(), browser.SetDownloadBehavior, downloads)
	return err
}

func (c *Context) atClose(step func()) { c.undo = append(c.undo, step) }

func (c *Context) dispose() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_, err := cdp.Call(ctx, c.Browser(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	if err != nil && c.Err() == nil {
		c.pool.config.Logger.Warn("Chromium did not close a context", "error", err)
	}
}

// Close saves the login, closes every tab and forgets everything stored.
func (c *Context) Close() {
	c.closing.Do(func() {
		for i := len(c.undo) - 1; i >= 0; i-- {
			c.undo[i]()
		}
	})
}

// ID is the context's name in browser-wide commands.
func (c *Context) ID() cdp.BrowserContextID { return c.id }

// Browser takes the browser-wide commands. Other contexts share it and its events.
func (c *Context) Browser() *chrome.Target { return c.instance.browser.Target }

// Done is closed when the browser under the context has gone. Open another.
func (c *Context) Done() <-chan struct{} { return c.Browser().Done() }

// Err is chrome.ErrBrowserLost after Done, and nil before.
func (c *Context) Err() error { return c.Browser().Err() }
