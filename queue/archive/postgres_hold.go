package archive

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/queue/dbretry"
)

// Inherit gives a new holder a copy of the shelf that a job filled, so that the pages outlast that job. It must be in
// the transaction that makes the holder.
func (p *Postgres) Inherit(ctx context.Context, tx pgx.Tx, heir Shelf) error {
	// The lock is taken first, so that the copy sees the segments of a checkpoint that it had to wait for.
	var source int64
	err := tx.QueryRow(ctx, `SELECT id FROM shelves WHERE holder = $1 AND name = $1 AND space = $2 FOR SHARE`, heir.Name, heir.Owner).Scan(&source)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		WITH heir AS (
			INSERT INTO shelves (id, space, holder, name, login, pages, segments, newest)
			SELECT $2, space, $3, name, login, pages, segments, newest FROM shelves WHERE id = $1
			ON CONFLICT DO NOTHING RETURNING id
		), copied AS (
			INSERT INTO kept_segments SELECT heir.id, number, newest, addresses, volumes, sealed FROM heir, kept_segments WHERE shelf = $1
			RETURNING `+segmentBytes+` AS bytes
		)
		UPDATE kept_totals SET bytes = bytes + (SELECT coalesce(sum(bytes), 0) FROM copied) WHERE space = $4`,
		source, rand.Int64(), heir.Holder, heir.Owner)
	return err
}

// End frees the copy that an ended job held, and lets its own pages make room for others.
func (p *Postgres) End(ctx context.Context, tx pgx.Tx, job string) error {
	if err := p.DeleteOthers(ctx, tx, job, job); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE shelves SET ended_at = now() WHERE holder = $1 AND ended_at IS NULL AND segments > 0`, job)
	return err
}

// DeleteOthers removes a holder's shelves, except for the one of that name.
func (p *Postgres) DeleteOthers(ctx context.Context, tx pgx.Tx, holder, except string) error {
	rows, _ := tx.Query(ctx, `SELECT id FROM (SELECT id, name FROM shelves WHERE holder = $1 ORDER BY id FOR UPDATE) AS held WHERE name <> $2`, holder, except)
	shelves, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil || len(shelves) == 0 {
		return err
	}
	if err := free(ctx, tx, shelves); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM shelves WHERE id = ANY ($1)`, shelves)
	return err
}

// Delete removes a holder's shelves. It must be in the transaction that removes the holder, after that.
func (p *Postgres) Delete(ctx context.Context, tx pgx.Tx, holder string) error {
	return p.DeleteOthers(ctx, tx, holder, "")
}

// Drop frees the pages of a holder, or of all if that is empty, and closes their shelves. It counts the pages.
func (p *Postgres) Drop(ctx context.Context, holder string) (int, error) {
	return p.drop(ctx, Dropped, `$1 IN ('', holder)`, holder)
}

// DropLogin frees the pages that a space kept while it had a login.
func (p *Postgres) DropLogin(ctx context.Context, space string) error {
	_, err := p.drop(ctx, LoginForgotten, `holder IN (SELECT holder FROM shelves WHERE space = $1 AND login)`, space)
	return err
}

// drop empties and closes the shelves that a condition chooses. It must choose all of a holder's or none, since one may
// point into another.
func (p *Postgres) drop(ctx context.Context, why Gap, condition, argument string) (pages int, err error) {
	err = dbretry.Transact(ctx, p.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `SELECT id FROM shelves WHERE `+condition+` ORDER BY id FOR UPDATE`, argument)
		shelves, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		if err != nil {
			return err
		}
		err = tx.QueryRow(ctx, `
			WITH closed AS (UPDATE shelves SET gap = $2, pages = 0, segments = 0, login = false, ended_at = NULL WHERE id = ANY ($1))
			SELECT coalesce(sum(pages), 0) FROM (SELECT max(pages) AS pages FROM shelves WHERE id = ANY ($1) GROUP BY holder) AS held`,
			shelves, why).Scan(&pages)
		if err != nil {
			return err
		}
		return free(ctx, tx, shelves)
	})
	return pages, err
}

// free deletes the segments of locked shelves, and the volumes that no other segment names.
func free(ctx context.Context, tx pgx.Tx, shelves []int64) error {
	// With the total locked, two that free the last shelves of a volume cannot each leave it to the other.
	_, err := tx.Exec(ctx, `SELECT FROM kept_totals WHERE space IN (SELECT space FROM shelves WHERE id = ANY ($1)) ORDER BY space FOR UPDATE`, shelves)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		WITH segments AS (
			DELETE FROM kept_segments USING shelves WHERE shelf = id AND id = ANY ($1) RETURNING space, volumes, `+segmentBytes+` AS bytes
		), unnamed AS (
			SELECT space, unnest(volumes) AS volume FROM segments
			EXCEPT
			SELECT space, unnest(volumes) FROM shelves JOIN kept_segments ON shelf = id WHERE space IN (SELECT space FROM segments) AND id <> ALL ($1)
		), pieces AS (
			DELETE FROM kept_pieces USING unnamed WHERE kept_pieces.volume = unnamed.volume RETURNING space, octet_length(sealed) AS bytes
		), freed AS (
			SELECT space, sum(bytes) AS bytes FROM (SELECT space, bytes FROM segments UNION ALL SELECT space, bytes FROM pieces) AS parts GROUP BY space
		)
		UPDATE kept_totals SET bytes = kept_totals.bytes - freed.bytes FROM freed WHERE kept_totals.space = freed.space`, shelves)
	return err
}
