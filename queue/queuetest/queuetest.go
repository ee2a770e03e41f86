// Package queuetest gives tests a migrated database and its key.
package queuetest

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Pool connects to a new, migrated database. The package's TestMain must call pgtest.Main.
func Pool(t testing.TB) *pgxpool.Pool { return PoolAt(t, pgtest.URL(t)) }

// PoolAt connects to the database at url.
func PoolAt(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

// Key returns the same key for the same seed.
func Key(t testing.TB, seed byte) *seal.Key {
	t.Helper()
	key, err := seal.NewKey([32]byte{seed})
	require.NoError(t, err)
	return key
}

// Exec runs SQL that must succeed.
func Exec(t testing.TB, pool *pgxpool.Pool, sql string, args ...any) {
	t.Helper()
	_, err := pool.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}

// Value returns the one value of a query that must succeed.
func Value[T any](t testing.TB, pool *pgxpool.Pool, sql string, args ...any) (value T) {
	t.Helper()
	require.NoError(t, pool.QueryRow(t.Context(), sql, args...).Scan(&value))
	return value
}

// RequireCode fails unless err carries that code for agents.
func RequireCode(t testing.TB, code errcode.Code, err error) {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, errcode.Of(err), err.Error())
}
