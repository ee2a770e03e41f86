package migrations_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/migrations"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestProcessesMayStartTogetherButNotOnANewerFormat(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), pgtest.EmptyURL(t))
	require.NoError(t, err)
	defer pool.Close()
	var starts errgroup.Group
	for range 5 {
		starts.Go(func() error { return migrations.Apply(t.Context(), pool) })
	}
	require.NoError(t, starts.Wait())

	_, err = pool.Exec(t.Context(), `INSERT INTO swarmtab_format (version_id, is_applied) VALUES (999, true)`)
	require.NoError(t, err)
	var newer *migrations.NewerFormatError
	require.ErrorAs(t, migrations.Apply(t.Context(), pool), &newer)
	require.EqualValues(t, 999, newer.Stored)
}
