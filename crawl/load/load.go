package load

import (
	"context"
	"errors"
	"net/http"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Load gets a page and decodes it. It fails for a reply that is not the page's content, such as a 404 or a bot check.
// After an error the content shows how far the loading got. The caller must release it in both cases.
func (l *Loader) Load(ctx context.Context, r Request) (*Content, error) {
	if c := l.fromRecent(ctx, r); c != nil {
		return c, nil
	}
	if !l.options.Awaited {
		r.bulk = l.env.Shared.bulk
	}
	load := l.loadByHTTP
	if l.options.Render == RenderAlways {
		load = l.loadInBrowser
	}
	c, err := contentOf(Page{URL: r.URL}, func(c *Content) error { return l.forwarding(ctx, c, r, load) })
	l.endTrail(c, r, err)
	return c, err
}

func (l *Loader) loadByHTTP(ctx context.Context, c *Content, r Request) error {
	if err := l.downloadAndDecode(ctx, c, r); err != nil || c.Doc == nil || l.options.Render == RenderNever {
		return err
	}
	need := c.browserNeed(r)
	if need == unneeded {
		c.URL = c.URL.Document() // without scripts, a hash route is only a fragment
		return nil
	}
	if c.URL != r.URL {
		r.Address = c.URL.String()
	}
	c.Release()
	err := l.browse(ctx, c, r)
	switch {
	case err == nil:
		return l.decodeRendered(ctx, c, r)
	case need == helpful && ctx.Err() == nil:
		return l.decode(ctx, c, r)
	case errors.Is(err, ErrNoBrowser):
		_ = l.decode(ctx, c, r) // its static links are still worth following
	}
	return err
}

// A need is how much a page that came by HTTP would gain from a browser.
type need int

const (
	unneeded need = iota
	// helpful is a page that is read as it came if it cannot be rendered.
	helpful
	needed
)

func (c *Content) browserNeed(r Request) need {
	switch {
	case c.forward(r) != "":
		return unneeded
	case c.URL.Route != "" && survey.HasScripts(c.Doc):
		return needed
	case survey.NeedsScripts(c.Doc):
		if c.spared = r.Suffices != nil && r.Suffices(c.Doc); !c.spared {
			return needed
		}
		if r.WantsLinks && dom.Find(c.Doc.Root, atom.A) == nil {
			return helpful
		}
	case r.WantsLinks && survey.WritesLinks(c.Doc), !r.Explores && survey.LivesInFrames(c.Doc):
		return helpful
	}
	return unneeded
}

// loadInBrowser renders the page, and falls back to HTTP only if the browser fails, as it does for a download.
func (l *Loader) loadInBrowser(ctx context.Context, c *Content, r Request) error {
	if err := r.check(ctx, c.URL); err != nil {
		return err
	}
	err := l.browse(ctx, c, r)
	if err == nil {
		return l.decodeRendered(ctx, c, r)
	}
	if errors.Is(err, ErrSkipped) || timedOut(err) || l.options.interacts() && (l.options.onlyShows() || !errors.Is(err, ErrDownload)) {
		return err
	}
	if httpErr := l.downloadAndDecode(ctx, c, r); httpErr != nil || c.Kind != fetch.HTML || c.Status == http.StatusNoContent {
		return httpErr
	}
	return err
}

// decodeRendered gets the file itself when the browser ended up showing one in a viewer.
func (l *Loader) decodeRendered(ctx context.Context, c *Content, r Request) error {
	if c.Kind != fetch.HTML && c.Status < http.StatusBadRequest && !c.acted && !l.options.onlyShows() {
		*c = Content{Page: Page{URL: c.URL, Screenshot: c.Screenshot}}
		return l.downloadAndDecode(ctx, c, r)
	}
	c.Kind = fetch.HTML
	l.noteRendered(c, r)
	return l.decode(ctx, c, r)
}

func (l *Loader) downloadAndDecode(ctx context.Context, c *Content, r Request) error {
	if err := l.download(ctx, c, r); err != nil && c.Status < http.StatusBadRequest {
		return err
	}
	return l.decode(ctx, c, r)
}

func timedOut(err error) bool {
	return errcode.Of(err) == errcode.Timeout || errors.Is(err, context.DeadlineExceeded)
}
