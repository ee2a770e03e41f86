package queue

import (
	"errors"
	"fmt"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

// A page that crashes its process would crash every process that takes the job over. So crashes with no progress
// between them are counted, and the window is narrowed until the job stops exactly at that page. At last no row waits for the pages after
// it either. Then the job fails.
const (
	crashesToNarrow = 3
	crashesToSingle = 5
	crashesToHaste  = 7
	crashesToFail   = 10

	narrowWindow = 8
	// pagesToWiden is how many pages a narrowed run must get past the crash before the window is restored.
	pagesToWiden = 128
)

// errWiden ends a narrowed run that got past the crash, so that the next runs at full speed.
var errWiden = errors.New("the window may be widened again")

// windowAfterCrashes returns zero for the default window.
func windowAfterCrashes(job ledger.Job) int {
	switch {
	case job.Crashes < crashesToNarrow || job.Head.Visited >= job.CrashedAt+pagesToWiden:
		return 0
	case job.Crashes < crashesToSingle:
		return narrowWindow
	}
	return 1
}

// afterCrash counts a crash of the job's runner, and then applies next unless the job has reached crashesToFail.
func afterCrash(next transition) transition {
	return func(job *ledger.Job) error {
		switch {
		case job.Head.Visited == job.CrashedAt:
			job.Crashes++
		case windowAfterCrashes(*job) > 0: // closer to the page, not past it
			job.Crashes = min(job.Crashes+1, crashesToSingle)
		default:
			job.Crashes = 1
		}
		job.CrashedAt = job.Head.Visited
		if job.Crashes < crashesToFail {
			return next(job)
		}
		move(job, ledger.Failed, reasonCrashed, fmt.Sprintf(
			"The process that ran this job died %d times, the last %d while fetching only the page after the %d visited. "+
				"That page may exhaust its memory: the rows so far are readable, and a new job can exclude it.",
			job.Crashes, crashesToFail-crashesToSingle, job.Head.Visited))
		return nil
	}
}
