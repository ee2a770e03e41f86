// Package chrome finds, starts and stops Chromium, and gives a protocol Target
// for each of its pages, frames and workers before that target runs any script.
package chrome

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/target"
)

// startTimeout allows for a cold start on a busy machine.
const startTimeout = 60 * time.Second

// Options say how to start a browser.
type Options struct {
	// ExecPath is a result of Find or FindFull.
	ExecPath string
	// ProfileDir holds a folder for each running browser. Those of dead processes are swept. A snap, which may be
	// unable to reach it, gets a folder under ~/snap instead.
	ProfileDir string
	Headed     bool
	// NoSandbox turns Chromium's sandbox off, as running as root does.
	NoSandbox bool
	// Extensions are folders that hold unpacked extensions.
	Extensions []string
	// Proxy is the host:port that carries traffic from outside any browser context, such as an extension's. If it is
	// empty, that traffic is blocked.
	Proxy string
	// ProxyPin, if set, is the SHA-256 in base64 of a key that the browser accepts for any host. It is for a proxy, named
	// under ProxyDomain, that checks the sites' certificates itself.
	ProxyPin string
}

// Browser is a running Chromium. Its Target takes the browser-wide commands,
// ends when the process does, and has every page and service worker as a child.
type Browser struct {
	*Target
	process *process
	stopped chan struct{}
}

// Launch starts a browser. ctx bounds the start only.
func Launch(ctx context.Context, opts Options) (*Browser, error) {
	profile, err := newProfile(opts.profileParent())
	if err != nil {
		return nil, fmt.Errorf("make Chromium's profile folder: %w", err)
	}
	process, err := startProcess(opts.ExecPath, opts.flags(profile.path()))
	if err != nil {
		profile.remove()
		return nil, fmt.Errorf("start Chromium: %w", err)
	}
	root, err := connect(process.pipe)
	if err != nil {
		process.stop()
		profile.remove()
		return nil, err
	}
	b := &Browser{Target: root, process: process, stopped: make(chan struct{})}
	go func() {
		<-root.Done()
		process.stop()
		profile.remove()
		close(b.stopped)
	}()
	if err := b.prepare(ctx, opts.Extensions); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Browser) prepare(ctx context.Context, folders []string) error {
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if _, err := cdp.Call(starting, b, target.SetAutoAttach, attachPaused("page", "service_worker", "shared_worker")); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		b.Close()
		if errors.Is(err, ErrBrowserLost) && b.process.wasKilled() {
			return fmt.Errorf("%s was killed as it started, perhaps for want of memory: %w", b.process.cmd.Path, ErrBrowserLost)
		}
		return b.process.startFailure()
	}
	for _, folder := range folders {
		if _, err := cdp.Call(starting, b, extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: folder, EnableInIncognito: new(true)}); err != nil {
			return fmt.Errorf("load the extension in %s: %w", folder, err)
		}
	}
	return nil
}

// PID identifies the process, and the process group that holds its helpers.
func (b *Browser) PID() int { return b.process.cmd.Process.Pid }

// Close returns once the processes and the profile folder are gone.
func (b *Browser) Close() {
	b.process.pipe.Close()
	<-b.stopped
}
