package queue

import (
	"context"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

// Active lists the jobs that the agent sees and that are queued or running.
func (e *Engine) Active(ctx context.Context, a Agent) ([]Status, error) {
	var active []Status
	for _, s := range e.shelves(a) {
		jobs, err := s.list(ctx, ledger.Queued, ledger.Running)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			if job.State.Active() {
				active = append(active, e.status(ctx, job))
			}
		}
	}
	return active, nil
}
