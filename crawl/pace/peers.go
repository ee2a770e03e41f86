package pace

import (
	"context"
	"time"
)

// Peers lets the processes on one database divide a host between them, so that
// more workers do not multiply its load. A process that is using a host calls
// Share before its first request and then about every RenewEvery; a claim that
// is not renewed must lapse within a few of those.
type Peers interface {
	// Share records or renews this process's claim on host, and tells who else has one.
	Share(ctx context.Context, host string, claim Claim) (Share, error)
	// Leave drops this process's claim on host.
	Leave(ctx context.Context, host string) error
}

// RenewEvery is how often a process renews its claim on a host that it is using.
const RenewEvery = 500 * time.Millisecond

// Claim is what one process tells the others about a host.
type Claim struct {
	// Slots is how many requests this process may have open until its next claim.
	Slots int
	// Rest is what remains of the pause that the host asked for.
	Rest time.Duration
}

// Share is what the processes with a live claim on a host have said. The caller's
// new claim must be stored and the others read in one serialised step (a lock
// on the host), so that two newcomers cannot both miss each other.
type Share struct {
	// Others is how many other processes have a live claim.
	Others int
	// Taken is the sum of their Slots.
	Taken int
	// Rest is the longest remaining Rest among their claims.
	Rest time.Duration
}
