package queue

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// overflows hold the pages that the archive has no room for, of the jobs whose pages a command is going to write.
type overflows struct {
	mu     sync.Mutex
	claims []*pageClaim
}

// pageClaim is one command's wish for all the pages of an agent's jobs, or of a space's.
type pageClaim struct {
	owner string
	saved bool
	jobs  map[string]*archive.Overflow
}

// KeepAll lets the agent's jobs, or its space's, keep pages beyond the archive's bounds until ctx ends. It is for the
// owner's commands, and holds for the jobs that run in this process. Only KeptPages reads such pages.
func (ps *Pages) KeepAll(ctx context.Context, a Agent) {
	o, claim := &ps.overflows, &pageClaim{cmp.Or(a.Space, a.ID), a.Space != "", map[string]*archive.Overflow{}}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.claims = slices.Insert(o.claims, 0, claim) // before that of a command which is just leaving the space
	context.AfterFunc(ctx, func() {
		o.mu.Lock()
		o.claims = slices.DeleteFunc(o.claims, func(other *pageClaim) bool { return other == claim })
		o.mu.Unlock()
		for _, overflow := range claim.jobs {
			overflow.Close()
		}
	})
}

// Overflowing reports whether a job's pages are all kept though its shelf is full. The error says what ended that.
func (ps *Pages) Overflowing(id string) (bool, error) {
	overflow := ps.overflows.of(id)
	if overflow == nil {
		return false, nil
	}
	_, err := overflow.Tally()
	return err == nil, err
}

// of may return nil.
func (o *overflows) of(id string) *archive.Overflow {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, claim := range o.claims {
		if overflow := claim.jobs[id]; overflow != nil {
			return overflow
		}
	}
	return nil
}

// overflowFor returns where a job's next batch goes if its shelf refuses it, or nil. A job gets an overflow only while
// it has lost no page.
func (ps *Pages) overflowFor(job ledger.Job) *archive.Overflow {
	o, config := &ps.overflows, ps.process.config
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, claim := range o.claims {
		if claim.owner != job.Owner || claim.saved != job.Saved {
			continue
		}
		if claim.jobs[job.ID] == nil && job.Kept.Gap == "" {
			claim.jobs[job.ID] = archive.NewOverflow(cmp.Or(config.CacheDir, os.TempDir()), config.Key, config.DiskLow)
			if !job.Saved && (config.DiskLow == nil || !config.DiskLow()) { // it ends with the command, so its pages need no memory
				_ = ps.private.Close(ps.process.life, job.Shelf(), archive.Full) // it cannot fail
			}
		}
		return claim.jobs[job.ID]
	}
	return nil
}

// overflowLog is a jobLog that hands on the pages which a full shelf refuses.
type overflowLog struct {
	*jobLog
	pages *Pages
}

func (l overflowLog) Append(ctx context.Context, checkpoint crawl.Checkpoint) error {
	overflow, before := l.pages.overflowFor(l.job), l.job.Checkpoints
	err := l.jobLog.Append(ctx, checkpoint)
	if stored := l.job.Checkpoints > before; stored && overflow != nil && l.job.Kept.Gap == archive.Full {
		shelves := l.jobs.Archive()
		overflow.Put(l.process.life, checkpoint.Pages, shelves.Source(l.job.Shelf()), shelves.Source(l.job.EarlierShelf()))
	}
	return err
}

// extend has env go on keeping pages for as long as the overflow takes them.
func (l overflowLog) extend(env *crawl.Env) {
	if keeping := env.Keeping; keeping != nil {
		env.Keeping = func() bool {
			overflowing, _ := l.pages.Overflowing(l.job.ID)
			return keeping() || overflowing && l.job.Kept.Gap == archive.Full
		}
	}
}
