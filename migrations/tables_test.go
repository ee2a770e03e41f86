package migrations_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/migrations"
)

func TestEveryTableOfEveryFormatIsBackedUpOrKnownToBeMadeAgain(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), pgtest.EmptyURL(t))
	require.NoError(t, err)
	defer pool.Close()
	for format := int64(1); format <= migrations.Latest(); format++ {
		require.NoError(t, migrations.ApplyUpTo(t.Context(), pool, format))
		stored, err := migrations.Format(t.Context(), pool)
		require.NoError(t, err)
		require.Equal(t, format, stored)

		var lasting []string
		require.NoError(t, pool.QueryRow(t.Context(), `
			SELECT array_agg(relname::text) FROM pg_class
			WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S') AND relname !~ '^(river_|swarmtab_format|processes$|host_claims$)'`,
		).Scan(&lasting))
		require.ElementsMatch(t, lasting, migrations.LastingTables(format), "format %d", format)
	}
}
