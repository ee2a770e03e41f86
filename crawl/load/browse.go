package load

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// soloTries is how many times a page is rendered alone after the browser or its tab crashed, before the page
// itself counts as the cause.
const soloTries = 4

// browse replaces c with the page as the browser renders it. On an error, c is unchanged.
func (l *Loader) browse(ctx context.Context, c *Content, r Request) error {
	if l.env.Renderer == nil {
		return ErrNoBrowser
	}
	result, err := l.renderThroughCrashes(ctx, c.URL, r.Address)
	if pause, worthIt := l.retryAfter(result.reply(), nil); worthIt && len(l.options.Actions) == 0 {
		if err = cmp.Or(pace.Sleep(ctx, pause), r.beforeRetry(ctx, result.reply())); err == nil {
			result, err = l.renderThroughCrashes(ctx, c.URL, r.Address)
		}
	}
	if errcode.Of(err) == errcode.Network && !fetch.Unreachable(err) {
		return &fetch.Error{Cause: err, Connection: true} // it may be an outage
	}
	if err != nil {
		return err
	}
	if int64(len(result.HTML)) > l.options.MaxBodyBytes {
		return RenderedTooLarge(l.options.MaxBodyBytes)
	}
	final, ok := scope.Split(result.FinalURL)
	if !ok {
		final = c.URL
	}
	if final.Document() != c.URL.Document() {
		if err := r.check(ctx, final); err != nil {
			return err
		}
	}
	l.client.Jar.Import(result.Cookies)
	*c = Content{Page: Page{URL: final, Response: result.reply(), Rendered: true, Screenshot: result.Screenshot}, acted: result.Acted}
	c.DataFailed, c.Truncated, c.Unsettled = result.DataFailed, result.Truncated, result.Unsettled
	c.Body, c.forwarded = []byte(result.HTML), l.env.Route.Forwards(final.Scheme)
	return nil
}

// reply is the site's answer for the rendered document, without a body.
func (r Rendered) reply() fetch.Response {
	return fetch.Response{
		Status:      cmp.Or(r.Status, http.StatusOK),
		Header:      r.Header,
		Kind:        fetch.KindOf(cmp.Or(r.ContentType, "text/html")),
		ContentType: "text/html; charset=utf-8",
	}
}

// renderThroughCrashes retries a page after a browser or tab crash, so that the crash does not become a failed row. A
// page with actions is never retried.
func (l *Loader) renderThroughCrashes(ctx context.Context, u scope.URL, address string) (Rendered, error) {
	result, err := func() (Rendered, error) {
		l.browser.RLock()
		defer l.browser.RUnlock()
		return l.render(ctx, u, address)
	}()
	if !crashed(err) || len(l.options.Actions) > 0 {
		return result, err
	}
	l.browser.Lock()
	defer l.browser.Unlock()
	for try := 0; try < soloTries && crashed(err); try++ {
		if err = pace.Sleep(ctx, retryPause<<try); err == nil {
			result, err = l.render(ctx, u, address)
		}
	}
	return result, err
}

func crashed(err error) bool { return errors.Is(err, ErrBrowserLost) || errors.Is(err, ErrTabCrashed) }

func (l *Loader) render(ctx context.Context, u scope.URL, address string) (Rendered, error) {
	release, err := l.awaitHost(ctx, u)
	if err != nil {
		return Rendered{}, err
	}
	defer release()
	result, err := l.env.Renderer.Render(ctx, RenderRequest{
		URL: address, Actions: l.options.Actions, Expand: l.options.Expand, Screenshot: l.options.Screenshot, ReadsFiles: l.options.ReadsFiles,
		Timeout: l.options.Timeout, MaxBytes: l.options.MaxBodyBytes, Cookies: l.client.Jar.Export(address),
	})
	l.restHost(u, result.reply())
	return result, err
}
