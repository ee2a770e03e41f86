package settings

import (
	"context"
	"encoding/hex"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue/seal"
)

// CheckKey returns ErrWrongKey if the database is bound to another key. Unlike Open, it writes nothing.
func CheckKey(ctx context.Context, pool *pgxpool.Pool, key *seal.Key) error {
	bound, err := migrations.HoldsData(ctx, pool)
	right := true
	if bound {
		err = pool.QueryRow(ctx, `SELECT key_digest = $1 FROM settings`, hex.EncodeToString(key.Digest(label))).Scan(&right)
	}
	if err != nil {
		return fmt.Errorf("check the key: %w", err)
	}
	if !right {
		return ErrWrongKey
	}
	return nil
}
