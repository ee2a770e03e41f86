package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
)

type batchArgs struct {
	URLs tool.LongList `json:"urls" required:"true" min:"1" help:"up to 100 pages (the owner's max_batch_urls); the rows keep this order"`
	pageArgs
	paceArgs
	archiveArgs
	termsArgs
}

func (c *Catalog) batch(ctx context.Context, call *tool.Call, args batchArgs) (tool.Result, error) {
	limits := c.Settings.Get()
	setting, most := "max_crawl_pages", max(limits.MaxCrawlPages, crawl.MaxBatch)
	if !call.Session.Permits.FromCommand() && limits.MaxBatchURLs <= most {
		setting, most = "max_batch_urls", limits.MaxBatchURLs
	}
	if len(args.URLs) > most {
		return tool.Result{}, tool.Invalid("urls", "must hold 1 to %d URLs (the owner's %s), not %d", most, setting, len(args.URLs))
	}
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: args.URLs, Page: args.options(), Concurrency: args.Concurrency, DelayMS: args.DelayMS}
	return c.collect(ctx, call, args.apply(spec), args.TokenBudget, args.termsArgs)
}
