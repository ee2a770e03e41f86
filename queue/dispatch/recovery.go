package dispatch

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// River would rescue a dead process's jobs after an hour. This file drops them
// at once, in SQL, because River's API cannot delete a running job.

const (
	// pickupTime is far longer than River takes between fetching a ticket and starting its work.
	pickupTime = 5 * time.Second
	// batchSize is the most jobs that River lists in one call.
	batchSize = 10_000
	// keepQueue spares the queues of a process that is only frozen, since River expects to find them when it wakes.
	keepQueue = 24 * time.Hour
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
		WHERE kind = $1 AND state = 'running' AND attempted_by[1] = $2 AND attempted_at < now() - $3::interval AND id <> ALL ($4)`,
		Ticket{}.Kind(), d.client.ID(), pickupTime, working)
	return err
}

// ForgetDead cleans up after processes that have left the fleet. It removes the tickets that they were working, the
// tickets that only they could work, and in time their queues.
func (d *Dispatcher) ForgetDead(ctx context.Context) error {
	var local []string
	for _, lane := range d.lanes {
		if lane.Local {
			local = append(local, lane.Name)
		}
	}
	// A local lane's queue is named after the lane and its process.
	var batch pgx.Batch
	batch.Queue(`
		DELETE FROM river_job WHERE kind = $1 AND (
			state = 'running' AND attempted_by[1] NOT IN (SELECT id FROM processes) OR
			state = 'available' AND queue LIKE '%-%' AND split_part(queue, '-', 2) NOT IN (SELECT id FROM processes))`, Ticket{}.Kind())
	batch.Queue(`
		DELETE FROM river_queue
		WHERE split_part(name, '-', 1) = ANY ($1) AND name ~ '^[^-]+-[a-z2-7]{16}$' AND updated_at < now() - $2::interval
			AND split_part(name, '-', 2) NOT IN (SELECT id FROM processes)`, local, keepQueue)
	return d.pool.SendBatch(ctx, &batch).Close()
}
