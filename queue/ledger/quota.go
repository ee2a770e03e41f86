package ledger

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5/pgxpool"
)

// unbounded is the bound of a charge that may not fail.
const unbounded = math.MaxInt64

// Quota applies one bound to an agent's private rows and the saved rows of the space that it holds. It stores the
// private bytes beside the space's own in the database, where a saved job's checkpoint checks their sum.
type Quota struct{ pool *pgxpool.Pool }

// NewQuota returns the quota of a migrated database.
func NewQuota(pool *pgxpool.Pool) *Quota { return &Quota{pool: pool} }

// chargeHolder records the private bytes of a space's holder, unless they and
// the space's own would pass bound. With no space there is nothing to record.
func (q *Quota) chargeHolder(ctx context.Context, space string, bytes, bound int64) error {
	if space == "" {
		return nil
	}
	charged, err := q.pool.Exec(ctx, `UPDATE spaces SET holder_bytes = $2 WHERE name = $1 AND saved_bytes + $2 <= $3`, space, bytes, bound)
	if err == nil && charged.RowsAffected() == 0 && bound != unbounded {
		return ErrFull
	}
	return err
}

func (q *Quota) savedBytes(ctx context.Context, space string) (bytes int64, err error) {
	if space != "" {
		err = q.pool.QueryRow(ctx, `SELECT coalesce(sum(saved_bytes), 0) FROM spaces WHERE name = $1`, space).Scan(&bytes)
	}
	return bytes, err
}

// ForgetHolders clears the charges of a server whose agents are gone.
func (q *Quota) ForgetHolders(ctx context.Context) error {
	_, err := q.pool.Exec(ctx, `UPDATE spaces SET holder_bytes = 0 WHERE holder_bytes <> 0`)
	return err
}
