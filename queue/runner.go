package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const noteDiskFull = "The database's disk is full. No row is lost: free some space, then resume the job."

// runner runs the jobs whose tickets reach this process, and recovers those of dead processes.
type runner struct {
	process *process
	store   *jobStore
	crawler *crawler
}

// jobWorker returns the work of a lane whose jobs are in that ledger.
func (r *runner) jobWorker(jobs ledger.Ledger) func(context.Context, dispatch.Ticket) {
	return func(ctx context.Context, ticket dispatch.Ticket) {
		// Register the run before claiming the job, so that any later change interrupts it.
		ctx, run := r.process.runs.begin(ctx, ticket)
		defer r.process.runs.end(run)
		job, err := dbretry.UntilCancelled(ctx, func() (ledger.Job, error) { return jobs.Update(r.process.life, ticket.ID, r.claiming(ticket)) })
		if err != nil {
			return // the ticket is stale, or else a sweep issues another
		}
		r.process.log.Info("job started", "job", job.ID, "rows", job.Rows)
		log := &jobLog{process: r.process, jobs: jobs, job: job, run: run}
		stop, err := r.crawl(ctx, log)
		r.settle(log, stop, err, ctx.Err() != nil)
	}
}

func (r *runner) claiming(ticket dispatch.Ticket) transition {
	return func(job *ledger.Job) error {
		// The job is running already if the reply to an earlier attempt was lost.
		if job.Epoch != ticket.Epoch || job.State != ledger.Queued && job.Runner != r.process.member.ID {
			return errNoChange
		}
		job.State, job.Runner, job.ChangedAt = ledger.Running, r.process.member.ID, time.Now().UTC()
		return nil
	}
}

// crawl runs a claimed job until it stops.
func (r *runner) crawl(ctx context.Context, log *jobLog) (_ crawl.Stop, err error) {
	job := log.job
	if err := r.process.catchUp(ctx); err != nil {
		return "", err
	}
	spec, err := dbretry.UntilCancelled(ctx, func() (crawl.Spec, error) { return log.jobs.Spec(ctx, job.ID) })
	if err != nil {
		return "", err
	}
	plan, err := crawl.Compile(spec, r.process.rules.limitsSince(job.Limits))
	if err != nil {
		return "", err
	}
	v, err := r.crawler.jobVisitor(ctx, job)
	if err != nil {
		return "", err
	}
	env, closeEnv, err := r.crawler.jobEnv(v, job.Grants)
	if err != nil {
		return "", err
	}
	defer closeEnv()
	// The shelf is marked before the login is checked again, so that forgetting the login either drops it or stops this run.
	if err := log.keepPages(ctx, &env, spec); err != nil {
		return "", err
	}
	withOverflow := overflowLog{log, r.crawler.pages}
	withOverflow.extend(&env)
	env.Recent = r.crawler.pages.recent(plan, job.Owner, job.Saved)
	ctx, finish := r.crawler.whilePermitted(ctx, env, jobPermit(job, plan))
	defer func() { err = finish(err) }()
	env.Window = windowAfterCrashes(job)
	env.NoLookAhead = env.Window == 1 && job.Crashes >= crashesToHaste
	log.narrowed = env.Window > 0
	for {
		// Restart from the checkpoint after a freeze, or when another job has used the retention
		// room that this one expected.
		stop, err := r.crawler.run(ctx, plan, env, withOverflow)
		if thawed := err != nil && r.process.pulse.beat() != log.freezes; ctx.Err() != nil || !thawed && !errors.Is(err, ledger.ErrFull) {
			return stop, err
		}
	}
}

// settle records how a run ended. It retries until the process stops, because no sweep ends a
// job whose runner is alive.
func (r *runner) settle(log *jobLog, stop crawl.Stop, runErr error, interrupted bool) {
	if errors.Is(runErr, ledger.ErrFenced) {
		return
	}
	next := verdict(log, stop, runErr, interrupted)
	job, err := dbretry.While(r.process.life, func(err error) bool { return ignoreGone(err) != nil }, func() (ledger.Job, error) {
		return r.store.update(r.process.life, log.job, ifStill(log.job, next))
	})
	if err != nil || stop != crawl.StopRetention || job.Epoch != log.job.Epoch+1 || job.Reason != string(stop) {
		return
	}
	// Check the room again: a release between the run's last check and its pause would not have resumed the job.
	lastSeen := log.room
	if room, err := log.Room(r.process.life); err == nil && room > lastSeen {
		_, _ = r.store.update(r.process.life, job, ifStill(job, queueing)) // failing that, it stays paused and says why
	}
}

func verdict(log *jobLog, stop crawl.Stop, err error, interrupted bool) transition {
	_, damaged := errors.AsType[*ledger.DamagedError](err)
	switch {
	case err == nil && stop == crawl.StopRetention:
		return log.pausingForRetention()
	case err == nil && stop == crawl.StopNetwork:
		return log.pausingForSite()
	case err == nil:
		return ending(ledger.Done, string(stop), log.job.Head.Note)
	case withdrawn(err):
		return pausingAsDenied(err)
	case damaged, errors.Is(err, kept.ErrDamaged):
		return ending(ledger.Failed, ledger.ReasonDamaged, err.Error())
	case diskFull(err):
		log.run.outOfDisk.Store(true) // for status, in case not even the pause can be written
		return pausing(reasonDiskFull, noteDiskFull)
	case interrupted || dbretry.Transient(err) || errors.Is(err, errWiden):
		return queueing
	case errcode.Of(err) != "" && log.job.Head.Visited == 0: // it could not start: the site or an example page failed
		return ending(ledger.Failed, err.Error(), "")
	}
	return pausing(reasonError, fmt.Sprintf("The job was stopped by an error: %v. No row is lost; resume it once that is mended.", err))
}
