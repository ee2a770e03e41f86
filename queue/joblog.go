package queue

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// jobLog adapts a ledger to crawl.Log for one run. It holds the run's epoch, and waits for a
// database that is restarting.
type jobLog struct {
	process *process
	jobs    ledger.Ledger
	job     ledger.Job // as of the last checkpoint
	run     *run
	// narrowed is set while the run looks for a page that kills the process.
	narrowed bool
	// freezes is the process's count of freezes when the crawl was last restored.
	freezes int

	// room is how many more bytes of rows fitted at the last check, and used is the usage that it was computed from.
	room int64
	used ledger.Bounds
}

// keepPages gives the run the job's shelf, and the pages of the job that it comes from.
func (l *jobLog) keepPages(ctx context.Context, env *crawl.Env, spec crawl.Spec) (err error) {
	pages := l.jobs.Archive()
	if l.job.From != "" {
		env.Before = kept.NewReader(pages.Source(l.job.EarlierShelf()))
	}
	if spec.NoArchive {
		return nil
	}
	env.Keeping = func() bool { return l.job.Kept.Gap == "" }
	l.job.Kept.Gap, err = dbretry.UntilCancelled(ctx, func() (archive.Gap, error) { return pages.Open(ctx, l.job.Shelf(), !env.Identity.Login.Empty()) })
	return err
}

func (l *jobLog) Restore(ctx context.Context) (crawl.Head, [][]byte, error) {
	l.freezes = l.process.pulse.beat()
	urls, err := dbretry.UntilCancelled(ctx, func() ([][]byte, error) { return l.jobs.Restore(ctx, l.job.ID) })
	return l.job.Head, urls, err
}

func (l *jobLog) Append(_ context.Context, checkpoint crawl.Checkpoint) error {
	if l.process.pulse.beat() != l.freezes {
		return errThawed
	}
	before := l.job
	// Once sent, a checkpoint is completed even if the run is being stopped.
	job, err := dbretry.UntilCancelled(l.run.ctx, func() (ledger.Job, error) { return l.store(checkpoint) })
	if err != nil {
		return err
	}
	if l.job = job; job.Events != nil {
		l.process.deliverSoon()
	}
	l.room -= job.RowBytes - before.RowBytes
	l.process.totals.count(before.Progress, job.Progress)
	if job.Head.Visited > before.Head.Visited {
		l.run.progressed.Store(true)
	}
	if l.narrowed && windowAfterCrashes(job) == 0 {
		return errWiden
	}
	return nil
}

// store gives up keeping pages if the disk has room for the rows alone.
func (l *jobLog) store(checkpoint crawl.Checkpoint) (ledger.Job, error) {
	ctx, bounds := l.process.life, l.process.rules.boundsOf(l.job)
	job, err := l.jobs.Append(ctx, l.job, checkpoint, bounds)
	if !diskFull(err) || checkpoint.Pages.Empty() {
		return job, err
	}
	checkpoint.Pages = kept.Batch{}
	if job, err = l.jobs.Append(ctx, l.job, checkpoint, bounds); err == nil {
		job.Kept.Gap = archive.DiskFull
		_ = l.jobs.Archive().Close(ctx, job.Shelf(), archive.DiskFull) // failing that, the count of kept pages still shows the gap
	}
	return job, err
}

func (l *jobLog) Room(context.Context) (int64, error) {
	used, err := dbretry.UntilCancelled(l.run.ctx, func() (ledger.Bounds, error) { return l.jobs.Usage(l.process.life, l.job.ID) })
	if err != nil {
		return 0, err
	}
	bounds := l.process.rules.boundsOf(l.job)
	l.used, l.room = used, max(min(bounds.Job-used.Job, bounds.Agent-used.Agent), 0)
	return l.room, nil
}

// pausingForRetention says which bound was met, and what to release.
func (l *jobLog) pausingForRetention() transition {
	bounds := l.process.rules.boundsOf(l.job)
	atAgentBound := bounds.Agent-l.used.Agent < bounds.Job-l.used.Job
	return func(job *ledger.Job) error {
		cause := fmt.Sprintf("The next row would take this job past the %d MiB that one job may retain (job_retention_mib).", bounds.Job>>20)
		if atAgentBound {
			cause = fmt.Sprintf("The next row would take your jobs past the %d MiB that they may retain in all (agent_retention_mib).", bounds.Agent>>20)
		}
		remedy := fmt.Sprintf("Read rows %d to %d, then release with offset %d, and the job goes on.", job.FirstRow, job.Rows-1, job.Rows)
		switch {
		case job.Bytes() > 0 && atAgentBound:
			remedy += " Releasing or deleting another job makes room too."
		case job.Bytes() == 0 && l.used.Agent > 0 && atAgentBound:
			remedy = "Release the rows of another job, or delete it (`jobs` gives their bytes), and this one goes on."
		case job.Bytes() == 0:
			remedy = "There is nothing to release: ask the owner to raise that setting and then resume, or start again with max_chars."
		}
		move(job, ledger.Paused, string(crawl.StopRetention), cause+" "+remedy)
		job.AtAgentBound = atAgentBound
		return nil
	}
}
