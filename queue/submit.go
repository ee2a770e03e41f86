package queue

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxActiveJobs bounds the jobs that an agent, or a space, has queued or running.
	maxActiveJobs = 100
	// maxKeptJobs bounds its jobs in any state: even one with no rows costs memory.
	maxKeptJobs = 2000
)

// Terms are what a job is given besides its spec. No job that is made from it inherits them.
type Terms struct {
	// Detach lets the job go on without its agent, and after a restart.
	Detach  bool
	Webhook *webhook.Hook
	// Front is what the Firecrawl front stores with a job of its own. Its clients release no rows, so such a job
	// is bounded by firecrawl_retention_mib, and it publishes no artifact.
	Front json.RawMessage
}

// Submit checks a crawl or a batch and queues it, in the agent's space if it
// holds one; a reextract or a refresh goes where its earlier job is.
func (js *Jobs) Submit(ctx context.Context, a Agent, spec crawl.Spec, terms Terms) (Status, error) {
	if terms.Detach && a.Space == "" {
		return Status{}, errcode.Errorf(errcode.InvalidArguments, "detach: a private job ends with its session; call `space use` first")
	}
	if _, err := crawl.Compile(spec, js.process.rules.limits()); err != nil {
		return Status{}, err
	}
	hook, err := webhook.ForJob(terms.Webhook)
	if err != nil {
		return Status{}, err
	}
	var earlier ledger.Job
	if spec.Past != nil {
		if earlier, err = js.store.find(ctx, a, spec.Past.Job); err != nil {
			return Status{}, err
		}
		if !earlier.Saved && terms.Detach {
			return Status{}, errcode.Errorf(errcode.InvalidArguments, "detach: job %s is private, and so is any job made from it", earlier.ID)
		}
		if !earlier.Saved && a.Space != "" { // its pages must not pass to the space's identity
			a.Space, a.Login = "", func() identity.Login { return earlier.Login }
		}
	}
	if a.Grants, err = js.process.lastingGrants(ctx, a.Grants, a.Space); err != nil {
		return Status{}, err
	}
	job := js.newJob(a, spec)
	job.Detached, job.Front = terms.Detach, terms.Front
	job.From, job.Refresh = earlier.ID, spec.Past != nil && !spec.Past.Replay
	if hook != nil {
		job.Webhook, job.Events = hook, append([]string{}, hook.Events...)
	}
	if !job.Saved {
		job.Login = a.login()
	}
	if err := js.create(ctx, a, job, spec); err != nil {
		return Status{}, err
	}
	js.store.issue(context.WithoutCancel(ctx), job)
	return js.status(ctx, job), nil
}

func (js *Jobs) newJob(a Agent, spec crawl.Spec) ledger.Job {
	now := time.Now().UTC().Truncate(time.Microsecond) // as Postgres keeps it
	job := ledger.Job{ID: ledger.NewID('j'), Owner: a.ID, CreatedAt: now, Control: ledger.Control{
		Kind: spec.Kind, URL: spec.URLs[0], Grants: a.Grants, Limits: js.process.rules.limits(),
		State: ledger.Queued, Epoch: 1, Server: js.process.member.ID, ChangedAt: now,
	}}
	if a.Space != "" {
		job.Owner, job.Saved = a.Space, true
	}
	return job
}

func (js *Jobs) create(ctx context.Context, a Agent, job ledger.Job, spec crawl.Spec) error {
	unlock, err := js.agents.lock(a)
	if err != nil {
		return err
	}
	defer unlock()
	if err := js.admit(ctx, job, 1); err != nil {
		return err
	}
	return js.process.explain(job.ID, dbretry.BrieflyDo(ctx, func() error { return js.store.ledgerOf(job).Create(ctx, job, spec) }))
}

// admit fails if the job's owner has maxActiveJobs active jobs, or if adding `more` jobs would exceed maxKeptJobs.
func (js *Jobs) admit(ctx context.Context, job ledger.Job, more int) error {
	counts, err := dbretry.Briefly(ctx, func() (map[ledger.State]int, error) { return js.store.ledgerOf(job).Count(ctx, job.Owner) })
	if err != nil {
		return js.process.explain(job.ID, err)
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
func (js *Jobs) Record(ctx context.Context, a Agent, kind, url string, rows []crawl.Row, reason string) (Status, error) {
	checkpoint, err := checkpointOf(rows)
	if err != nil {
		return Status{}, err
	}
	spec := crawl.Spec{Kind: kind, URLs: []string{url}, NoArchive: true}
	job := js.newJob(a, spec)
	job.State, job.Runner = ledger.Running, js.process.member.ID
	if err := js.create(ctx, a, job, spec); err != nil {
		return Status{}, err
	}
	ctx = context.WithoutCancel(ctx) // nothing else would end the job
	_, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		return js.store.ledgerOf(job).Append(ctx, job, checkpoint, js.process.rules.bounds())
	})
	if err != nil {
		if errors.Is(err, ledger.ErrFull) {
			err = errcode.Errorf(errcode.Retention, "these rows would pass the bound on retained rows: release or delete other jobs, then try again")
		}
		return Status{}, errors.Join(js.process.explain(job.ID, err), js.store.ledgerOf(job).Delete(ctx, job.ID))
	}
	return js.steer(ctx, a, job.ID, ending(ledger.Done, reason, ""))
}

func checkpointOf(rows []crawl.Row) (crawl.Checkpoint, error) {
	checkpoint := crawl.Checkpoint{Head: crawl.Head{Visited: len(rows), Rows: len(rows)}}
	for i, row := range rows {
		row.Index, row.Hash = i, crawl.HashOf(row)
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
