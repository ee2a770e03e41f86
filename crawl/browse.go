package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// soloTries is how often a page is rendered alone after the browser or its tab
// died under it, before the page itself is taken for the cause.
const soloTries = 4

// browse replaces p with what the browser makes of it. On an error, p stays as it was.
func (j *job) browse(ctx context.Context, p *page, t trip) error {
	if j.env.Renderer == nil {
		return ErrNoBrowser
	}
	result, err := j.renderThroughCrashes(ctx, p.url, t.address)
	if pause, worthIt := j.retryAfter(result.reply(), nil); worthIt && len(j.spec.Page.Actions) == 0 {
		if err = sleep(ctx, pause); err == nil {
			result, err = j.renderThroughCrashes(ctx, p.url, t.address)
		}
	}
	if err != nil && rowError(err).Code == errcode.Network {
		return &fetch.Error{Cause: errcode.New(errcode.Network, err.Error()), Connection: true} // it may be an outage
	}
	if err != nil {
		return err
	}
	if int64(len(result.HTML)) > j.limits.MaxBodyBytes {
		return RenderedTooLarge(j.limits.MaxBodyBytes)
	}
	final, ok := scope.Split(result.FinalURL)
	if !ok {
		final = p.url
	}
	if final.Document() != p.url.Document() {
		if err := t.check(ctx, final); err != nil {
			return err
		}
	}
	j.client.Jar.Import(result.Cookies)
	*p = page{url: final, rendered: true, screenshot: result.Screenshot, Response: result.reply()}
	p.Body = []byte(result.HTML)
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

// renderThroughCrashes keeps the death of a browser or a tab out of the rows. Actions are never repeated.
func (j *job) renderThroughCrashes(ctx context.Context, u scope.URL, address string) (Rendered, error) {
	result, err := func() (Rendered, error) {
		j.browser.RLock()
		defer j.browser.RUnlock()
		return j.render(ctx, u, address)
	}()
	if !crashed(err) || len(j.spec.Page.Actions) > 0 {
		return result, err
	}
	j.browser.Lock()
	defer j.browser.Unlock()
	for try := 0; try < soloTries && crashed(err); try++ {
		if err = sleep(ctx, retryPause<<try); err == nil {
			result, err = j.render(ctx, u, address)
		}
	}
	return result, err
}

func crashed(err error) bool { return errors.Is(err, ErrBrowserLost) || errors.Is(err, ErrTabCrashed) }

func (j *job) render(ctx context.Context, u scope.URL, address string) (Rendered, error) {
	release, err := j.turn(ctx, u)
	if err != nil {
		return Rendered{}, err
	}
	defer release()
	result, err := j.env.Renderer.Render(ctx, RenderRequest{
		URL: address, Actions: j.spec.Page.Actions, Screenshot: j.format == formatScreenshot,
		Timeout: j.limits.PageTimeout, MaxBytes: j.limits.MaxBodyBytes, Cookies: j.client.Jar.Export(address),
	})
	j.heed(u, result.reply())
	return result, err
}
