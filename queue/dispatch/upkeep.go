package dispatch

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// River's leader looks after every job in its tables: it deletes finished ones, discards long-running ones of kinds that
// it does not know, and runs only its own periodic jobs. A Dispatcher therefore never leads. This file does the
// leader's upkeep for tickets alone, and any number of processes may do it at once.

const (
	// upkeepInterval is also how early a scheduled ticket becomes available. River fetches none before its time.
	upkeepInterval = 5 * time.Second
	// keepFinished is how long the rows of finished tickets are kept.
	keepFinished = 10 * time.Minute
	// wastedIndexBytes is how far River's indexes may outgrow its table before they are rebuilt.
	wastedIndexBytes = 32 << 20
	// rebuildInterval spaces the checks of that size.
	rebuildInterval = time.Hour
)

func (d *Dispatcher) keepUp(life context.Context) {
	rounds, rebuilds := time.Tick(upkeepInterval), time.Tick(rebuildInterval)
	for err, healthy := d.advance(life), true; ; {
		if err != nil && healthy && life.Err() == nil {
			d.log.Warn("upkeep of the queue failed; trying again until it works", "error", err)
		}
		healthy = err == nil
		select {
		case <-life.Done():
			return
		case <-rounds:
			err = d.advance(life)
		case <-rebuilds:
			err = d.rebuildIndexes(life, wastedIndexBytes)
		}
	}
}

// advance makes the tickets available whose time is near, and deletes those that finished long ago.
func (d *Dispatcher) advance(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, err := d.pool.Exec(ctx, `
		UPDATE river_job SET state = 'available' WHERE id IN (
			SELECT id FROM river_job WHERE kind = $1 AND state = 'scheduled' AND scheduled_at <= now() + $2::interval FOR UPDATE SKIP LOCKED)`,
		Ticket{}.Kind(), upkeepInterval)
	if err != nil {
		return err
	}
	_, err = d.pool.Exec(ctx, `
		DELETE FROM river_job WHERE id IN (
			SELECT id FROM river_job WHERE kind = $1 AND state IN ('completed', 'cancelled', 'discarded') AND finalized_at < now() - $2::interval
			LIMIT $3 FOR UPDATE SKIP LOCKED)`, Ticket{}.Kind(), keepFinished, batchSize)
	return err
}

// rebuildIndexes frees the room of deleted tickets, which the index on their arguments otherwise keeps for ever.
// A table that holds another application's jobs is left to that application's leader.
func (d *Dispatcher) rebuildIndexes(ctx context.Context, wastedBytes int64) error {
	var due bool
	err := d.pool.QueryRow(ctx, `
		SELECT pg_indexes_size('river_job') > 2 * pg_table_size('river_job') + $2 AND NOT EXISTS (SELECT FROM river_job WHERE kind <> $1)`,
		Ticket{}.Kind(), wastedBytes).Scan(&due)
	if err != nil || !due {
		return err
	}
	return pgx.BeginFunc(ctx, d.pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `SET LOCAL lock_timeout = '200ms'; REINDEX TABLE river_job`)
		return err
	})
}
