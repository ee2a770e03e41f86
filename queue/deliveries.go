package queue

import (
	"context"
	"errors"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// webhookSlots is how many receivers one process posts to at once, for each ledger.
const webhookSlots = 256

// deliveries runs the couriers that post the webhook events of jobs and monitors.
type deliveries struct {
	process        *process
	artifacts      *Artifacts
	saved, private webhook.Courier
}

func newDeliveries(p *process, jobs *jobStore, artifacts *Artifacts) *deliveries {
	d := &deliveries{process: p, artifacts: artifacts}
	for courier, outbox := range map[*webhook.Courier]webhook.Outbox{&d.saved: jobs.saved.Outbox(), &d.private: jobs.private.Outbox()} {
		*courier = webhook.Courier{Outbox: outbox, Dialects: p.config.Dialects, Route: d.route, Log: p.log}
		courier.Complete = func(ctx context.Context, id string, event webhook.Event) webhook.Event {
			return d.complete(ctx, outbox, id, event)
		}
	}
	d.saved.Lane = dispatch.Lane{Name: "webhooks", Slots: webhookSlots, Work: d.saved.Work}
	d.private.Lane = dispatch.Lane{Name: "privatehooks", Local: true, Work: d.private.Work}
	if p.config.Serve {
		d.private.Lane.Slots = webhookSlots
	}
	return d
}

func (d *deliveries) route(ctx context.Context, grants egress.Grants) (*egress.Route, error) {
	if err := d.process.catchUp(ctx); err != nil {
		return nil, err
	}
	return d.process.config.Guard.Route(func() egress.Grants { return d.process.rules.withStanding(grants) }, "")
}

// complete adds to a job's last event its artifact, and how the earlier events fared.
func (d *deliveries) complete(ctx context.Context, outbox webhook.Outbox, id string, event webhook.Event) webhook.Event {
	if event.Type != webhook.JobEnded {
		return event
	}
	if tally, err := outbox.Tally(ctx, id); err == nil {
		tally.LastError = "" // it would differ between attempts
		event = event.With("webhook", tally)
	}
	if outbox == d.saved.Outbox {
		if published, err := d.artifacts.await(ctx, id); err == nil {
			event = event.With("artifact", published)
		}
	}
	return event
}

// keepWaking starts deliveries as soon as this process has stored events. A sweep finds those that it misses.
func (d *deliveries) keepWaking() {
	for {
		select {
		case <-d.process.stopping:
			return
		case <-d.process.announced:
			_ = d.wake(d.process.life)
		}
	}
}

func (d *deliveries) wake(ctx context.Context) error {
	return errors.Join(d.private.Wake(ctx), d.saved.Wake(ctx))
}

// sweep makes sure that every hook with waiting events has a ticket.
func (d *deliveries) sweep(ctx context.Context) error {
	slack := d.process.config.Lease / 2
	wakeErr := d.wake(ctx)
	private, _ := d.private.Outbox.Overdue(ctx, slack)
	saved, err := d.saved.Outbox.Overdue(ctx, slack)
	if err := errors.Join(wakeErr, err); err != nil || len(private)+len(saved) == 0 {
		return err
	}
	tickets, err := d.process.dispatcher.Outstanding(ctx)
	if err != nil {
		return err
	}
	return errors.Join(d.private.Recover(ctx, private, tickets), d.saved.Recover(ctx, saved, tickets))
}

// waiting returns true if it cannot find out.
func (d *deliveries) waiting(ctx context.Context) bool {
	private, _ := d.private.Outbox.Waiting(ctx)
	saved, err := d.saved.Outbox.Waiting(ctx)
	return private || saved || err != nil
}

// tallyOf never fails a status, which is of more use without the counts than not at all.
func tallyOf(ctx context.Context, outbox webhook.Outbox, id string) *webhook.Tally {
	tally, err := dbretry.Briefly(ctx, func() (webhook.Tally, error) { return outbox.Tally(ctx, id) })
	if err != nil {
		return nil
	}
	return &tally
}
