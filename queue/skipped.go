package queue

import (
	"context"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// SkippedURLs lists all the URLs that a job has so far skipped for a reason, in the order in which it found them. Only
// those for "robots" are all recorded, so any other reason is refused.
func (js *Jobs) SkippedURLs(ctx context.Context, a Agent, id, reason string) ([]string, error) {
	if reason != frontier.Forbidden.Reason() {
		return nil, errcode.Errorf(errcode.InvalidArguments, "reason: only the URLs that robots.txt forbids are all recorded, not those for %.40q", reason)
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return nil, err
	}
	segments, err := dbretry.Briefly(ctx, func() ([][]byte, error) { return js.store.ledgerOf(job).Restore(ctx, id) })
	if err != nil {
		return nil, js.process.explain(id, err)
	}
	return frontier.ForbiddenURLs(segments)
}
