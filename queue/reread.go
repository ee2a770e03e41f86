package queue

import (
	"context"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
)

// Rereader reads the pages that a job has kept as of its last checkpoint, for a caller that waits.
func (e *Engine) Rereader(ctx context.Context, a Agent, id string) (*crawl.Rereader, error) {
	store := e.Jobs.store
	job, err := store.find(ctx, a, id)
	if err != nil {
		return nil, err
	}
	spec, err := store.specWithPast(ctx, job)
	if err != nil {
		return nil, err
	}
	pages := kept.NewReader(store.ledgerOf(job).Archive().Source(job.Shelf()))
	return crawl.NewRereader(spec, e.Limits(), load.Env{Shared: e.crawler.shared, Owner: "job/" + id, Call: true, Before: pages})
}
