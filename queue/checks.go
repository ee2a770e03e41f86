package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// checkPoll is how often a caller that waits for a check looks at the monitor.
const checkPoll = 50 * time.Millisecond

// schedule gives a monitor's next check to River. If that fails, a sweep does it.
func (ms *Monitors) schedule(ctx context.Context, m monitor.Monitor) {
	at := *m.DueAt
	if m.Due {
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
		outcome = monitor.Outcome{Failed: true, Note: fmt.Sprintf("The last check failed: %v.", err)}
	}
	if m, err = ms.store.Commit(ctx, m, outcome); err != nil {
		ms.process.log.Warn("check not recorded", "monitor", m.ID, "error", err)
		return
	}
	ms.process.totals.checks.Add(1)
	ms.process.deliverSoon()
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
	log := &scratchLog{head: crawl.Head{Closers: before.Closers}, room: ms.process.rules.bounds().Job}
	if err := ms.keepPages(ctx, m, before, &env, log); err != nil {
		return monitor.Outcome{}, err
	}
	ctx, finish := ms.crawler.whilePermitted(ctx, env, monitorPermit(m))
	defer func() { err = finish(err) }()
	outcome, err := monitor.Check(m.Spec, before, func(spec crawl.Spec, onChange func(string, crawl.Earlier)) (monitor.Collection, error) {
		plan, err := crawl.Compile(spec, ms.process.rules.limitsSince(m.Limits))
		if err != nil {
			return monitor.Collection{}, err
		}
		env.OnChange, env.Recent = onChange, ms.crawler.pages.recent(plan, m.Space, true)
		stop, err := ms.crawler.run(ctx, plan, env, log)
		return monitor.Collection{Rows: log.rows, Head: log.head, Segments: log.segments, Stop: stop}, err
	})
	outcome.Note = strings.TrimSpace(outcome.Note + " " + log.gap.Explain(true))
	return outcome, err
}

// keepPages gives a check the last one's pages, and a shelf for its own.
func (ms *Monitors) keepPages(ctx context.Context, m monitor.Monitor, before monitor.Snapshot, env *crawl.Env, log *scratchLog) (err error) {
	pages := ms.crawler.pages.saved
	if env.Before = kept.NewReader(pages.Source(m.LastShelf())); before.Visits != nil {
		env.Before = before.Visits
	}
	if m.Spec.NoArchive {
		return nil
	}
	env.Keeping = func() bool { return log.gap == "" }
	log.keep = func(ctx context.Context, batch kept.Batch) (err error) {
		if log.gap, err = pages.Put(ctx, m.NextShelf(), batch); diskFull(err) {
			log.gap, err = archive.DiskFull, nil
		}
		return err
	}
	log.gap, err = pages.Open(ctx, m.NextShelf(), !env.Identity.Login.Empty())
	return err
}

// Checked is the answer to a request for a check.
type Checked struct {
	ChangePage
	// Check is what the monitor's Checks will be once that check is Finished.
	Check    int  `json:"check"`
	Finished bool `json:"finished"`
}

// Check runs a monitor's next check now, or straight after one that is under way. It waits up to longest for that, and
// returns the changes that were found meanwhile.
func (ms *Monitors) Check(ctx context.Context, a Agent, id string, longest time.Duration) (checked Checked, err error) {
	m, err := ms.find(ctx, a, id)
	if err := cmp.Or(err, m.Damage); err != nil {
		return checked, err
	}
	var follows bool
	err = dbretry.BrieflyDo(ctx, func() (err error) {
		m, follows, err = ms.store.Hasten(ctx, m)
		return err
	})
	if errors.Is(err, monitor.ErrNotFound) {
		return checked, errcode.Errorf(errcode.InvalidArguments, "monitor: %s is cancelled, which is final; set a new one", id)
	} else if err != nil {
		return checked, ms.process.explain(id, err)
	}
	if checked.Check = m.Checks + 1; follows {
		checked.Check++
	} else {
		ms.schedule(context.WithoutCancel(ctx), m)
		_ = ms.process.dispatcher.Withdraw(ctx, dispatch.Ticket{ID: id, Epoch: m.Epoch - 1}) // if it stays, it does nothing at its time
	}
	for deadline := time.Now().Add(longest); ; {
		if checked.ChangePage, err = ms.Changes(ctx, a, id, m.Changes, 0); err != nil {
			return checked, err
		}
		checked.Finished = checked.Checks >= checked.Check
		if checked.Finished || checked.NextAt == nil || time.Now().After(deadline) || ms.process.lacksWorkers() {
			return checked, nil
		}
		if err := pace.Sleep(ctx, checkPoll); err != nil {
			return checked, err
		}
	}
}
