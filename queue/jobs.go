package queue

import (
	"cmp"
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

const defaultJobsLimit = 50

// Jobs starts, steers and reads crawls and batches. Each method sees only the
// jobs of the agent that it is given.
type Jobs struct {
	process   *process
	store     *jobStore
	agents    *Agents
	artifacts *Artifacts
	pages     *Pages
}

// JobList is a page of jobs, newest first.
type JobList struct {
	Jobs       []Status `json:"jobs"`
	NextOffset *int     `json:"next_offset"`
}

// List returns the agent's jobs and its space's. A limit of zero is 50.
func (js *Jobs) List(ctx context.Context, a Agent, offset, limit int) (JobList, error) {
	if err := checkPaging(offset, limit); err != nil {
		return JobList{}, err
	}
	end := offset + cmp.Or(limit, defaultJobsLimit)
	var jobs []ledger.Job
	for _, owner := range js.store.visibleTo(a) {
		found, err := dbretry.Briefly(ctx, func() ([]ledger.Job, error) { return owner.List(ctx, ledger.Filter{Owner: owner.name, Limit: end + 1}) })
		if err != nil {
			return JobList{}, js.process.explain("", err)
		}
		jobs = append(jobs, found...)
	}
	slices.SortFunc(jobs, ledger.NewestFirst)
	list := JobList{Jobs: []Status{}}
	for _, job := range jobs[min(offset, len(jobs)):min(end, len(jobs))] {
		list.Jobs = append(list.Jobs, js.brief(ctx, job))
	}
	if end < len(jobs) {
		list.NextOffset = &end
	}
	return list, nil
}

// Active lists the jobs that the agent sees and that are queued or running.
func (js *Jobs) Active(ctx context.Context, a Agent) ([]Status, error) {
	var active []Status
	for _, owner := range js.store.visibleTo(a) {
		jobs, err := owner.list(ctx, ledger.Queued, ledger.Running)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			if job.State.Active() {
				active = append(active, js.brief(ctx, job))
			}
		}
	}
	return active, nil
}

// PausedBySpace counts the paused jobs of each space that has any.
func (js *Jobs) PausedBySpace(ctx context.Context) (map[string]int, error) {
	jobs, err := dbretry.Briefly(ctx, func() ([]ledger.Job, error) { return ownedJobs{Ledger: js.store.saved}.list(ctx, ledger.Paused) })
	counts := map[string]int{}
	for _, job := range jobs {
		counts[job.Owner]++
	}
	return counts, err
}
