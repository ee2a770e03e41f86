package dispatch

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// River rescues a dead process's jobs after an hour, and replaces a dead leader
// after twenty seconds. This file goes to River's tables to do both at once.

// pickupTime is far more than passes between River's fetch of a ticket and its work.
const pickupTime = 5 * time.Second

// Standing is where an unfinished ticket is.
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
	tickets := map[Ticket]Standing{}
	var ticket Ticket
	var standing Standing
	rows, _ := d.pool.Query(ctx, `
		SELECT args, priority - 1, CASE state WHEN 'available' THEN now() - scheduled_at ELSE '0' END
		FROM river_job WHERE state IN ('available', 'scheduled', 'running')`)
	_, err := pgx.ForEachRow(rows, []any{&ticket, &standing.Rank, &standing.Waiting}, func() error {
		tickets[ticket] = standing
		return nil
	})
	return tickets, err
}

// dropUnworked removes the tickets that River believes this process is working,
// because the reply to a fetch or a completion was lost with a connection.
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

// ForgetDead removes what processes that have left the fleet held: the tickets
// that they were working, those that only they could work, and the leadership.
func (d *Dispatcher) ForgetDead(ctx context.Context) error {
	_, err := d.pool.Exec(ctx, `
		WITH deposed AS (DELETE FROM river_leader WHERE leader_id NOT IN (SELECT id FROM processes))
		DELETE FROM river_job
		WHERE state = 'running' AND attempted_by[1] NOT IN (SELECT id FROM processes)
			OR state = 'available' AND queue LIKE '%-%' AND split_part(queue, '-', 2) NOT IN (SELECT id FROM processes)`)
	return err
}
