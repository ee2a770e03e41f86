package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// find returns a job that the agent may see. With a ledger.DamagedError it
// still says which job that is.
func (e *Engine) find(ctx context.Context, a Agent, id string) (ledger.Job, error) {
	job, err := e.private.Get(ctx, id)
	if err != nil && (a.owner || a.Space != "") && ledger.WellFormed(id) {
		job, err = outage.Patiently(ctx, func() (ledger.Job, error) { return e.saved.Get(ctx, id) })
	}
	if job.ID != "" && !a.sees(job) {
		return ledger.Job{}, noSuchJob(id)
	}
	return job, e.explain(id, err)
}

func (e *Engine) steer(ctx context.Context, a Agent, id string, next transition) (Status, error) {
	job, err := e.find(ctx, a, id)
	if err != nil {
		return Status{}, err
	}
	// Every step that an agent can ask for may be repeated.
	moved, err := outage.Patiently(ctx, func() (ledger.Job, error) { return e.update(ctx, job, next) })
	if err != nil {
		return Status{}, e.explain(id, err)
	}
	return e.status(ctx, moved), nil
}

// Pause stops a job at its last checkpoint. No row is added after it returns.
func (e *Engine) Pause(ctx context.Context, a Agent, id string) (Status, error) {
	return e.steer(ctx, a, id, func(job *ledger.Job) error {
		if job.State.Ended() {
			return errNoChange
		}
		move(job, ledger.Paused, reasonRequested, "") // also one paused for retention, which a release must not wake now
		return nil
	})
}

// Cancel ends a job for good. Its rows stay readable.
func (e *Engine) Cancel(ctx context.Context, a Agent, id string) (Status, error) {
	return e.steer(ctx, a, id, ending(ledger.Cancelled, reasonRequested, ""))
}

// Resume lets a paused job go on, once all that is stored of it proves intact.
// The job gains the agent's grants.
func (e *Engine) Resume(ctx context.Context, a Agent, id string) (Status, error) {
	unlock, err := e.seats.lock(a)
	if err != nil {
		return Status{}, err
	}
	defer unlock()
	job, err := e.find(ctx, a, id)
	if err == nil && !job.State.Active() {
		err = e.explain(id, outage.PatientlyDo(ctx, func() error { return e.ledgerOf(job).Verify(ctx, id) }))
	}
	if err == nil && job.State == ledger.Paused {
		err = e.admit(ctx, job, 0)
	}
	if err != nil {
		return Status{}, err
	}
	return e.steer(ctx, a, id, func(job *ledger.Job) error {
		if job.State == ledger.Cancelled || job.State == ledger.Failed {
			return errcode.Errorf(errcode.InvalidArguments, "job: %s is %s, which is final; its rows stay readable, and a new job can do the rest", id, job.State)
		}
		if job.State != ledger.Paused {
			return errNoChange
		}
		job.Grants, job.Server = mergeGrants(job.Grants, e.lastingGrants(a)), e.member.ID
		return queueing(job)
	})
}

// Release frees the rows before offset. Jobs that were paused for want of that
// room go on.
func (e *Engine) Release(ctx context.Context, a Agent, id string, offset int) (Status, error) {
	if offset < 0 {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "offset: may not be negative")
	}
	job, err := e.find(ctx, a, id)
	if err != nil {
		return Status{}, err
	}
	if err := e.publishFirst(ctx, job); err != nil {
		return Status{}, err
	}
	jobs := e.ledgerOf(job)
	job, err = outage.Patiently(ctx, func() (ledger.Job, error) { return jobs.Release(ctx, id, offset) })
	if errors.Is(err, ledger.ErrPastEnd) {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "offset: the job has %d rows so far, and only rows that exist can be released", job.Rows)
	}
	if err == nil {
		err = outage.PatientlyDo(ctx, func() error { return e.wake(ctx, a, job) })
	}
	if err != nil {
		return Status{}, e.explain(id, err)
	}
	return e.Status(ctx, a, id)
}

// Delete removes a job in any state, damaged or not. Its artifact stays.
func (e *Engine) Delete(ctx context.Context, a Agent, id string) error {
	job, err := e.find(ctx, a, id)
	if job.ID == "" {
		return err
	}
	if err := e.publishFirst(ctx, job); err != nil {
		return err
	}
	return e.explain(id, outage.PatientlyDo(ctx, func() error {
		if err := ignoreGone(e.ledgerOf(job).Delete(ctx, id)); err != nil {
			return err
		}
		return e.wake(ctx, a, job)
	}))
}

// publishFirst keeps the rows of a job that has ended until they are in its artifact.
func (e *Engine) publishFirst(ctx context.Context, job ledger.Job) error {
	if !job.Saved || !job.State.Ended() || job.Reason == ledger.ReasonDamaged {
		return nil
	}
	_, err := outage.Patiently(ctx, func() (artifact.Artifact, error) { return e.artifacts.Publish(ctx, job.ID) })
	if ignoreGone(err) != nil {
		return fmt.Errorf("the rows are kept, since their artifact could not be written: %w", e.explain(job.ID, err))
	}
	return nil
}

// wake queues the jobs that a release from freed may have made room for.
func (e *Engine) wake(ctx context.Context, a Agent, freed ledger.Job) error {
	unlock, err := e.seats.lock(a)
	if err != nil {
		return nil // with the agent gone, its jobs stay paused
	}
	defer unlock()
	shelves := e.shelves(a)
	if a.owner {
		shelves = []shelf{{e.ledgerOf(freed), freed.Owner}}
	}
	for _, s := range shelves {
		paused, err := s.list(ctx, ledger.Paused)
		if err != nil {
			return err
		}
		for _, job := range paused {
			if job.Reason != string(crawl.StopRetention) || job.ID != freed.ID && !job.AtAgentBound {
				continue
			}
			_, err := e.update(ctx, job, ifStill(job, func(job *ledger.Job) error {
				job.Server = e.member.ID
				return queueing(job)
			}))
			if ignoreGone(err) != nil {
				return err
			}
		}
	}
	return nil
}
