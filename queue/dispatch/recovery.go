package dispatch

import (
	"context"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// River rescues a dead process's jobs after an hour, and replaces a dead leader
// after twenty seconds. This file does both at once. River's API can neither
// delete a running job nor remove a leader that does not answer, so those two
// steps are SQL on its tables.

const (
	// pickupTime is far longer than River takes between fetching a ticket and starting its work.
	pickupTime = 5 * time.Second
	// batchSize is the most jobs that River lists or deletes in one call.
	batchSize = 10_000
)

// Standing is an unfinished ticket's place in its queue.
type Standing struct {
	Rank int
	// Waiting is how long the ticket has been ready with no process taking it.
	Waiting time.Duration
}

// Outstanding returns the tickets that are being worked, or will be.
func (d *Dispatcher) Outstanding(ctx context.Context) (map[Ticket]Standing, error) {
	if err := d.dropUnworked(ctx); err != nil {
		return nil, err
	}
	var now time.Time // by the database's clock, as a ticket's times are
	if err := d.pool.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
		return nil, err
	}
	tickets := map[Ticket]Standing{}
	unfinished := river.NewJobListParams().Kinds(Ticket{}.Kind()).First(batchSize).
		States(rivertype.JobStateAvailable, rivertype.JobStateScheduled, rivertype.JobStateRunning)
	for {
		found, err := d.client.JobList(ctx, unfinished)
		if err != nil {
			return nil, err
		}
		for _, job := range found.Jobs {
			var ticket Ticket
			if err := json.Unmarshal(job.EncodedArgs, &ticket); err != nil {
				return nil, err
			}
			standing := Standing{Rank: job.Priority - 1}
			if job.State == rivertype.JobStateAvailable {
				standing.Waiting = max(now.Sub(job.ScheduledAt), 0)
			}
			tickets[ticket] = standing
		}
		if len(found.Jobs) < batchSize {
			return tickets, nil
		}
		unfinished = unfinished.After(found.LastCursor)
	}
}

// dropUnworked removes the tickets that River records as running in this process although they are not. That happens
// when a broken connection loses the reply to a fetch or a completion.
func (d *Dispatcher) dropUnworked(ctx context.Context) error {
	working := []int64{}
	for id := range d.working.Range {
		working = append(working, id.(int64))
	}
	_, err := d.pool.Exec(ctx, `
		DELETE FROM river_job
		WHERE state = 'running' AND attempted_by[1] = $1 AND attempted_at < now() - $2::interval AND id <> ALL ($3)`,
		d.client.ID(), pickupTime, working)
	return err
}

// ForgetDead cleans up after processes that have left the fleet. It removes the tickets that they were working, the
// tickets that only they could work, and their River leadership.
func (d *Dispatcher) ForgetDead(ctx context.Context) error {
	_, err := d.pool.Exec(ctx, `
		WITH deposed AS (DELETE FROM river_leader WHERE leader_id NOT IN (SELECT id FROM processes))
		DELETE FROM river_job WHERE state = 'running' AND attempted_by[1] NOT IN (SELECT id FROM processes)`)
	if err != nil {
		return err
	}
	// A local lane's queue is named after the lane and its process.
	orphaned := river.NewJobDeleteManyParams().Kinds(Ticket{}.Kind()).States(rivertype.JobStateAvailable).First(batchSize).
		Where(`queue LIKE '%-%' AND split_part(queue, '-', 2) NOT IN (SELECT id FROM processes)`)
	for {
		deleted, err := d.client.JobDeleteMany(ctx, orphaned)
		if err != nil || len(deleted.Jobs) < batchSize {
			return err
		}
	}
}
