package load

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// Reopen reads a page that was loaded before, as Load did then, and makes no
// request. The caller must release the content, also after an error.
func (l *Loader) Reopen(ctx context.Context, page Page) (*Content, error) {
	return contentOf(page, func(c *Content) error { return l.decode(ctx, c, Request{Wants: TextBody}) })
}

// Fetch is Download that also follows forwards and decodes the body, whatever its status, so also that of an error page
// or a bot check. The caller must release the content, also after an error.
func (l *Loader) Fetch(ctx context.Context, r Request) (*Content, error) {
	return contentOf(Page{URL: r.URL}, func(c *Content) error {
		return l.forwarding(ctx, c, r, func(ctx context.Context, c *Content, r Request) error {
			if err := l.download(ctx, c, r); err != nil {
				return err
			}
			return l.decodeBody(ctx, c)
		})
	})
}

// decode fails for a reply that is not the page's content.
func (l *Loader) decode(ctx context.Context, c *Content, r Request) (err error) {
	defer func() { c.unreadable = err }()
	if err := c.Refusal(); err != nil {
		return err
	}
	if c.Kind != fetch.Binary && !r.Wants(c.URL, c.Kind) {
		return nil
	}
	if err := l.decodeBody(ctx, c); err != nil {
		return err
	}
	if c.Doc != nil && survey.Wall(c.Doc) {
		c.Release()
		return c.botCheckError()
	}
	return nil
}

func (l *Loader) decodeBody(ctx context.Context, c *Content) (err error) {
	if c.Kind != fetch.Binary && !c.Rendered {
		c.Kind = cmp.Or(fetch.DocumentKind(c.Body), c.Kind)
	}
	switch c.Kind {
	case fetch.HTML:
		if err := l.awaitParser(ctx, c, len(c.Body)); err != nil {
			return err
		}
		if c.Doc, err = dom.Parse(c.Body, c.ContentType, c.address()); err == nil {
			c.Doc.Partial = c.Truncated
			c.setTitle(c.Doc.Title())
		}
	case fetch.Text:
		err = l.decodeText(ctx, c)
	case fetch.PDF:
		err = l.decodePDF(ctx, c)
	case fetch.Office:
		err = l.decodeOffice(ctx, c)
	case fetch.Binary:
		c.Text = describeBinary(c.Response)
	}
	return err
}

// awaitParser takes the room for the tree of so much source, in place of any that c has.
func (l *Loader) awaitParser(ctx context.Context, c *Content, sourceBytes int) (err error) {
	c.ReleaseTree()
	parsers, slots := l.env.Shared.parsersFor(sourceBytes)
	c.freeParser, err = l.awaitRoom(ctx, c, parsers, slots, "the parsers")
	return err
}

func describeBinary(reply fetch.Response) string {
	media, size := fetch.MediaType(reply.ContentType), reply.Header.Get("Content-Length")
	switch {
	case size == "0" || reply.Status == http.StatusNoContent:
		return ""
	case size == "":
		return fmt.Sprintf("[%.100s file: not text, not downloaded]", media)
	}
	return fmt.Sprintf("[%.100s file of %s bytes: not text, not downloaded]", media, size)
}
