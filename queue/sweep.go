package queue

import (
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// tidyInterval is how often a server does the upkeep that is not urgent.
const tidyInterval = time.Hour

// keepSweeping renews this process's lease and takes over the work of dead processes.
func (e *Engine) keepSweeping() {
	ticker := time.NewTicker(e.process.sweepInterval())
	defer ticker.Stop()
	for healthy := true; ; {
		select {
		case <-e.process.stopping:
			return
		case <-ticker.C:
		}
		err := e.sweep(healthy)
		if err != nil && healthy && e.process.life.Err() == nil {
			e.process.log.Warn("sweep failed; trying again until it works", "error", err)
		}
		healthy = err == nil
	}
}

func (e *Engine) sweep(lastWorked bool) error {
	ctx, cancel := context.WithTimeout(e.process.life, e.process.config.Lease/2)
	defer cancel()
	if err := e.process.member.Renew(ctx); err != nil {
		return err
	}
	reaped, err := e.process.member.Reap(ctx)
	if err == nil && (reaped || !lastWorked) {
		err = e.process.dispatcher.ForgetDead(ctx)
	}
	if err != nil {
		return err
	}
	return errors.Join(e.runner.retryDue(ctx), e.recoverWork(ctx), e.deliveries.sweep(ctx))
}

// recoverWork makes sure that every active job and due monitor has a living
// process or a ticket. Any number of processes may do this at once.
func (e *Engine) recoverWork(ctx context.Context) error {
	// List the work before the roster, so that any live process that started it is in the roster.
	private, _ := ownedJobs{Ledger: e.store.private}.list(ctx, ledger.Queued, ledger.Running)
	saved, savedErr := ownedJobs{Ledger: e.store.saved}.list(ctx, ledger.Queued, ledger.Running)
	overdue, overdueErr := e.Monitors.store.Overdue(ctx, e.process.config.Lease/2)
	living, rosterErr := e.process.member.Roster(ctx)
	if err := errors.Join(savedErr, overdueErr, rosterErr); err != nil || len(private)+len(saved)+len(overdue) == 0 {
		return err
	}
	tickets, err := e.process.dispatcher.Outstanding(ctx)
	if err != nil {
		return err
	}
	return errors.Join(
		e.runner.recover(ctx, &e.store.privateLane, private, living, tickets),
		e.runner.recover(ctx, &e.store.savedLane, saved, living, tickets),
		e.Monitors.recover(ctx, overdue, tickets),
	)
}

func (e *Engine) keepTidying() {
	for {
		changed := e.process.config.Settings.Changed() // the owner may lower archive_mib
		if err := e.tidy(e.process.life); err != nil && e.process.life.Err() == nil {
			e.process.log.Warn("tidying failed", "error", err)
		}
		select {
		case <-e.process.stopping:
			return
		case <-changed:
		case <-time.After(tidyInterval):
		}
	}
}

func (e *Engine) tidy(ctx context.Context) error {
	hooks := webhook.NewPostgres(e.process.config.Pool, e.process.config.Key)
	return errors.Join(e.Pages.saved.Trim(ctx), e.Artifacts.tidy(ctx), hooks.Sweep(ctx), e.process.member.SweepClaims(ctx), e.process.dispatcher.ForgetDead(ctx))
}
