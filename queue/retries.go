package queue

import (
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// A detached job whose site is down waits firstRetry, and then twice as long each time, up to longestRetry.
const firstRetry, longestRetry = 5 * time.Second, 5 * time.Minute

// endOfTime is later than any job's RetryAt.
var endOfTime = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// pausingForSite pauses a job whose site is down or has asked for a long pause. A detached job gets a time to go on.
func (l *jobLog) pausingForSite() transition {
	head, progressed := l.job.Head, l.run.progressed.Load()
	return func(job *ledger.Job) error {
		move(job, ledger.Paused, string(crawl.StopNetwork), head.Note)
		if !job.Detached {
			return nil
		}
		wait := min(max(2*job.RetryWait, firstRetry), longestRetry)
		if progressed {
			wait = firstRetry
		}
		job.RetryWait, job.RetryAt = wait, job.ChangedAt.Add(wait).Truncate(time.Second)
		if head.RetryAt.After(job.RetryAt) {
			job.RetryAt = head.RetryAt
		}
		job.Note += " It is detached, so it tries again by itself at retry_at."
		return nil
	}
}

// retryAt is when a job that its site paused goes on by itself, or else when the site may be asked again. It may be zero.
func retryAt(job ledger.Job) time.Time {
	if job.RetryAt.IsZero() && job.State == ledger.Paused {
		return job.Head.RetryAt
	}
	return job.RetryAt
}

// retryDue queues the detached jobs whose wait for their site is over.
func (r *runner) retryDue(ctx context.Context) error {
	now := time.Now()
	due, err := r.store.saved.List(ctx, ledger.Filter{RetryBy: now})
	for _, job := range due {
		if !job.RetryAt.IsZero() && !job.RetryAt.After(now) { // the sealed value decides
			_, updateErr := r.store.update(ctx, job, ifStill(job, queueing))
			err = errors.Join(err, ignoreGone(updateErr))
		}
	}
	return err
}
