package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// frontLife is how long a job of the Firecrawl front is kept after it ends.
	frontLife = 24 * time.Hour
	// frontJobsFreed is how many jobs go at once from a space that has maxKeptJobs, so that few submissions list them all.
	frontJobsFreed = 20
)

// FrontJobs are the jobs of the Firecrawl front, in all the spaces that it has made. Its clients have only a job's ID,
// and never release or resume one.
type FrontJobs struct{ jobs *Jobs }

// Front returns the front's view of the jobs.
func (js *Jobs) Front() FrontJobs { return FrontJobs{js} }

// FrontExpiry is when a job of the front is deleted, at the earliest for one that has not ended.
func FrontExpiry(s Status, now time.Time) time.Time {
	if s.State.Ended() {
		return s.ChangedAt.Add(frontLife)
	}
	return now.Add(frontLife)
}

func expired(job ledger.Job, now time.Time) bool {
	return job.State.Ended() && now.After(job.ChangedAt.Add(frontLife))
}

// Status returns where a job stands. One that is not the front's, or has expired, is not found.
func (f FrontJobs) Status(ctx context.Context, id string) (Status, error) {
	job, err := f.jobs.store.find(ctx, Owner(), id)
	if err != nil {
		return Status{}, err
	}
	if job.Front == nil || expired(job, time.Now()) {
		return Status{}, noSuchJob(id)
	}
	return f.jobs.status(ctx, job), nil
}

// List returns the jobs in those states, or in any.
func (f FrontJobs) List(ctx context.Context, states ...ledger.State) ([]Status, error) {
	jobs, err := f.list(ctx, states...)
	statuses := make([]Status, len(jobs))
	for i, job := range jobs {
		statuses[i] = f.jobs.brief(ctx, job)
	}
	return statuses, err
}

func (f FrontJobs) list(ctx context.Context, states ...ledger.State) (all []ledger.Job, err error) {
	spaces, err := f.jobs.process.config.Spaces.Fronts(ctx)
	for _, home := range spaces {
		jobs, listErr := f.listIn(ctx, home.Name, states...)
		all, err = append(all, jobs...), errors.Join(err, listErr)
	}
	return all, f.jobs.process.explain("", err)
}

// listIn leaves out the jobs that the owner started in the front's space.
func (f FrontJobs) listIn(ctx context.Context, space string, states ...ledger.State) ([]ledger.Job, error) {
	jobs, err := dbretry.Briefly(ctx, func() ([]ledger.Job, error) { return ownedJobs{f.jobs.store.saved, space}.list(ctx, states...) })
	return slices.DeleteFunc(jobs, func(job ledger.Job) bool { return job.Front == nil }), err
}

// Submit is Jobs.Submit, except that the jobs which ended first make room in a space that has too many.
func (f FrontJobs) Submit(ctx context.Context, a Agent, spec crawl.Spec, terms Terms) (Status, error) {
	for {
		status, err := f.jobs.Submit(ctx, a, spec, terms)
		if errcode.Of(err) != errcode.Retention {
			return status, err
		}
		freed, freeErr := f.free(ctx, a.Space, func(_ ledger.Job, jobs int, _ int64) bool { return jobs >= frontJobsFreed })
		if freed == 0 || freeErr != nil {
			return status, errors.Join(freeErr, err)
		}
	}
}

// free deletes a space's ended jobs, the earliest to end first, until it stops before one. It counts them.
func (f FrontJobs) free(ctx context.Context, space string, stop func(next ledger.Job, jobs int, bytes int64) bool) (jobs int, err error) {
	ended, err := f.listIn(ctx, space, ledger.Done, ledger.Cancelled, ledger.Failed)
	if err != nil {
		return 0, err
	}
	slices.SortFunc(ended, func(a, b ledger.Job) int { return a.ChangedAt.Compare(b.ChangedAt) })
	var bytes int64
	for ; jobs < len(ended) && !stop(ended[jobs], jobs, bytes); jobs++ {
		if err := f.jobs.Delete(ctx, Owner(), ended[jobs].ID); err != nil && errcode.Of(err) != errcode.NotFound {
			return jobs, err
		}
		bytes += ended[jobs].Bytes()
	}
	return jobs, nil
}
