package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
)

type batchArgs struct {
	URLs []string `json:"urls" required:"true" min:"1" max:"100" help:"1 to 100 pages; the rows keep this order"`
	pageArgs
	paceArgs
	archiveArgs
	termsArgs
}

func (c *Catalog) batch(ctx context.Context, call *tool.Call, args batchArgs) (tool.Result, error) {
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: args.URLs, Page: args.options(), Concurrency: args.Concurrency, DelayMS: args.DelayMS}
	return c.collect(ctx, call, args.apply(spec), args.TokenBudget, args.termsArgs)
}
