package webhook

import "time"

const (
	// A receiver is tried every quickWait at most until it has failed, and its newest event has waited, for quickSpell.
	// With a request's timeout and River's polling, that is at least every 20 s.
	quickWait, quickSpell     = 10 * time.Second, 5 * time.Minute
	shortestWait, longestWait = time.Second, time.Hour
	// patience is how long an event is retried.
	patience = 24 * time.Hour
)

// wait is the time from the start of an attempt that failed to the next.
func (p Pending) wait(now time.Time) time.Duration {
	failing := now.Sub(p.FailingSince)
	if quiet := min(failing, now.Sub(p.NewestAt)); quiet >= quickSpell {
		return min(quiet/10, longestWait)
	}
	return min(max(failing/2, shortestWait), quickWait)
}

// hopeless reports whether the receiver has failed for as long as an event is retried, and this event has waited as long.
func (p Pending) hopeless(now time.Time) bool {
	return min(now.Sub(p.FailingSince), now.Sub(p.Event.At)) >= patience
}

func (p Progress) delivered() Progress {
	next := Progress{Delivered: p.Delivered + 1, Dropped: p.Dropped}
	if p.Dropped > 0 {
		next.LastError = "earlier events were dropped, as happens after a day of failures or if what is stored was altered"
	}
	return next
}

func (p Progress) dropped(why string) Progress {
	return Progress{Delivered: p.Delivered, Dropped: p.Dropped + 1, FailingSince: p.FailingSince, LastError: why}
}
