package render

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// pingInterval spaces the checks that a browser still answers.
const pingInterval = 2 * time.Second

// kind says which contexts may share a browser.
type kind struct {
	headed bool
	// Only a browser whose contexts have headers accepts a proxy's key.
	headers bool
	// Extensions are browser-wide, so a browser that has any serves only one route.
	extensions string
	route      *egress.Route
}

// instance is one browser from launch to stop. The pool's lock guards users and idle.
type instance struct {
	kind kind
	// ready is closed once browser or err is set.
	ready   chan struct{}
	browser *chrome.Browser
	err     error
	// proxyKey is nil unless the kind has headers.
	proxyKey *egress.ProxyKey
	stop     context.CancelFunc

	users int
	idle  *time.Timer
}

// acquire returns a running browser that suits opts, which the caller must release.
func (p *Pool) acquire(ctx context.Context, opts ContextOptions, headed bool) (*instance, error) {
	k := kind{headed: headed, headers: len(opts.Identity.Headers) > 0}
	if folders := opts.Identity.Extensions; len(folders) > 0 {
		k.extensions, k.route = strings.Join(folders, "\x00"), opts.Route
	}
	p.mu.Lock()
	if p.closing.Load() {
		p.mu.Unlock()
		return nil, ErrPoolClosed
	}
	in := p.instances[k]
	if in == nil || in.lost() {
		life, stop := context.WithCancel(p.life)
		in = &instance{kind: k, ready: make(chan struct{}), stop: stop}
		p.instances[k] = in
		p.launches++
		p.running.Go(func() { p.run(life, in, opts.Identity.Extensions) })
	}
	in.users++
	if in.idle != nil {
		in.idle.Stop()
	}
	p.mu.Unlock()

	var err error
	select {
	case <-in.ready:
		err = in.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		p.release(in)
		return nil, err
	}
	return in, nil
}

func (p *Pool) release(in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in.users--; in.users > 0 {
		return
	}
	if in.kind.route != nil {
		p.retire(in)
		return
	}
	in.idle = time.AfterFunc(p.config.IdleTimeout, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if in.users == 0 {
			p.retire(in)
		}
	})
}

// retire stops an instance and removes it from the pool. The caller holds the lock.
func (p *Pool) retire(in *instance) {
	if p.instances[in.kind] == in {
		delete(p.instances, in.kind)
	}
	in.stop()
}

func (in *instance) lost() bool {
	select {
	case <-in.ready:
		return in.err != nil || in.browser.Err() != nil
	default:
		return false
	}
}

// run launches the browser and keeps it until life ends or it dies.
func (p *Pool) run(life context.Context, in *instance, extensions []string) {
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.retire(in)
	}()
	in.browser, in.err = p.launch(life, in, extensions)
	close(in.ready)
	if in.err != nil {
		return
	}
	defer in.browser.Close()
	if err := p.watch(life, in.browser); life.Err() == nil {
		p.config.Logger.Warn("Chromium died or froze; it will start again when needed", "error", err)
	}
}

// watch returns when life ends, or when the browser dies or stops answering.
func (p *Pool) watch(life context.Context, b *chrome.Browser) error {
	for {
		select {
		case <-life.Done():
			return nil
		case <-b.Done():
			return b.Err()
		case <-time.After(pingInterval):
		}
		ctx, cancel := context.WithTimeout(life, p.config.HangTimeout)
		_, err := cdp.Call(ctx, b, browser.GetVersion, cdp.Empty{})
		cancel()
		if err != nil {
			return err
		}
	}
}

func (p *Pool) launch(life context.Context, in *instance, extensions []string) (*chrome.Browser, error) {
	k, find := in.kind, chrome.Find
	if k.headed || len(extensions) > 0 {
		find = chrome.FindFull
	}
	path, err := find(p.config.ExecPath)
	if err != nil {
		return nil, err
	}
	opts := chrome.Options{ExecPath: path, ProfileDir: p.config.ProfileDir, Headed: k.headed, NoSandbox: p.config.NoSandbox, Extensions: extensions}
	if k.headers {
		if in.proxyKey, err = egress.NewProxyKey(chrome.ProxyDomain); err != nil {
			return nil, err
		}
		opts.ProxyPin = in.proxyKey.Pin
	}
	if k.route != nil {
		proxy, err := k.route.ListenProxy()
		if err != nil {
			return nil, err
		}
		context.AfterFunc(life, proxy.Close)
		opts.Proxy = proxy.Addr()
	}
	return chrome.Launch(life, opts)
}
