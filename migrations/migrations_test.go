package migrations

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestProcessesMayStartTogetherButNotOnANewerFormat(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), pgtest.URL(t))
	require.NoError(t, err)
	defer pool.Close()
	var starts errgroup.Group
	for range 5 {
		starts.Go(func() error { return Apply(t.Context(), pool) })
	}
	require.NoError(t, starts.Wait())

	_, err = pool.Exec(t.Context(), `INSERT INTO swarmtab_format (version_id, is_applied) VALUES (999, true)`)
	require.NoError(t, err)
	var newer *NewerFormatError
	require.ErrorAs(t, Apply(t.Context(), pool), &newer)
	require.EqualValues(t, 999, newer.Stored)
}
