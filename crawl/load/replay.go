package load

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// Replay reads a kept page as Load would read the same answers, and makes no request. The content is nil if the page
// lacks something that Load would now ask for, such as a body that was not wanted then. Otherwise the caller must
// release it, also after an error.
func (l *Loader) Replay(ctx context.Context, page *kept.Page, r Request) (*Content, error) {
	if page == nil || page.Steps != l.options.steps() || l.options.Screenshot {
		return nil, nil
	}
	loaded, reply := Page{DataFailed: page.DataFailed, Truncated: page.Truncated, Unsettled: page.Unsettled}, page.Last()
	loaded.URL, _ = scope.Split(page.FinalURL)
	mode := l.options.Render
	// After a whole page of HTML came, only the browser can have failed.
	wholeHTML := reply != nil && !reply.Unread && fetch.KindOf(reply.ContentType) == fetch.HTML
	failureAvoided := wholeHTML && mode == RenderNever && page.Render != mode
	switch {
	case page.Failure != nil && !failureAvoided:
		if reply != nil {
			loaded.Response = responseOf(reply)
		}
		return &Content{Page: loaded}, page.Failure
	case page.Rendered != nil && mode != RenderNever:
		loaded.Response, loaded.Rendered = responseOf(page.Rendered), true
		return contentOf(loaded, func(c *Content) error { return l.decode(ctx, c, r) })
	case reply == nil:
		return nil, nil
	case page.Rendered != nil:
		loaded.URL, _ = scope.Split(reply.URL)
	}
	loaded.Response = responseOf(reply)
	if reply.Unread && loaded.Status < http.StatusBadRequest && r.Wants(loaded.URL, loaded.Kind) {
		return nil, nil
	}
	c, err := contentOf(loaded, func(c *Content) error { return l.decode(ctx, c, r) })
	if c.Doc != nil && page.Render != mode && (mode == RenderAlways || mode == RenderAuto && c.browserNeed(r) != unneeded) {
		c.Release()
		return nil, nil
	}
	return c, err
}

// fromRecent returns a page that this visitor read within MaxAge, if the request could also have fetched it.
func (l *Loader) fromRecent(ctx context.Context, r Request) *Content {
	if l.options.MaxAge == 0 || l.env.Recent == nil || l.options.interacts() {
		return nil
	}
	page, _ := l.env.Recent.Find(ctx, r.URL.String()) // a page that cannot be read is fetched
	if page == nil && r.Trail != nil && r.Trail.Aside {
		page, _ = l.env.Recent.Find(ctx, kept.Aside(r.URL.String()))
	}
	if page == nil || page.Visitor != l.visitor() || time.Since(page.At) > l.options.MaxAge || page.DataFailed {
		return nil
	}
	final, _ := scope.Split(page.FinalURL)
	for _, u := range slices.Compact([]scope.URL{r.URL, final}) {
		if r.check(ctx, u) != nil || l.env.Route.Check(ctx, u.String()) != nil {
			return nil
		}
	}
	c, err := l.Replay(ctx, page, r)
	if c == nil {
		return nil
	}
	if err != nil || c.forward(r) != "" {
		c.Release()
		return nil
	}
	if c.Cached = true; r.Trail != nil {
		*r.Trail = *page
	}
	return c
}
