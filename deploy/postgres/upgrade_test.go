package postgres_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

// oldCluster is a stopped cluster of the older version, with both versions in reach.
type oldCluster struct {
	t            *testing.T
	dir          string
	older, newer postgres.Installation
	log          bytes.Buffer
}

func newOldCluster(t *testing.T) *oldCluster {
	o := &oldCluster{t: t, dir: t.TempDir()}
	o.older, o.newer = pgtest.TwoVersions(t)
	t.Setenv("PATH", os.Getenv("PATH")+":"+o.older.Dir)
	cluster := o.start(postgres.Options{BinDir: o.older.Dir})
	require.NoError(t, exec(t, cluster, "CREATE TABLE kept AS SELECT generate_series(1, 1000) AS n"))
	cluster.Stop()
	return o
}

func (o *oldCluster) start(options postgres.Options) *postgres.Cluster {
	options.Disposable, options.Logger = true, slog.New(slog.NewTextHandler(&o.log, nil))
	cluster, err := postgres.Start(o.t.Context(), o.dir, options)
	require.NoError(o.t, err)
	o.t.Cleanup(cluster.Stop)
	return cluster
}

// requireRunsOn starts the cluster, and checks its version and its data.
func (o *oldCluster) requireRunsOn(want postgres.Installation, options postgres.Options) {
	o.t.Helper()
	cluster := o.start(options)
	defer cluster.Stop()
	conn, err := pgx.Connect(o.t.Context(), cluster.URL())
	require.NoError(o.t, err)
	defer conn.Close(o.t.Context())
	var major, sum int
	require.NoError(o.t, conn.QueryRow(o.t.Context(), `SELECT current_setting('server_version_num')::int / 10000, sum(n) FROM kept`).Scan(&major, &sum))
	require.Equal(o.t, []int{want.Major, 500500}, []int{major, sum}, o.log.String())
}

func TestAnUpgradeKeepsTheOldClusterUntilTheNewOneHasWorked(t *testing.T) {
	o := newOldCluster(t)
	cluster := o.start(postgres.Options{KeepVersion: true})
	require.NoError(t, exec(t, cluster, `CREATE DATABASE "my notes"`))
	cluster.Stop()
	o.requireRunsOn(o.older, postgres.Options{BinDir: o.older.Dir})

	// A crash between the two renames leaves the old cluster set aside, and no other in its place.
	previous := filepath.Join(o.dir, "previous")
	require.NoError(t, os.Rename(filepath.Join(o.dir, "data"), previous))
	require.NoError(t, os.MkdirAll(filepath.Join(o.dir, "upgrade", "data", "half made"), 0o700))

	o.requireRunsOn(o.newer, postgres.Options{})
	require.FileExists(t, filepath.Join(previous, "PG_VERSION"))
	require.NoDirExists(t, filepath.Join(o.dir, "upgrade"))
	_, err := postgres.Start(t.Context(), o.dir, postgres.Options{BinDir: o.older.Dir})
	require.ErrorContains(t, err, "swarmtab backup")
	require.DirExists(t, previous)

	require.ErrorContains(t, exec(t, o.start(postgres.Options{}), `CREATE DATABASE "my notes"`), "already exists")
	require.NoDirExists(t, previous)
}

func TestAFailedUpgradeLeavesTheOldVersionRunning(t *testing.T) {
	o := newOldCluster(t)
	for program, script := range map[string]string{
		"pg_restore": "cat >/dev/null",
		"pg_dump":    "echo out of memory >&2; exit 1",
		// The new cluster starts as a draft, but not in the old one's place.
		"postgres": `[ "$1" = -D ] && [ -e "$2/ran" ] && exit 1; [ "$1" = -D ] && : >"$2/ran"; exec "$real" "$@"`,
	} {
		broken, err := os.MkdirTemp("/tmp", "broken-postgres-") // t.TempDir is closed to Postgres's account
		require.NoError(t, err)
		defer os.RemoveAll(broken)
		require.NoError(t, os.Chmod(broken, 0o755))
		for _, name := range []string{"initdb", "postgres", "pg_dump", "pg_restore"} {
			body := `exec "$real" "$@"`
			if name == program {
				body = script
			}
			text := fmt.Sprintf("#!/bin/sh\nreal='%s'\n%s\n", filepath.Join(o.newer.Dir, name), body)
			require.NoError(t, os.WriteFile(filepath.Join(broken, name), []byte(text), 0o700))
			require.NoError(t, os.Chmod(filepath.Join(broken, name), 0o755))
		}
		o.log.Reset()
		o.requireRunsOn(o.older, postgres.Options{BinDir: broken})
		require.Contains(t, o.log.String(), "could not be upgraded", program)
		require.NoDirExists(t, filepath.Join(o.dir, "upgrade"))
		require.NoDirExists(t, filepath.Join(o.dir, "previous"))
	}
}
