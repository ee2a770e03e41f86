package queue

import (
	"context"
	"encoding/json"
	"math"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Reextraction returns the spec that reads a stopped job's pages again, for the caller to amend and Submit.
func (js *Jobs) Reextraction(ctx context.Context, a Agent, id string) (crawl.Spec, error) {
	job, spec, err := js.store.recall(ctx, a, id)
	if err != nil {
		return spec, err
	}
	if spec.Past.Visited == 0 {
		return spec, errcode.Errorf(errcode.InvalidArguments, "job: %s is %s and has visited no page, so there is nothing to read again; start a new %s", id, job.State, job.Kind)
	}
	spec.Past = spec.Past.ForReplay()
	return spec, nil
}

// Refreshment returns the spec that runs an ended job again, for Submit.
func (js *Jobs) Refreshment(ctx context.Context, a Agent, id string, onlyChanges bool) (crawl.Spec, error) {
	job, spec, err := js.store.recall(ctx, a, id)
	if err != nil {
		return spec, err
	}
	if !job.State.Ended() {
		return spec, errcode.Errorf(errcode.InvalidArguments, "job: %s is paused, and only a job that has ended can be refreshed; resume or cancel it first", id)
	}
	spec.Past.OnlyChanges = onlyChanges
	return spec, nil
}

// Spec returns what a job was asked to do.
func (js *Jobs) Spec(ctx context.Context, a Agent, id string) (crawl.Spec, error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return crawl.Spec{}, err
	}
	spec, err := dbretry.Briefly(ctx, func() (crawl.Spec, error) { return js.store.ledgerOf(job).Spec(ctx, id) })
	return spec, js.process.explain(id, err)
}

// Recorded reports whether a job's rows were given to Record, so that its spec does not say how they were read.
func (js *Jobs) Recorded(ctx context.Context, a Agent, id string) (bool, error) {
	job, err := js.store.find(ctx, a, id)
	return recorded(job), err
}

func recorded(job ledger.Job) bool { return job.URLSegments == 0 && job.Rows > 0 }

// recall returns a stopped job, and its spec with what it found as the Past. The spec leaves out what the caller must
// ask for afresh, and max_age, which would keep a later job from asking the site.
func (s *jobStore) recall(ctx context.Context, a Agent, id string) (job ledger.Job, spec crawl.Spec, err error) {
	if job, err = s.find(ctx, a, id); err != nil {
		return job, spec, err
	}
	if job.State.Active() {
		return job, spec, errcode.Errorf(errcode.InvalidArguments, "job: %s is still %s; wait for it with status, or pause or cancel it", id, job.State)
	}
	spec, err = s.specWithPast(ctx, job)
	return job, spec, err
}

func (s *jobStore) specWithPast(ctx context.Context, job ledger.Job) (spec crawl.Spec, err error) {
	id := job.ID
	if recorded(job) {
		return spec, errcode.Errorf(errcode.InvalidArguments, "job: %s was read by your model within one call, and has no pages to go back to; make that call again", id)
	}
	jobs := s.ledgerOf(job)
	err = dbretry.BrieflyDo(ctx, func() (err error) {
		record := crawl.Record{Head: job.Head, Rows: func(yield func(crawl.Row)) error { return s.eachRow(ctx, job, yield) }}
		if record.Segments, err = jobs.Restore(ctx, id); err != nil {
			return err
		}
		if record.Spec, err = jobs.Spec(ctx, id); err != nil { // read second, so that it tells if the segments were forgotten
			return err
		}
		spec = record.Spec
		spec.Past, _, err = record.Past()
		return err
	})
	if err != nil {
		return spec, s.process.explain(id, err)
	}
	spec.Past.Job, spec.FollowUnsafe, spec.Page.MaxAge = id, false, 0
	return spec, nil
}

func (s *jobStore) eachRow(ctx context.Context, job ledger.Job, yield func(crawl.Row)) error {
	_, err := s.ledgerOf(job).Rows(ctx, job.ID, FirstRetained, math.MaxInt, func(encoded []byte) bool {
		var row crawl.Row
		_ = json.Unmarshal(encoded, &row) // it was encoded from a Row, and is authenticated
		yield(row)
		return true
	})
	return err
}
