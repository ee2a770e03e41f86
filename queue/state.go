package queue

import (
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// Why a job stopped, besides the reasons that crawl.Stop gives.
const (
	reasonRequested     = "requested"
	reasonRestart       = "restart"
	reasonSessionClosed = "session_closed"
	reasonDiskFull      = "disk_full"
	reasonCrashed       = "crashed"
	reasonError         = "error"
)

// transition changes a job's state, or returns errNoChange.
type transition func(*ledger.Job) error

// move raises the epoch, which shuts out whatever run the job had.
func move(job *ledger.Job, state ledger.State, reason, note string) {
	job.State, job.Reason, job.Note = state, reason, note
	job.Epoch++
	job.Runner, job.AtAgentBound, job.ChangedAt = "", false, time.Now().UTC()
}

func pausing(reason, note string) transition {
	return func(job *ledger.Job) error {
		if !job.State.Active() {
			return errNoChange
		}
		move(job, ledger.Paused, reason, note)
		return nil
	}
}

func ending(state ledger.State, reason, note string) transition {
	return func(job *ledger.Job) error {
		if job.State.Ended() {
			return errNoChange
		}
		move(job, state, reason, note)
		return nil
	}
}

func queueing(job *ledger.Job) error {
	move(job, ledger.Queued, "", "")
	return nil
}

// ifStill applies next only to a job that nobody has moved since it was seen.
func ifStill(seen ledger.Job, next transition) transition {
	return func(job *ledger.Job) error {
		if job.Epoch != seen.Epoch || job.State != seen.State {
			return errNoChange
		}
		return next(job)
	}
}

func (e *Engine) ledgerOf(job ledger.Job) ledger.Ledger {
	if job.Saved {
		return e.saved
	}
	return e.private
}

func (e *Engine) laneOf(job ledger.Job) *dispatch.Lane {
	if job.Saved {
		return &e.lanes.saved
	}
	return &e.lanes.private
}

func ticketOf(job ledger.Job) dispatch.Ticket { return dispatch.Ticket{ID: job.ID, Epoch: job.Epoch} }

// update applies a transition and returns the job, changed or not. A job that
// it queued gets its ticket.
func (e *Engine) update(ctx context.Context, job ledger.Job, next transition) (ledger.Job, error) {
	job, err := e.ledgerOf(job).Update(ctx, job.ID, next)
	switch {
	case errors.Is(err, errNoChange):
		return job, nil
	case err != nil:
		return job, err
	case job.State == ledger.Queued:
		e.issue(ctx, job)
	default:
		e.log.Info("job stopped", "job", job.ID, "state", job.State, "rows", job.Rows) // not the reason, which may quote a URL
	}
	return job, nil
}

// issue gives a queued job its ticket. If that fails, the next sweep does it.
func (e *Engine) issue(ctx context.Context, job ledger.Job) {
	siblings, err := shelf{e.ledgerOf(job), job.Owner}.list(ctx, ledger.Queued, ledger.Running)
	if err == nil {
		err = e.dispatcher.Issue(ctx, e.laneOf(job), ticketOf(job), ranks(siblings)[job.ID])
	}
	if err != nil {
		e.log.Warn("job waits for the next sweep", "job", job.ID, "error", err)
	}
}
