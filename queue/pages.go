package queue

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Pages looks after the kept pages of jobs, monitors and scrapes.
type Pages struct {
	process *process
	saved   *archive.Postgres
	private *archive.Memory

	overflows overflows
}

func newPages(p *process) *Pages {
	room := archive.Room{Bytes: p.rules.archiveBytes, DiskLow: p.config.DiskLow}
	return &Pages{process: p, saved: archive.NewPostgres(p.config.Pool, p.config.Key, room), private: archive.NewMemory(archive.DefaultMemoryBounds)}
}

// recent finds the pages that a plan's max_age admits, among those of an agent or of a space. It is nil without max_age.
func (ps *Pages) recent(plan *crawl.Plan, owner string, isSpace bool) kept.Finder {
	age, urls := plan.MaxAge()
	if age == 0 {
		return nil
	}
	since := time.Now().Add(-age)
	found := newest{kept.NewReader(ps.private.Recent(owner, since, urls))}
	if isSpace {
		found = append(found, kept.NewReader(ps.saved.Recent(owner, since, urls)))
	}
	return found
}

// newest finds the latest of the pages that several finders have.
type newest []kept.Finder

func (n newest) Find(ctx context.Context, url string) (latest *kept.Page, err error) {
	for _, finder := range n {
		page, findErr := finder.Find(ctx, url)
		if err = errors.Join(err, findErr); page != nil && (latest == nil || page.At.After(latest.At)) {
			latest = page
		}
	}
	return latest, err
}

// PageUsage is what kept pages take.
type PageUsage struct {
	// Bytes are in Postgres and count against LimitBytes. PrivateBytes are in memory.
	Bytes        int64 `json:"bytes"`
	LimitBytes   int64 `json:"limit_bytes"`
	PrivateBytes int64 `json:"private_bytes"`
	// Holders are the jobs and monitors that have any, largest first.
	Holders []archive.Holding `json:"holders"`
}

// Usage is for the owner.
func (ps *Pages) Usage(ctx context.Context) (PageUsage, error) {
	usage := PageUsage{LimitBytes: ps.process.rules.archiveBytes()}
	var saved, private []archive.Holding
	usage.PrivateBytes, private = ps.private.Usage()
	err := dbretry.BrieflyDo(ctx, func() (err error) {
		usage.Bytes, saved, err = ps.saved.Usage(ctx)
		return err
	})
	usage.Holders = append(append([]archive.Holding{}, saved...), private...)
	slices.SortFunc(usage.Holders, archive.LargestFirst)
	return usage, ps.process.explain("", err)
}

// Drop frees the pages of a job or a monitor, or all pages if id is empty, and counts them. It is for the owner. A job
// that is not over keeps no more pages; a monitor keeps those of its next check.
func (ps *Pages) Drop(ctx context.Context, id string) (int, error) {
	private := ps.private.Drop(id)
	saved, err := dbretry.Briefly(ctx, func() (int, error) { return ps.saved.Drop(ctx, id) })
	return private + saved, ps.process.explain(id, err)
}

// DropLogin frees the pages that a space kept while it had a login. Call it once the login is gone, so that no job can
// begin to keep more.
func (ps *Pages) DropLogin(ctx context.Context, space string) error {
	ps.private.ForgetScrapes(space)
	return ps.process.explain("", dbretry.BrieflyDo(ctx, func() error { return ps.saved.DropLogin(ctx, space) }))
}

// KeptPages yields every page that a stopped job visited, in order. It fails, at once if it can, unless all are kept.
func (js *Jobs) KeptPages(ctx context.Context, a Agent, id string) (iter.Seq2[*kept.Page, error], error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return nil, err
	}
	if job.State.Active() {
		return nil, errcode.Errorf(errcode.InvalidArguments, "job: %s is still %s; wait for it, or pause it", id, job.State)
	}
	lacking := func(found int) error {
		return errcode.Errorf(errcode.NotFound, "only %d of the job's %d pages are kept; a reextract fetches and keeps the others. %s",
			found, job.Head.Visited, job.Kept.Gap.Explain(job.Saved))
	}
	sources, count := []kept.Source{js.store.ledgerOf(job).Archive().Source(job.Shelf())}, job.Kept.Pages
	if overflow := js.pages.overflows.of(id); overflow != nil && job.Kept.Gap == archive.Full {
		more, _ := overflow.Tally() // after a failure the count falls short
		sources, count = append(sources, overflow), count+more
	}
	if count < job.Head.Visited {
		return nil, lacking(count)
	}
	return func(yield func(*kept.Page, error) bool) {
		found := 0
		for _, source := range sources {
			for page, err := range kept.Pages(ctx, source) {
				if found++; !yield(page, err) || err != nil {
					return
				}
			}
		}
		if found < job.Head.Visited {
			yield(nil, lacking(found))
		}
	}, nil
}
