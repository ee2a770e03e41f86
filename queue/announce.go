package queue

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// announce is the ledgers' ledger.Announce.
func announce(before, after ledger.Job, rows [][]byte) (events []webhook.Event) {
	var kind string
	switch {
	case before.ID == "":
		kind = webhook.JobStarted
	case len(rows) > 0:
		kind = webhook.JobRows
	case after.State.Ended() && !before.State.Ended():
		kind = webhook.JobEnded
	case after.State == ledger.Paused && (before.State != ledger.Paused || before.Reason != after.Reason):
		kind = webhook.JobPaused
	}
	if !slices.Contains(after.Events, kind) {
		return nil
	}
	if kind != webhook.JobRows {
		return []webhook.Event{webhook.NewEvent(kind, statusOf(after))}
	}
	status := statusOf(withoutURLs(after))
	for first, batch := range webhook.Batches(rows) {
		event := webhook.NewEvent(kind, struct {
			Status
			NextOffset int `json:"next_offset"`
		}{status, before.Rows + first + len(batch)})
		event.Rows = batch
		events = append(events, event)
	}
	return events
}

// announceEnd cancels a job that is about to be deleted, if its webhook would otherwise wait for its end in vain.
func (s *jobStore) announceEnd(ctx context.Context, job ledger.Job, reason string) (ledger.Job, error) {
	if job.Events == nil || job.State.Ended() {
		return job, nil
	}
	return s.update(ctx, job, ending(ledger.Cancelled, reason, "The job was deleted."))
}
