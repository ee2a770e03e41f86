package queue

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// rememberClosed outlasts any call that was under way when its session closed.
const rememberClosed = 10 * time.Minute

// Agent is who makes a call.
type Agent struct {
	ID string
	// Space is the normalised name of the space that it holds, if any.
	Space  string
	Grants egress.Grants
	// Login gives the live browser state of an agent with no space. It may be nil.
	Login func() identity.Login

	owner bool
}

// Owner returns the Agent that sees every job, monitor and artifact.
func Owner() Agent { return Agent{ID: "owner", owner: true} }

func (a Agent) login() identity.Login {
	if a.Login == nil {
		return identity.Login{}
	}
	return a.Login()
}

func (a Agent) holds(space string) bool { return a.owner || a.Space != "" && a.Space == space }

func (a Agent) sees(job ledger.Job) bool {
	if job.Saved {
		return a.holds(job.Owner)
	}
	return a.owner || a.ID == job.Owner
}

// shelf is one owner's jobs in one ledger.
type shelf struct {
	ledger.Ledger
	owner string
}

func (s shelf) list(ctx context.Context, states ...ledger.State) ([]ledger.Job, error) {
	return s.List(ctx, ledger.Filter{Owner: s.owner, States: states})
}

// shelves returns all that an agent sees. Its new jobs go on the last.
func (e *Engine) shelves(a Agent) []shelf {
	switch {
	case a.owner:
		return []shelf{{e.private, ""}, {e.saved, ""}}
	case a.Space != "":
		return []shelf{{e.private, a.ID}, {e.saved, a.Space}}
	}
	return []shelf{{e.private, a.ID}}
}

// seat is what the engine remembers of an agent. Its lock is held while a job
// is started, so that none can start behind the back of a leave or a close.
type seat struct {
	sync.Mutex
	left   string // the space that it last left, unless it came back
	closed atomic.Bool
	spare  atomic.Pointer[callRoute]
}

type seats struct{ byAgent sync.Map }

func (s *seats) of(a Agent) *seat {
	found, _ := s.byAgent.LoadOrStore(a.ID, &seat{})
	return found.(*seat)
}

// lock holds an agent's seat, provided that the agent is still there.
func (s *seats) lock(a Agent) (unlock func(), err error) {
	seat := s.of(a)
	seat.Lock()
	if seat.closed.Load() || a.Space != "" && a.Space == seat.left {
		seat.Unlock()
		return nil, errcode.Errorf(errcode.NotFound, "the session closed, or left its space, while this call was under way")
	}
	return seat.Unlock, nil
}

// EnterSpace says that an agent now holds a.Space, whose rows then count
// against it together with its private ones.
func (e *Engine) EnterSpace(ctx context.Context, a Agent) error {
	seat := e.seats.of(a)
	seat.Lock()
	defer seat.Unlock()
	seat.left = ""
	return outage.PatientlyDo(ctx, func() error { return e.private.Hold(ctx, a.ID, a.Space) })
}

// LeaveSpace pauses the jobs of a.Space that are not detached. Call it before
// another agent may take the space.
func (e *Engine) LeaveSpace(ctx context.Context, a Agent) error {
	if a.Space == "" {
		return nil
	}
	seat := e.seats.of(a)
	seat.Lock()
	defer seat.Unlock()
	seat.left = a.Space
	return outage.PatientlyDo(ctx, func() error {
		jobs, err := shelf{e.saved, a.Space}.list(ctx, ledger.Queued, ledger.Running)
		for _, job := range jobs {
			if job.State.Active() && !job.Detached {
				_, pauseErr := e.update(ctx, job, pausing(reasonSessionClosed, ""))
				err = errors.Join(err, ignoreGone(pauseErr))
			}
		}
		return errors.Join(err, e.private.Hold(ctx, a.ID, ""))
	})
}

// CloseAgent ends a session: it leaves its space and loses its private jobs.
func (e *Engine) CloseAgent(ctx context.Context, a Agent) error {
	seat := e.seats.of(a)
	seat.closed.Store(true)
	err := e.LeaveSpace(ctx, a)
	seat.Lock()
	defer seat.Unlock()
	e.private.Forget(a.ID)
	seat.spare.Swap(nil).close()
	seats, id := &e.seats, a.ID // not a, which would keep the session's browser state alive
	time.AfterFunc(rememberClosed, func() { seats.byAgent.Delete(id) })
	return err
}

// DeleteSpace removes a space with its login, jobs and monitors. The caller
// makes sure that nobody holds it.
func (e *Engine) DeleteSpace(ctx context.Context, name string) error {
	if name == "" {
		return errcode.Errorf(errcode.InvalidArguments, "name: say which space to delete")
	}
	jobs, err := shelf{e.saved, name}.list(ctx)
	for _, job := range jobs {
		err = errors.Join(err, ignoreGone(e.saved.Delete(ctx, job.ID)))
	}
	if err := errors.Join(err, e.monitors.DeleteAll(ctx, name)); err != nil {
		return err
	}
	return e.config.Spaces.Delete(ctx, name)
}

// ignoreGone passes over a job that was deleted, or found damaged, meanwhile.
func ignoreGone(err error) error {
	if _, damaged := errors.AsType[*ledger.DamagedError](err); damaged || errors.Is(err, ledger.ErrNotFound) {
		return nil
	}
	return err
}
