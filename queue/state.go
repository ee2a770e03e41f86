package queue

import (
	"time"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

// Why a job stopped, besides the reasons that crawl.Stop gives.
const (
	reasonRequested     = "requested"
	reasonRestart       = "restart"
	reasonSessionClosed = "session_closed"
	reasonDiskFull      = "disk_full"
	reasonCrashed       = "crashed"
	reasonError         = "error"
)

// transition changes a job's state, or returns errNoChange.
type transition func(*ledger.Job) error

// move sets a job's state and raises its epoch, so that any earlier run can no longer write.
func move(job *ledger.Job, state ledger.State, reason, note string) {
	job.State, job.Reason, job.Note = state, reason, note
	job.Epoch++
	job.Runner, job.AtAgentBound, job.RetryAt, job.ChangedAt = "", false, time.Time{}, time.Now().UTC()
}

func pausing(reason, note string) transition {
	return func(job *ledger.Job) error {
		if !job.State.Active() {
			return errNoChange
		}
		move(job, ledger.Paused, reason, note)
		return nil
	}
}

func ending(state ledger.State, reason, note string) transition {
	return func(job *ledger.Job) error {
		if job.State.Ended() {
			return errNoChange
		}
		move(job, state, reason, note)
		return nil
	}
}

func queueing(job *ledger.Job) error {
	move(job, ledger.Queued, "", "")
	return nil
}

// ifStill applies next only if the job's epoch and state are the same as in seen.
func ifStill(seen ledger.Job, next transition) transition {
	return func(job *ledger.Job) error {
		if job.Epoch != seen.Epoch || job.State != seen.State {
			return errNoChange
		}
		return next(job)
	}
}
