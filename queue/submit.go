package queue

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxActiveJobs bounds the jobs that an agent, or a space, has queued or running.
	maxActiveJobs = 100
	// maxKeptJobs bounds its jobs in any state: even one with no rows costs memory.
	maxKeptJobs = 2000
)

// Submit checks a crawl or a batch and queues it, in the agent's space if it
// holds one. A detached job goes on without its agent, and after a restart.
func (e *Engine) Submit(ctx context.Context, a Agent, spec crawl.Spec, detach bool) (Status, error) {
	if detach && a.Space == "" {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "detach: a private job ends with its session; call `space use` first")
	}
	if _, err := crawl.Compile(spec, e.Limits()); err != nil {
		return Status{}, err
	}
	job := e.newJob(a, spec)
	job.Detached = detach
	if !job.Saved {
		job.Login = a.login()
	}
	if err := e.create(ctx, a, job, spec); err != nil {
		return Status{}, err
	}
	e.issue(context.WithoutCancel(ctx), job)
	return e.status(ctx, job), nil
}

func (e *Engine) newJob(a Agent, spec crawl.Spec) ledger.Job {
	now := time.Now().UTC().Truncate(time.Microsecond) // as Postgres keeps it
	job := ledger.Job{ID: ledger.NewID('j'), Owner: a.ID, CreatedAt: now, Control: ledger.Control{
		Kind: spec.Kind, URL: spec.URLs[0], Grants: e.lastingGrants(a), Limits: e.Limits(),
		State: ledger.Queued, Epoch: 1, Server: e.member.ID, ChangedAt: now,
	}}
	if a.Space != "" {
		job.Owner, job.Saved = a.Space, true
	}
	return job
}

func (e *Engine) create(ctx context.Context, a Agent, job ledger.Job, spec crawl.Spec) error {
	unlock, err := e.seats.lock(a)
	if err != nil {
		return err
	}
	defer unlock()
	if err := e.admit(ctx, job, 1); err != nil {
		return err
	}
	return e.explain(job.ID, outage.PatientlyDo(ctx, func() error { return e.ledgerOf(job).Create(ctx, job, spec) }))
}

// admit refuses to start a job, and to keep that many more, past its owner's bounds.
func (e *Engine) admit(ctx context.Context, job ledger.Job, more int) error {
	counts, err := outage.Patiently(ctx, func() (map[ledger.State]int, error) { return e.ledgerOf(job).Count(ctx, job.Owner) })
	if err != nil {
		return e.explain(job.ID, err)
	}
	kept := more
	for _, count := range counts {
		kept += count
	}
	switch {
	case counts[ledger.Queued]+counts[ledger.Running] >= maxActiveJobs:
		return errcode.Errorf(errcode.TooLarge, "you already have %d jobs queued or running: wait for one, or cancel one", maxActiveJobs)
	case kept > maxKeptJobs:
		return errcode.Errorf(errcode.Retention, "you already keep %d jobs: delete some (release with no offset) first", maxKeptJobs)
	}
	return nil
}

// Record keeps rows that were collected elsewhere, as a job that is done.
func (e *Engine) Record(ctx context.Context, a Agent, kind, url string, rows []crawl.Row, reason string) (Status, error) {
	checkpoint, err := checkpointOf(rows)
	if err != nil {
		return Status{}, err
	}
	spec := crawl.Spec{Kind: kind, URLs: []string{url}}
	job := e.newJob(a, spec)
	job.State, job.Runner = ledger.Running, e.member.ID
	if err := e.create(ctx, a, job, spec); err != nil {
		return Status{}, err
	}
	ctx = context.WithoutCancel(ctx) // nothing else would end the job
	_, err = outage.Patiently(ctx, func() (ledger.Job, error) { return e.ledgerOf(job).Append(ctx, job, checkpoint, e.bounds()) })
	if err != nil {
		if errors.Is(err, ledger.ErrFull) {
			err = errcode.Errorf(errcode.Retention, "these rows would pass the bound on retained rows: release or delete other jobs, then try again")
		}
		return Status{}, errors.Join(e.explain(job.ID, err), e.ledgerOf(job).Delete(ctx, job.ID))
	}
	return e.steer(ctx, a, job.ID, ending(ledger.Done, reason, ""))
}

func checkpointOf(rows []crawl.Row) (crawl.Checkpoint, error) {
	checkpoint := crawl.Checkpoint{Head: crawl.Head{Visited: len(rows), Rows: len(rows)}}
	for i, row := range rows {
		row.Index = i
		encoded, err := json.Marshal(row)
		if err != nil {
			return checkpoint, err
		}
		checkpoint.Rows = append(checkpoint.Rows, encoded)
		if row.Error != nil {
			checkpoint.Head.Failed++
		} else if row.Format != "json" || gjson.Get(row.Text, "complete").Bool() {
			checkpoint.Head.Complete++
		}
	}
	return checkpoint, nil
}
