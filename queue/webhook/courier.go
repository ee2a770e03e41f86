package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
)

// turn is how long one hook may keep a slot before it queues again.
const turn = 30 * time.Second

// Courier delivers the events of one outbox, as the work of one lane.
type Courier struct {
	Outbox     Outbox
	Lane       dispatch.Lane
	Dispatcher *dispatch.Dispatcher
	Dialects   map[string]Dialect
	// Route opens the way to a receiver, for work with those grants.
	Route func(context.Context, egress.Grants) (*egress.Route, error)
	// Complete adds to a standard event what was not known when it was stored.
	Complete func(ctx context.Context, id string, event Event) Event
	Log      *slog.Logger
}

// Wake issues a ticket for each hook that has new events. A ticket that is lost here is found by Recover.
func (c *Courier) Wake(ctx context.Context) error {
	tickets, err := c.Outbox.Wake(ctx)
	for _, ticket := range tickets {
		err = errors.Join(err, c.Dispatcher.Issue(ctx, &c.Lane, ticket, 0))
	}
	return err
}

// Recover replaces the overdue tickets that River does not have.
func (c *Courier) Recover(ctx context.Context, overdue []dispatch.Ticket, outstanding map[dispatch.Ticket]dispatch.Standing) (err error) {
	for _, ticket := range overdue {
		if _, issued := outstanding[ticket]; !issued {
			err = errors.Join(err, c.postpone(ctx, ticket, 0))
		}
	}
	return err
}

func (c *Courier) postpone(ctx context.Context, ticket dispatch.Ticket, delay time.Duration) error {
	next, err := c.Outbox.Postpone(ctx, ticket, max(delay, 0))
	switch {
	case errors.Is(err, ErrStale):
		return nil
	case err != nil:
		return err
	case delay <= 0:
		return c.Dispatcher.Issue(ctx, &c.Lane, next, 0)
	}
	return c.Dispatcher.Schedule(ctx, &c.Lane, next, time.Now().Add(delay))
}

// Work delivers a hook's events until none is left, one fails, or its turn is over. Whatever else stops it leaves the
// ticket to Recover.
func (c *Courier) Work(ctx context.Context, ticket dispatch.Ticket) {
	delay, err := c.deliver(ctx, ticket)
	if err == nil {
		err = c.postpone(ctx, ticket, delay)
	}
	if err != nil && !errors.Is(err, ErrStale) && ctx.Err() == nil {
		c.Log.Warn("webhook waits for a sweep", "of", ticket.ID, "error", err)
	}
}

// deliver returns how long to wait before going on, or ErrStale once nothing is left.
func (c *Courier) deliver(ctx context.Context, ticket dispatch.Ticket) (time.Duration, error) {
	var route *egress.Route
	for turnEnds := time.Now().Add(turn); time.Now().Before(turnEnds); {
		p, err := dbretry.UntilCancelled(ctx, func() (Pending, error) { return c.Outbox.Next(ctx, ticket) })
		if err != nil {
			return 0, err
		}
		if route == nil && !p.Damaged {
			if route, err = c.Route(ctx, p.Target.Grants); err != nil {
				return 0, err
			}
			defer route.Close()
		}
		progress, retryAt := c.attempt(ctx, route, ticket.ID, p, turnEnds)
		// What the receiver has taken is recorded also while the process stops, so that it is not sent again.
		err = dbretry.BrieflyDo(context.WithoutCancel(ctx), func() error { return c.Outbox.Save(context.WithoutCancel(ctx), ticket, progress) })
		if err := cmp.Or(err, ctx.Err()); err != nil || !retryAt.IsZero() {
			return time.Until(retryAt), err
		}
	}
	return 0, nil
}

// attempt posts what is left of an event. It returns a time if that failed, and is to be tried again.
func (c *Courier) attempt(ctx context.Context, route *egress.Route, id string, p Pending, turnEnds time.Time) (_ Progress, retryAt time.Time) {
	if p.Damaged {
		return p.dropped("an event was dropped, since what was stored of it had been altered"), retryAt
	}
	word, timeout := c.Dialects[p.Target.Dialect], dialectTimeout
	if p.Target.Dialect == "" {
		word, timeout, p.Event = standard, standardTimeout, c.Complete(ctx, id, p.Event)
	}
	began := time.Now()
	messages, err := word(p.Target.Hook, p.Event)
	for err == nil && p.Sent < len(messages) {
		began = time.Now()
		if err = post(ctx, route, p.Target.URL, messages[p.Sent], timeout); err == nil {
			if p.Sent, p.FailingSince = p.Sent+1, (time.Time{}); p.Sent < len(messages) && time.Now().After(turnEnds) {
				return p.Progress, retryAt
			}
		}
	}
	switch {
	case err == nil:
		return p.delivered(), retryAt
	case ctx.Err() != nil:
		return p.Progress, retryAt
	case p.FailingSince.IsZero():
		p.FailingSince = began
		c.Log.Warn("webhook not delivered; trying again for a day", "of", id) // not the cause, which may name the receiver
	case p.hopeless(began):
		c.Log.Warn("webhook event dropped after a day of failures", "of", id, "type", p.Event.Type)
		return p.dropped(fmt.Sprintf("a %s event was dropped after a day of failures, the last being that %v", p.Event.Type, err)), retryAt
	}
	p.LastError = err.Error()
	return p.Progress, began.Add(p.wait(began))
}
