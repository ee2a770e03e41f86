package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/queue/outage"
)

// schedule gives a monitor's next check to River. If that fails, a sweep does it.
func (e *Engine) schedule(ctx context.Context, m monitor.Monitor) {
	at := *m.DueAt
	if m.Epoch == 1 {
		at = time.Time{} // at once, without waiting for River's scheduler
	}
	if err := e.dispatcher.Schedule(ctx, &e.lanes.monitors, dispatch.Ticket{ID: m.ID, Epoch: m.Epoch}, at); err != nil {
		e.log.Warn("monitor waits for a sweep", "monitor", m.ID, "error", err)
	}
}

// recoverMonitors sets a new time for the checks that were lost with a process.
// It is not at once, in case it was the check that killed it.
func (e *Engine) recoverMonitors(ctx context.Context, overdue []monitor.Monitor, tickets map[dispatch.Ticket]dispatch.Standing) error {
	for _, m := range overdue {
		if _, issued := tickets[dispatch.Ticket{ID: m.ID, Epoch: m.Epoch}]; issued || m.Damage != nil {
			continue
		}
		if m, err := e.monitors.Postpone(ctx, m, e.config.Lease); err == nil {
			e.schedule(ctx, m)
		} else if !errors.Is(err, monitor.ErrNotFound) {
			return err
		}
	}
	return nil
}

// workMonitor runs one check. One that ends without a commit is left to a sweep.
func (e *Engine) workMonitor(ctx context.Context, ticket dispatch.Ticket) {
	ctx, run := e.runs.begin(ctx, ticket)
	defer e.runs.end(run)
	m, err := e.monitors.Get(ctx, ticket.ID)
	if err != nil || m.Epoch != ticket.Epoch || m.Damage != nil {
		return
	}
	freezes := e.pulse.beat()
	outcome, err := e.check(ctx, m)
	if ctx.Err() != nil || outage.Transient(err) || e.pulse.beat() != freezes {
		return
	}
	if err != nil {
		outcome = monitor.Outcome{Note: fmt.Sprintf("The last check failed: %v.", err)}
	}
	if m, err = e.monitors.Commit(ctx, m, outcome); err != nil {
		e.log.Warn("check not recorded", "monitor", m.ID, "error", err)
		return
	}
	e.totals.checks.Add(1)
	e.schedule(e.life, m)
}

func (e *Engine) check(ctx context.Context, m monitor.Monitor) (monitor.Outcome, error) {
	if err := e.catchUp(ctx); err != nil {
		return monitor.Outcome{}, err
	}
	before, err := e.monitors.Snapshot(ctx, m)
	if err != nil {
		return monitor.Outcome{}, err
	}
	v, err := e.spaceVisitor(ctx, m.Space)
	if err != nil {
		return monitor.Outcome{}, err
	}
	env, closeEnv, err := e.jobEnv(v, m.Grants)
	if err != nil {
		return monitor.Outcome{}, err
	}
	defer closeEnv()
	return monitor.Check(ctx, m.Spec, before, func(ctx context.Context, spec crawl.Spec, replies load.ReplyStore) (monitor.Collection, error) {
		plan, err := crawl.Compile(spec, e.limitsSince(m.Limits))
		if err != nil {
			return monitor.Collection{}, err
		}
		env.Replies = replies
		log := &scratchLog{room: e.bounds().Job}
		stop, err := e.safeRun(ctx, plan, env, log)
		return monitor.Collection{Rows: log.rows, Head: log.head, Stop: stop}, err
	})
}
