package queue

import (
	"context"
	"errors"
	"slices"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// recover repairs a lane's active jobs, and calls takeTurns in case the lane is full.
func (r *runner) recover(ctx context.Context, lane *dispatch.Lane, active []ledger.Job, living []string, tickets map[dispatch.Ticket]dispatch.Standing) (err error) {
	active = slices.DeleteFunc(active, func(job ledger.Job) bool { return !job.State.Active() }) // a damaged job is listed as failed
	rank := ranks(active)
	for _, job := range slices.Backward(active) {
		if next := repair(job, rank[job.ID], living, tickets); next != nil {
			_, updateErr := r.store.update(ctx, job, ifStill(job, next))
			err = errors.Join(err, ignoreGone(updateErr))
		}
	}
	r.takeTurns(lane, active, tickets)
	return err
}

// repair returns the transition that an active job needs, or nil.
func repair(job ledger.Job, rank int, living []string, tickets map[dispatch.Ticket]dispatch.Standing) transition {
	crashed := job.Saved && job.State == ledger.Running && !slices.Contains(living, job.Runner)
	unattended := job.Saved && !job.Detached && !slices.Contains(living, job.Server)
	standing, issued := tickets[ticketOf(job)]
	switch {
	case crashed && unattended:
		return afterCrash(pausing(reasonRestart, ""))
	case crashed:
		return afterCrash(queueing)
	case unattended:
		return pausing(reasonRestart, "")
	case job.State == ledger.Queued && (!issued || standing.Waiting > 0 && standing.Rank > rank):
		return queueing
	}
	return nil
}
