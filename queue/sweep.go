package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// tidyInterval is how often a server does the chores that are not urgent.
const tidyInterval = time.Hour

func (e *Engine) sweepInterval() time.Duration { return e.config.Lease / 5 }

// keepSweeping renews this process's lease and picks up after the dead.
func (e *Engine) keepSweeping() {
	ticker := time.NewTicker(e.sweepInterval())
	defer ticker.Stop()
	for healthy := true; ; {
		select {
		case <-e.stopping:
			return
		case <-ticker.C:
		}
		err := e.sweep(healthy)
		if err != nil && healthy && e.life.Err() == nil {
			e.log.Warn("sweep failed; trying again until it works", "error", err)
		}
		healthy = err == nil
	}
}

func (e *Engine) sweep(lastWorked bool) error {
	ctx, cancel := context.WithTimeout(e.life, e.config.Lease/2)
	defer cancel()
	if err := e.member.Renew(ctx); err != nil {
		return err
	}
	reaped, err := e.member.Reap(ctx)
	if err == nil && (reaped || !lastWorked) {
		err = e.dispatcher.ForgetDead(ctx)
	}
	if err != nil {
		return err
	}
	return e.recoverWork(ctx)
}

// recoverWork sees to it that every active job and due monitor has a living
// process or a ticket. Any number of processes may do this at once.
func (e *Engine) recoverWork(ctx context.Context) error {
	// The work is listed first, so that whoever started it is in the roster.
	private, _ := shelf{Ledger: e.private}.list(ctx, ledger.Queued, ledger.Running)
	saved, savedErr := shelf{Ledger: e.saved}.list(ctx, ledger.Queued, ledger.Running)
	overdue, overdueErr := e.monitors.Overdue(ctx, e.config.Lease/2)
	living, rosterErr := e.member.Roster(ctx)
	if err := errors.Join(savedErr, overdueErr, rosterErr); err != nil || len(private)+len(saved)+len(overdue) == 0 {
		return err
	}
	tickets, err := e.dispatcher.Outstanding(ctx)
	if err != nil {
		return err
	}
	for lane, active := range map[*dispatch.Lane][]ledger.Job{&e.lanes.private: private, &e.lanes.saved: saved} {
		active = slices.DeleteFunc(active, func(job ledger.Job) bool { return !job.State.Active() }) // the damaged
		rank := ranks(active)
		for _, job := range slices.Backward(active) {
			if next := e.repair(job, rank[job.ID], living, tickets); next != nil {
				_, updateErr := e.update(ctx, job, ifStill(job, next))
				err = errors.Join(err, ignoreGone(updateErr))
			}
		}
		e.takeTurns(lane, active, tickets)
	}
	return errors.Join(err, e.recoverMonitors(ctx, overdue, tickets))
}

// repair returns what an active job needs, or nil.
func (e *Engine) repair(job ledger.Job, rank int, living []string, tickets map[dispatch.Ticket]dispatch.Standing) transition {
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

func (e *Engine) keepTidying() {
	for {
		if err := e.tidy(e.life); err != nil && e.life.Err() == nil {
			e.log.Warn("tidying failed", "error", err)
		}
		select {
		case <-e.stopping:
			return
		case <-time.After(tidyInterval):
		}
	}
}

func (e *Engine) tidy(ctx context.Context) error {
	unpublished, err := e.artifacts.Unpublished(ctx)
	for _, id := range unpublished {
		if ctx.Err() == nil {
			e.publish(ctx, id)
		}
	}
	return errors.Join(err, e.artifacts.Sweep(ctx), e.member.SweepClaims(ctx), e.dispatcher.ForgetDead(ctx))
}
