package queue

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// rememberClosed is how long a closed session is remembered: longer than any call that was under way at the time.
const rememberClosed = 10 * time.Minute

// Agents follows which agents are connected and which spaces they hold, and
// pauses or deletes their jobs when that changes.
type Agents struct {
	jobs   *jobStore
	states sync.Map // agent ID → *agentState
}

// agentState is locked while one of the agent's jobs is started, so that none
// can start after the agent has left its space or closed.
type agentState struct {
	sync.Mutex
	left   string // the space that it last left, unless it came back
	closed atomic.Bool
	spare  atomic.Pointer[callRoute]
}

func (as *Agents) stateOf(a Agent) *agentState {
	found, _ := as.states.LoadOrStore(a.ID, &agentState{})
	return found.(*agentState)
}

// lock keeps an agent from leaving its space or closing until unlock. It fails if the agent already has.
func (as *Agents) lock(a Agent) (unlock func(), err error) {
	state := as.stateOf(a)
	state.Lock()
	if state.closed.Load() || a.Space != "" && a.Space == state.left {
		state.Unlock()
		return nil, errcode.New(errcode.NotFound, "the session closed, or left its space, while this call was under way")
	}
	return state.Unlock, nil
}

// EnterSpace records that an agent holds a.Space. The space's rows and the agent's private rows then count
// against one retention bound.
func (as *Agents) EnterSpace(ctx context.Context, a Agent) error {
	state := as.stateOf(a)
	state.Lock()
	defer state.Unlock()
	state.left = ""
	return dbretry.BrieflyDo(ctx, func() error { return as.jobs.private.Hold(ctx, a.ID, a.Space) })
}

// LeaveSpace pauses the jobs of a.Space that are not detached. Call it before
// another agent may take the space. If it fails, the agent still holds the space.
func (as *Agents) LeaveSpace(ctx context.Context, a Agent) error {
	if a.Space == "" {
		return nil
	}
	state := as.stateOf(a)
	state.Lock()
	defer state.Unlock()
	err := dbretry.BrieflyDo(ctx, func() error {
		jobs, err := ownedJobs{as.jobs.saved, a.Space}.list(ctx, ledger.Queued, ledger.Running)
		for _, job := range jobs {
			if job.State.Active() && !job.Detached {
				_, pauseErr := as.jobs.update(ctx, job, pausing(reasonSessionClosed, ""))
				err = errors.Join(err, ignoreGone(pauseErr))
			}
		}
		if err != nil {
			return err
		}
		return as.jobs.private.Hold(ctx, a.ID, "")
	})
	if err == nil {
		state.left = a.Space
	}
	return err
}

// Close ends a session: it leaves its space and loses its private jobs.
func (as *Agents) Close(ctx context.Context, a Agent) error {
	state := as.stateOf(a)
	state.closed.Store(true)
	err := as.LeaveSpace(ctx, a)
	state.Lock()
	defer state.Unlock()
	unended, _ := ownedJobs{as.jobs.private, a.ID}.list(ctx, ledger.Queued, ledger.Running, ledger.Paused)
	for _, job := range unended {
		_, _ = as.jobs.announceEnd(ctx, job, reasonSessionClosed) // in memory, it fails only for a job that is gone
	}
	as.jobs.private.Forget(a.ID)
	state.spare.Swap(nil).close()
	id := a.ID // not a, which would keep the session's browser state alive
	time.AfterFunc(rememberClosed, func() { as.states.Delete(id) })
	return err
}
