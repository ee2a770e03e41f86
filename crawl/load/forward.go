package load

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxForwards bounds the pages in a row that only lead to another.
const maxForwards = 10

// forwarding runs load, and again for each page that the last one forwards to by a refresh or a script. As in a
// browser, a page that forwards to a download stays.
func (l *Loader) forwarding(ctx context.Context, c *Content, r Request, load func(context.Context, *Content, Request) error) error {
	err := load(ctx, c, r)
	for forwards := 0; err == nil && !c.acted && c.forward(r) != ""; forwards++ {
		c.Release()
		if forwards == maxForwards {
			c.URL = r.URL
			return errcode.Errorf(errcode.Network, "the page forwards in a loop, or more than %d times", maxForwards)
		}
		left, trail := c.Page, *cmp.Or(r.Trail, new(kept.Page))
		r.Address = *c.forwardsTo
		next, _ := scope.Split(r.Address)
		if *c = (Content{Page: Page{URL: next}, spent: c.spent}); r.Trail != nil {
			r.Trail.Rendered = nil
		}
		if err = load(ctx, c, r); err == nil && c.Kind == fetch.Binary {
			c.Release()
			if *c = (Content{Page: left}); r.Trail != nil {
				*r.Trail = trail
			}
			return l.decodeBody(ctx, c)
		}
	}
	return err
}

// forward returns the address of the other page to which a browser would go on, or "".
func (c *Content) forward(r Request) string {
	if c.Doc == nil || c.Status >= http.StatusMultipleChoices {
		return ""
	}
	if c.forwardsTo == nil {
		c.forwardsTo = new(c.findForward(r))
	}
	return *c.forwardsTo
}

func (c *Content) findForward(r Request) string {
	ref := survey.Refresh(c.Doc, c.Header)
	if ref != "" && r.Explores {
		return ""
	}
	if ref == "" && !c.Rendered {
		_, query, has := strings.Cut(c.URL.Document().String(), "?")
		if has {
			query = "?" + query
		}
		ref = survey.ScriptRedirect(c.Doc, query)
	}
	if ref == "" {
		return ""
	}
	address, _ := c.Doc.Resolve(ref)
	if next, ok := scope.Split(address); !ok || next.Document() == c.URL.Document() {
		return ""
	}
	return address
}
