package render

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// The defaults for a request that sets none.
const (
	defaultPageTimeout = 30 * time.Second
	defaultMaxBytes    = 32 << 20
)

// JobRenderer renders one job's pages. It is a load.Renderer. Each page starts
// from the job's cookies and the identity's login, and from nothing that an
// earlier page left behind.
type JobRenderer struct {
	pool     *Pool
	route    *egress.Route
	identity identity.Identity
}

// ForJob starts nothing before the first Render.
func (p *Pool) ForJob(route *egress.Route, id identity.Identity) *JobRenderer {
	return &JobRenderer{pool: p, route: route, identity: id}
}

// Close frees the job's tabs. Every Render must have returned.
func (r *JobRenderer) Close() {
	for _, jt := range r.pool.jobTabs.removeIf(func(jt *jobTab) bool { return jt.job == r }) {
		jt.context.Close()
	}
}

// Render waits for a tab, loads the page, performs the actions and reads the result.
func (r *JobRenderer) Render(ctx context.Context, request load.RenderRequest) (load.Rendered, error) {
	release, err := r.pool.turns.take(ctx)
	if err != nil {
		return load.Rendered{}, err
	}
	defer release()

	use := forJobText
	if request.Screenshot || len(request.Actions) > 0 || request.Expand {
		use = forJobView
	}
	jt, err := r.takeTab(ctx, use)
	if err != nil {
		return load.Rendered{}, inCrawlTerms(err)
	}
	request.MaxBytes = cmp.Or(request.MaxBytes, defaultMaxBytes)
	timeout := cmp.Or(request.Timeout, defaultPageTimeout)
	pageCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rendered, err := jt.render(pageCtx, request)
	// After a failure the tab may be stuck. Replacing it is cheaper than checking.
	r.returnTab(jt, err == nil && jt.reset(ctx) == nil)

	switch {
	case err == nil:
		return rendered, nil
	case ctx.Err() != nil:
		return load.Rendered{}, ctx.Err()
	case jt.context.Err() != nil || r.pool.closing.Load():
		return load.Rendered{}, load.ErrBrowserLost
	case errors.Is(err, context.DeadlineExceeded):
		err = errcode.Errorf(errcode.Timeout, "the page did not finish in the browser within %s; it may be slow or stuck in a script", timeout)
	}
	return load.Rendered{}, inCrawlTerms(err)
}

func inCrawlTerms(err error) error {
	switch {
	case errors.Is(err, chrome.ErrNotInstalled):
		return load.ErrNoBrowser
	case errors.Is(err, chrome.ErrBrowserLost), errors.Is(err, ErrPoolClosed):
		return load.ErrBrowserLost
	case errors.Is(err, chrome.ErrCrashed):
		return load.ErrTabCrashed
	case errors.Is(err, chrome.ErrClosed):
		return errcode.New(errcode.Network, "the page closed its own browser tab; try render: never")
	case errors.Is(err, ErrDownload):
		return load.ErrDownload
	}
	return err
}
