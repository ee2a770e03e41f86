package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/monitor"
)

// schedule gives a monitor's next check to River. If that fails, a sweep does it.
func (ms *Monitors) schedule(ctx context.Context, m monitor.Monitor) {
	at := *m.DueAt
	if m.Epoch == 1 {
		at = time.Time{} // at once, without waiting for River's scheduler
	}
	if err := ms.process.dispatcher.Schedule(ctx, &ms.lane, dispatch.Ticket{ID: m.ID, Epoch: m.Epoch}, at); err != nil {
		ms.process.log.Warn("monitor waits for a sweep", "monitor", m.ID, "error", err)
	}
}

// recover reschedules the checks that were lost when a process died. It delays them, in case a check caused the crash.
func (ms *Monitors) recover(ctx context.Context, overdue []monitor.Monitor, tickets map[dispatch.Ticket]dispatch.Standing) error {
	for _, m := range overdue {
		if _, issued := tickets[dispatch.Ticket{ID: m.ID, Epoch: m.Epoch}]; issued || m.Damage != nil {
			continue
		}
		if m, err := ms.store.Postpone(ctx, m, ms.process.config.Lease); err == nil {
			ms.schedule(ctx, m)
		} else if !errors.Is(err, monitor.ErrNotFound) {
			return err
		}
	}
	return nil
}

// work runs one check. One that ends without a commit is left to a sweep.
func (ms *Monitors) work(ctx context.Context, ticket dispatch.Ticket) {
	ctx, run := ms.process.runs.begin(ctx, ticket)
	defer ms.process.runs.end(run)
	m, err := ms.store.Get(ctx, ticket.ID)
	if err != nil || m.Epoch != ticket.Epoch || m.Damage != nil {
		return
	}
	freezes := ms.process.pulse.beat()
	outcome, err := ms.check(ctx, m)
	if ctx.Err() != nil || dbretry.Transient(err) || ms.process.pulse.beat() != freezes {
		return
	}
	if err != nil {
		outcome = monitor.Outcome{Note: fmt.Sprintf("The last check failed: %v.", err)}
	}
	if m, err = ms.store.Commit(ctx, m, outcome); err != nil {
		ms.process.log.Warn("check not recorded", "monitor", m.ID, "error", err)
		return
	}
	ms.process.totals.checks.Add(1)
	ms.schedule(ms.process.life, m)
}

func (ms *Monitors) check(ctx context.Context, m monitor.Monitor) (_ monitor.Outcome, err error) {
	if err := ms.process.catchUp(ctx); err != nil {
		return monitor.Outcome{}, err
	}
	before, err := ms.store.Snapshot(ctx, m)
	if err != nil {
		return monitor.Outcome{}, err
	}
	v, err := ms.crawler.grantedVisitor(ctx, m.Space, m.Grants)
	if err != nil {
		return monitor.Outcome{}, err
	}
	env, closeEnv, err := ms.crawler.jobEnv(v, m.Grants)
	if err != nil {
		return monitor.Outcome{}, err
	}
	defer closeEnv()
	ctx, finish := ms.crawler.whilePermitted(ctx, env, monitorPermit(m))
	defer func() { err = finish(err) }()
	return monitor.Check(ctx, m.Spec, before, func(ctx context.Context, spec crawl.Spec, replies load.ReplyStore) (monitor.Collection, error) {
		plan, err := crawl.Compile(spec, ms.process.rules.limitsSince(m.Limits))
		if err != nil {
			return monitor.Collection{}, err
		}
		env.Replies = replies
		log := &scratchLog{head: crawl.Head{Closers: before.Closers}, room: ms.process.rules.bounds().Job}
		stop, err := ms.crawler.run(ctx, plan, env, log)
		return monitor.Collection{Rows: log.rows, Head: log.head, Stop: stop}, err
	})
}
