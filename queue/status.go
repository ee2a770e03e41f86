package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
)

const (
	defaultJobsLimit = 50

	noteNoWorker = "This server runs no saved jobs or monitors itself, and no `swarmtab worker` is connected."
)

// Status is a job as its agent sees it. It counts only checkpointed rows.
type Status struct {
	Job       string       `json:"job"`
	Kind      string       `json:"kind"`
	URL       string       `json:"url"`
	Space     *string      `json:"space"`
	CreatedAt time.Time    `json:"created_at"`
	State     ledger.State `json:"state"`
	Reason    *string      `json:"reason"`
	// Note is a sentence on what holds the job up, or why it failed.
	Note     string `json:"note,omitempty"`
	Detached bool   `json:"detached,omitempty"`

	Visited  int            `json:"visited"`
	Pending  int            `json:"pending"`
	RowCount int            `json:"row_count"`
	Complete int            `json:"complete"`
	Failed   int            `json:"failed"`
	Bytes    int64          `json:"bytes"`
	Skipped  map[string]int `json:"skipped"`
	// Filled counts, for each field, the rows that have a value for it.
	Filled map[string]int  `json:"filled,omitempty"`
	Learnt json.RawMessage `json:"learnt,omitempty"`
	// Refused lists the local origins that pages led to without a grant.
	Refused []string `json:"refused,omitempty"`

	FirstOffset int                `json:"first_offset"`
	Artifact    *artifact.Artifact `json:"artifact"`
}

// status publishes the artifact of a job that has ended, if nothing has yet, so
// that no status says done without it.
func (e *Engine) status(ctx context.Context, job ledger.Job) Status {
	s := Status{
		Job: job.ID, Kind: job.Kind, URL: job.URL, CreatedAt: job.CreatedAt.UTC(), State: job.State, Note: job.Note, Detached: job.Detached,
		Visited: job.Head.Visited, Pending: job.Head.Pending, RowCount: job.Rows, Complete: job.Head.Complete, Failed: job.Head.Failed,
		Bytes: job.Bytes(), Skipped: job.Head.Skipped, Filled: job.Head.Filled, Learnt: job.Head.Learnt, Refused: job.Head.Refused,
		FirstOffset: job.FirstRow,
	}
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	if job.Reason != "" {
		s.Reason = &job.Reason
	}
	if !job.Saved {
		return s
	}
	s.Space = &job.Owner
	switch {
	case job.State == ledger.Queued && e.lacksWorkers():
		s.Note = noteNoWorker
	case job.State == ledger.Running && e.runs.outOfDisk(job.ID):
		s.Note = noteDiskFull
	case job.State.Ended() && job.Reason != ledger.ReasonDamaged:
		if published, err := e.artifacts.Publish(ctx, job.ID); err == nil {
			s.Artifact = &published
		} else {
			s.Note = strings.TrimSpace(s.Note + " The artifact could not be written: " + e.explain(job.ID, err).Error())
		}
	}
	return s
}

func (e *Engine) lacksWorkers() bool { return e.config.Workers == 0 && e.member.Size() <= 1 }

// Status returns where a job stands.
func (e *Engine) Status(ctx context.Context, a Agent, id string) (Status, error) {
	return e.Wait(ctx, a, id, 0)
}

// Wait returns a job's status once it is neither queued nor running, or after
// longest at the latest.
func (e *Engine) Wait(ctx context.Context, a Agent, id string, longest time.Duration) (Status, error) {
	changed, unwatch := e.watchers.watch(id)
	defer unwatch()
	deadline := time.After(longest)
	for last := longest <= 0; ; {
		job, err := e.find(ctx, a, id)
		if err != nil {
			return Status{}, err
		}
		if last || !job.State.Active() {
			return e.status(ctx, job), nil
		}
		select {
		case <-changed:
		case <-deadline:
			last = true
		case <-e.stopping:
			last = true
		case <-ctx.Done():
			return Status{}, ctx.Err()
		}
	}
}

// JobList is a page of jobs, newest first.
type JobList struct {
	Jobs       []Status `json:"jobs"`
	NextOffset *int     `json:"next_offset"`
}

// Jobs lists the agent's jobs and its space's. A limit of zero is 50.
func (e *Engine) Jobs(ctx context.Context, a Agent, offset, limit int) (JobList, error) {
	if err := checkPaging(offset, limit); err != nil {
		return JobList{}, err
	}
	end := offset + cmp.Or(limit, defaultJobsLimit)
	var jobs []ledger.Job
	for _, s := range e.shelves(a) {
		found, err := outage.Patiently(ctx, func() ([]ledger.Job, error) { return s.List(ctx, ledger.Filter{Owner: s.owner, Limit: end + 1}) })
		if err != nil {
			return JobList{}, e.explain("", err)
		}
		jobs = append(jobs, found...)
	}
	slices.SortFunc(jobs, ledger.NewestFirst)
	list := JobList{Jobs: []Status{}}
	for _, job := range jobs[min(offset, len(jobs)):min(end, len(jobs))] {
		list.Jobs = append(list.Jobs, e.status(ctx, job))
	}
	if end < len(jobs) {
		list.NextOffset = &end
	}
	return list, nil
}

// watchers are the calls that wait for a job to change.
type watchers struct {
	mu   sync.Mutex
	jobs map[chan struct{}]string
}

func (w *watchers) watch(id string) (changed <-chan struct{}, unwatch func()) {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs == nil {
		w.jobs = map[chan struct{}]string{}
	}
	w.jobs[signal] = id
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobs, signal)
	}
}

func (w *watchers) wakeAll() { w.wake("") }

func (w *watchers) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for signal, watched := range w.jobs {
		if id == "" || id == watched {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}
