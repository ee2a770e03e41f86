package firecrawl

import (
	"context"
	"maps"
	"sync"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/search"
)

const defaultSearchLimit = 5

func (f *Front) search(ctx context.Context, c call) (any, error) {
	var query string
	var timeoutMS int
	var web, others bool
	limit, asked := defaultSearchLimit, newPageOptions(c.request)
	source := func(name string, value gjson.Result) error {
		if kind := typeOf(value); kind != "web" {
			others, c.unused = true, append(c.unused, "the source "+kind)
			return nil
		}
		web = true
		return c.details(name, value, c.unserved())
	}
	err := c.read("", c.body, c.unserved().with(asked.nested(c.body)).with(options{
		"query": text(&query), "limit": count(&limit, 1), "timeout": scaled(&timeoutMS, 1), "sources": each(source),
		"ignoreInvalidURLs": ignored,
	}))
	if err != nil {
		return nil, err
	}
	scrapes := len(asked.formats) > 0
	page, shape, err := asked.compile(f.Queue.Limits())
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, timeoutMS)
	defer cancel()
	var found search.Found
	if web || !others {
		found, err = visit(ctx, f, func() (search.Found, error) {
			return f.Queue.Calls.Search(ctx, c.session.Holder(), query, min(limit, search.MaxCount))
		})
		if err != nil {
			return nil, fromOutside(err)
		}
	}
	docs := make([]document, len(found.Results))
	for i, result := range found.Results {
		docs[i] = document{"url": result.Address, "title": result.Title, "description": result.Snippet}
	}
	if scrapes {
		if err := f.addPages(ctx, c, docs, page, shape, asked.timeoutMS); err != nil {
			return nil, err
		}
	}
	return dataReply{true, map[version]any{v1: docs, v2: gin.H{"web": docs}}[c.version], sentences(c.warning(), found.Warning)}, nil
}

// addPages gives each result its page's document, or else a warning. The client did not name these URLs, so the owner
// is not asked for a local one.
func (f *Front) addPages(ctx context.Context, c call, results []document, page crawl.PageOptions, shape shape, timeoutMS int) error {
	agent, err := f.agent(ctx, c)
	if err != nil {
		return err
	}
	ctx, cancel := within(ctx, timeoutMS)
	defer cancel()
	var reading sync.WaitGroup
	for _, result := range results {
		reading.Go(func() {
			doc, err := f.document(ctx, agent, result["url"].(string), page, shape)
			if maps.Copy(result, doc); err != nil {
				result["warning"] = "The page could not be read: " + tool.Describe(err).Message
			}
		})
	}
	reading.Wait()
	return nil
}
