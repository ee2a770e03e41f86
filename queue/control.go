package queue

import (
	"context"
	"errors"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (js *Jobs) steer(ctx context.Context, a Agent, id string, next transition) (Status, error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return Status{}, err
	}
	// Every step that an agent can ask for may be repeated.
	moved, err := dbretry.Briefly(ctx, func() (ledger.Job, error) { return js.store.update(ctx, job, next) })
	if err != nil {
		return Status{}, js.process.explain(id, err)
	}
	return js.status(ctx, moved), nil
}

// Pause stops a job at its last checkpoint. No row is added after it returns.
func (js *Jobs) Pause(ctx context.Context, a Agent, id string) (Status, error) {
	return js.steer(ctx, a, id, func(job *ledger.Job) error {
		if job.State.Ended() {
			return errNoChange
		}
		move(job, ledger.Paused, reasonRequested, "") // also if paused for retention, so a release cannot resume it
		return nil
	})
}

// Cancel ends a job for good. Its rows stay readable.
func (js *Jobs) Cancel(ctx context.Context, a Agent, id string) (Status, error) {
	return js.steer(ctx, a, id, ending(ledger.Cancelled, reasonRequested, ""))
}

// Resume continues a paused job, after verifying all its stored data. The job gains the agent's grants.
func (js *Jobs) Resume(ctx context.Context, a Agent, id string) (Status, error) {
	unlock, err := js.agents.lock(a)
	if err != nil {
		return Status{}, err
	}
	defer unlock()
	job, err := js.store.find(ctx, a, id)
	if err == nil && !job.State.Active() {
		err = js.process.explain(id, dbretry.BrieflyDo(ctx, func() error { return js.store.ledgerOf(job).Verify(ctx, id) }))
	}
	if err == nil && job.State == ledger.Paused {
		err = js.admit(ctx, job, 0)
	}
	if err == nil && job.Saved {
		a.Grants, err = js.process.lastingGrants(ctx, a.Grants, job.Owner)
	}
	if err != nil {
		return Status{}, err
	}
	return js.steer(ctx, a, id, func(job *ledger.Job) error {
		if job.State == ledger.Cancelled || job.State == ledger.Failed {
			return errcode.Errorf(errcode.InvalidArguments, "job: %s is %s, which is final; its rows stay readable, and a new job can do the rest", id, job.State)
		}
		if job.State != ledger.Paused {
			return errNoChange
		}
		job.Grants, job.Server = js.process.rules.merged(*job, a.Grants), js.process.member.ID
		return queueing(job)
	})
}

// Release frees the rows before offset. Jobs that were paused for lack of that room resume.
func (js *Jobs) Release(ctx context.Context, a Agent, id string, offset int) (Status, error) {
	if offset < 0 {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "offset: may not be negative")
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return Status{}, err
	}
	if err := js.artifacts.publishFirst(ctx, job); err != nil {
		return Status{}, err
	}
	jobs := js.store.ledgerOf(job)
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) { return jobs.Release(ctx, id, offset) })
	if errors.Is(err, ledger.ErrPastEnd) {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "offset: the job has %d rows so far, and only rows that exist can be released", job.Rows)
	}
	if err == nil {
		err = dbretry.BrieflyDo(ctx, func() error { return js.wake(ctx, a, job) })
	}
	if err != nil {
		return Status{}, js.process.explain(id, err)
	}
	return js.Status(ctx, a, id)
}

// Delete removes a job in any state, damaged or not. Its artifact stays.
func (js *Jobs) Delete(ctx context.Context, a Agent, id string) error {
	job, err := js.store.find(ctx, a, id)
	if job.ID == "" {
		return err
	}
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) { return js.store.announceEnd(ctx, job, reasonRequested) })
	if err != nil {
		return js.process.explain(id, err)
	}
	if err := js.artifacts.publishFirst(ctx, job); err != nil {
		return err
	}
	return js.process.explain(id, dbretry.BrieflyDo(ctx, func() error {
		if err := ignoreGone(js.store.ledgerOf(job).Delete(ctx, id)); err != nil {
			return err
		}
		return js.wake(ctx, a, job)
	}))
}

// wake queues the paused jobs that may have room after rows of the job freed were released.
func (js *Jobs) wake(ctx context.Context, a Agent, freed ledger.Job) error {
	unlock, err := js.agents.lock(a)
	if err != nil {
		return nil // with the agent gone, its jobs stay paused
	}
	defer unlock()
	owned := js.store.visibleTo(a)
	if a.owner {
		owned = []ownedJobs{{js.store.ledgerOf(freed), freed.Owner}}
	}
	for _, owner := range owned {
		paused, err := owner.list(ctx, ledger.Paused)
		if err != nil {
			return err
		}
		for _, job := range paused {
			if job.Reason != string(crawl.StopRetention) || job.ID != freed.ID && !job.AtAgentBound {
				continue
			}
			_, err := js.store.update(ctx, job, ifStill(job, func(job *ledger.Job) error {
				job.Server = js.process.member.ID
				return queueing(job)
			}))
			if ignoreGone(err) != nil {
				return err
			}
		}
	}
	return nil
}
