package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// frontPatience is how long a job of the front may be held up before it fails. Its clients would poll for ever.
	frontPatience = 10 * time.Minute
	// expiryInterval is how often expired jobs are deleted. They cannot be read meanwhile.
	expiryInterval = 10 * time.Minute
	// readingTime is how long an ended job is safe from another's need of room. The JS client takes a job that goes
	// while it pages for one that has no more.
	readingTime = 5 * time.Minute
	// freedShare is the part of the bound on bytes that is freed at once: one in so many.
	freedShare = 10

	reasonStalled = "stalled"
)

// FrontKeeper does for the front's jobs what their clients never do. It is for one goroutine.
type FrontKeeper struct {
	front FrontJobs
	// stalls outlast a job's attempts to go on, each of which begins a new pause.
	stalls    map[string]stall
	expiredAt time.Time
}

// stall is since when a job has had no more than so many pages visited.
type stall struct {
	since   time.Time
	visited int
}

// Keeper returns a new keeper.
func (f FrontJobs) Keeper() *FrontKeeper { return &FrontKeeper{front: f} }

// Sweep makes room for the jobs that lack it, fails those that have been held up too long, and deletes the expired ones.
func (k *FrontKeeper) Sweep(ctx context.Context, now time.Time) error {
	jobs, err := k.front.list(ctx, ledger.Queued, ledger.Running, ledger.Paused)
	if err != nil {
		return err
	}
	stalls := map[string]stall{}
	for _, job := range jobs {
		held, known := k.stalls[job.ID]
		if !known || held.visited != job.Head.Visited {
			if job.State != ledger.Paused {
				continue
			}
			held = stall{job.ChangedAt, job.Head.Visited}
		}
		stalls[job.ID] = held
		if job.State == ledger.Paused {
			err = errors.Join(err, k.attend(ctx, job, held.since, now))
		}
	}
	k.stalls = stalls
	return errors.Join(err, k.expire(ctx, now))
}

func (k *FrontKeeper) attend(ctx context.Context, job ledger.Job, heldSince, now time.Time) error {
	js := k.front.jobs
	if job.Reason == string(crawl.StopRetention) {
		if freed, err := k.makeRoom(ctx, job, now); freed > 0 || err != nil {
			return err
		}
	}
	if now.Sub(heldSince) < frontPatience {
		return nil
	}
	note := fmt.Sprintf("The job was held up for %.0f minutes. %s", frontPatience.Minutes(), FrontHoldUp(js.status(ctx, job)))
	_, err := js.store.update(ctx, job, ifStill(job, ending(ledger.Failed, reasonStalled, note)))
	return ignoreGone(err)
}

// makeRoom deletes ended jobs, which wakes the paused ones. It frees nothing for a job that an earlier deletion woke.
func (k *FrontKeeper) makeRoom(ctx context.Context, paused ledger.Job, now time.Time) (freed int, err error) {
	js := k.front.jobs
	if latest, err := js.store.saved.Get(ctx, paused.ID); err != nil || latest.Epoch != paused.Epoch || !latest.AtAgentBound {
		return 0, ignoreGone(err)
	}
	wanted := js.process.rules.boundsOf(paused).Agent / freedShare
	return k.front.free(ctx, paused.Owner, func(next ledger.Job, _ int, bytes int64) bool {
		return bytes >= wanted || now.Sub(next.ChangedAt) < readingTime
	})
}

func (k *FrontKeeper) expire(ctx context.Context, now time.Time) error {
	if now.Sub(k.expiredAt) < expiryInterval {
		return nil
	}
	k.expiredAt = now
	jobs, err := k.front.list(ctx, ledger.Done, ledger.Cancelled, ledger.Failed)
	for _, job := range jobs {
		if !expired(job, now) {
			continue
		}
		if deleteErr := k.front.jobs.Delete(ctx, Owner(), job.ID); errcode.Of(deleteErr) != errcode.NotFound {
			err = errors.Join(err, deleteErr)
		}
	}
	return err
}

// FrontHoldUp says why a job is paused, to a client that can neither release nor resume it.
func FrontHoldUp(s Status) string {
	switch reason := *s.Reason; reason {
	case string(crawl.StopRetention):
		return "Its documents would pass the owner's firecrawl_retention_mib."
	case reasonRequested:
		return "The owner paused it."
	default:
		cause, _, _ := strings.Cut(s.Note, " It is detached")
		return cmp.Or(cause, "It paused with the reason "+reason+".")
	}
}
