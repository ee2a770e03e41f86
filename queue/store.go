package queue

import (
	"context"
	"errors"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// jobStore holds the jobs of both ledgers. A change of state goes through it,
// so that a job that is queued also gets its ticket.
type jobStore struct {
	process *process
	saved   *ledger.Postgres
	private *ledger.Memory

	savedLane, privateLane dispatch.Lane
	watchers               watchers
}

// ownedJobs is one owner's jobs in one ledger. An empty name stands for everyone.
type ownedJobs struct {
	ledger.Ledger
	name string
}

func (o ownedJobs) list(ctx context.Context, states ...ledger.State) ([]ledger.Job, error) {
	return o.List(ctx, ledger.Filter{Owner: o.name, States: states})
}

// visibleTo returns all the jobs that an agent sees.
func (s *jobStore) visibleTo(a Agent) []ownedJobs {
	switch {
	case a.owner:
		return []ownedJobs{{s.private, ""}, {s.saved, ""}}
	case a.Space != "":
		return []ownedJobs{{s.private, a.ID}, {s.saved, a.Space}}
	}
	return []ownedJobs{{s.private, a.ID}}
}

// find returns a job that the agent may see. With a ledger.DamagedError, the result still identifies the job.
func (s *jobStore) find(ctx context.Context, a Agent, id string) (ledger.Job, error) {
	job, err := s.private.Get(ctx, id)
	if err != nil && (a.owner || a.Space != "") && ledger.WellFormed(id) {
		job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) { return s.saved.Get(ctx, id) })
	}
	if job.ID != "" && !a.sees(job) {
		return ledger.Job{}, noSuchJob(id)
	}
	return job, s.process.explain(id, err)
}

func (s *jobStore) ledgerOf(job ledger.Job) ledger.Ledger {
	if job.Saved {
		return s.saved
	}
	return s.private
}

func (s *jobStore) laneOf(job ledger.Job) *dispatch.Lane {
	if job.Saved {
		return &s.savedLane
	}
	return &s.privateLane
}

func ticketOf(job ledger.Job) dispatch.Ticket { return dispatch.Ticket{ID: job.ID, Epoch: job.Epoch} }

// update applies a transition and returns the job, changed or not. A job that
// it queued gets its ticket.
func (s *jobStore) update(ctx context.Context, job ledger.Job, next transition) (ledger.Job, error) {
	job, err := s.ledgerOf(job).Update(ctx, job.ID, next)
	if job.Events != nil {
		s.process.deliverSoon()
	}
	switch {
	case errors.Is(err, errNoChange):
		return job, nil
	case err != nil:
		return job, err
	case job.State == ledger.Queued:
		s.issue(ctx, job)
	default:
		s.process.log.Info("job stopped", "job", job.ID, "state", job.State, "rows", job.Rows) // not the reason, which may quote a URL
	}
	return job, nil
}

// issue gives a queued job its ticket. If that fails, the next sweep does it.
func (s *jobStore) issue(ctx context.Context, job ledger.Job) {
	siblings, err := ownedJobs{s.ledgerOf(job), job.Owner}.list(ctx, ledger.Queued, ledger.Running)
	if err == nil {
		err = s.process.dispatcher.Issue(ctx, s.laneOf(job), ticketOf(job), ranks(siblings)[job.ID])
	}
	if err != nil {
		s.process.log.Warn("job waits for the next sweep", "job", job.ID, "error", err)
	}
}

// changed stops the runs that a change has superseded, and wakes the calls that wait for the job.
func (s *jobStore) changed(change ledger.Change) {
	s.process.runs.supersede(change)
	s.watchers.wake(change.ID)
}
