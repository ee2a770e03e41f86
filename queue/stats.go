package queue

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

// Stats are the figures for metrics and the console.
type Stats struct {
	// Jobs counts the saved jobs, and this server's private ones, by state.
	Jobs      map[ledger.State]int `json:"jobs"`
	Monitors  int                  `json:"monitors"`
	Processes int                  `json:"processes"`
	// SavedBytes is what all spaces retain.
	SavedBytes int64 `json:"saved_bytes"`

	// The rest count this process's work since it started.
	Pages       int64 `json:"pages"`
	Rows        int64 `json:"rows"`
	FailedRows  int64 `json:"failed_rows"`
	RowBytes    int64 `json:"row_bytes"`
	Checkpoints int64 `json:"checkpoints"`
	Calls       int64 `json:"calls"`
	Checks      int64 `json:"monitor_checks"`
}

type totals struct{ pages, rows, failedRows, rowBytes, checkpoints, calls, checks atomic.Int64 }

func (t *totals) count(before, after ledger.Progress) {
	t.pages.Add(int64(after.Head.Visited - before.Head.Visited))
	t.rows.Add(int64(after.Rows - before.Rows))
	t.failedRows.Add(int64(after.Head.Failed - before.Head.Failed))
	t.rowBytes.Add(after.RowBytes - before.RowBytes)
	t.checkpoints.Add(1)
}

// Stats returns the present figures. With an error, those that need no database
// are still right.
func (e *Engine) Stats(ctx context.Context) (Stats, error) {
	t := &e.process.totals
	s := Stats{
		Jobs:      map[ledger.State]int{},
		Processes: e.process.member.Size(),
		Pages:     t.pages.Load(), Rows: t.rows.Load(), FailedRows: t.failedRows.Load(), RowBytes: t.rowBytes.Load(),
		Checkpoints: t.checkpoints.Load(), Calls: t.calls.Load(), Checks: t.checks.Load(),
	}
	private, _ := e.store.private.Count(ctx, "")
	saved, jobsErr := e.store.saved.Count(ctx, "")
	for _, state := range []ledger.State{ledger.Queued, ledger.Running, ledger.Paused, ledger.Done, ledger.Cancelled, ledger.Failed} {
		s.Jobs[state] = private[state] + saved[state]
	}
	spaces, spacesErr := e.process.config.Spaces.List(ctx)
	for _, space := range spaces {
		s.SavedBytes += space.Bytes
	}
	var monitorsErr error
	s.Monitors, monitorsErr = e.Monitors.store.CountActive(ctx)
	return s, errors.Join(jobsErr, spacesErr, monitorsErr)
}

// Busy reports whether a job is queued, running or due to go on by itself, a monitor is active, or a webhook event
// waits. It returns true if it cannot find out.
func (e *Engine) Busy(ctx context.Context) bool {
	for _, owner := range e.store.visibleTo(Owner()) {
		jobs, err := owner.list(ctx, ledger.Queued, ledger.Running)
		if err != nil || slices.ContainsFunc(jobs, func(job ledger.Job) bool { return job.State.Active() }) {
			return true
		}
	}
	if waiting, err := e.store.saved.List(ctx, ledger.Filter{RetryBy: endOfTime, Limit: 1}); err != nil || len(waiting) > 0 {
		return true
	}
	monitors, err := e.Monitors.store.CountActive(ctx)
	return err != nil || monitors > 0 || e.deliveries.waiting(ctx)
}
