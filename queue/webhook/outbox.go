package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
)

// Outbox holds the events that wait for their receivers: Memory a private job's, and Postgres those of saved jobs and
// monitors. A hook has the ID of its job or monitor, and at most one valid ticket, so its events go out in order.
// Methods that take a ticket return ErrStale for any other, and may be repeated.
type Outbox interface {
	Tally(ctx context.Context, id string) (Tally, error)
	// Waiting reports whether any event waits.
	Waiting(ctx context.Context) (bool, error)
	// Wake returns a new ticket, which is due now, for each hook that has events and no ticket.
	Wake(ctx context.Context) ([]dispatch.Ticket, error)
	// Overdue returns the tickets that were due more than slack ago.
	Overdue(ctx context.Context, slack time.Duration) ([]dispatch.Ticket, error)
	// Postpone replaces a ticket with one that is due after delay.
	Postpone(ctx context.Context, ticket dispatch.Ticket, delay time.Duration) (dispatch.Ticket, error)

	// Next returns the first event that waits.
	Next(ctx context.Context, ticket dispatch.Ticket) (Pending, error)
	// Save records progress, and deletes the events that it settles. With the last of them the ticket ends.
	Save(ctx context.Context, ticket dispatch.Ticket, progress Progress) error
}

// ErrStale means that a ticket has ended, or was replaced.
var ErrStale = errors.New("the ticket is no longer the hook's")

// Tally counts a hook's events.
type Tally struct {
	Delivered int `json:"delivered"`
	Waiting   int `json:"waiting"`
	// Dropped counts the events that will never be delivered.
	Dropped int `json:"dropped,omitempty"`
	// LastError says why the last attempt failed, or why events were dropped.
	LastError string `json:"last_error,omitempty"`
}

// Progress is how far a hook's delivery has got.
type Progress struct {
	Delivered, Dropped int
	// Sent counts the messages of the first waiting event that the receiver has taken.
	Sent int
	// FailingSince is zero unless the last attempt failed.
	FailingSince time.Time
	LastError    string
}

func (p Progress) settled() int { return p.Delivered + p.Dropped }

// Pending is an event with all that its delivery needs.
type Pending struct {
	Target Target
	Event  Event
	Progress
	// NewestAt is when the hook's last event was stored.
	NewestAt time.Time
	// Damaged says that Target or Event was altered in storage, and is empty.
	Damaged bool
}
