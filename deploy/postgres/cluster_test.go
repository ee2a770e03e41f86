package postgres_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
)

func start(t *testing.T, dir string) *postgres.Cluster {
	cluster, err := postgres.Start(t.Context(), dir, postgres.Options{Disposable: true})
	require.NoError(t, err)
	t.Cleanup(cluster.Stop)
	return cluster
}

func exec(t *testing.T, cluster *postgres.Cluster, sql string) error {
	conn, err := pgx.Connect(t.Context(), cluster.URL())
	if err != nil {
		return err
	}
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	return err
}

func TestKeepsDataInALongPrivateFolderWithSpaces(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "only the owner")
	require.NoError(t, os.Mkdir(home, 0o700))
	dir := filepath.Join(home, strings.Repeat("long name ", 15))

	first := start(t, dir)
	require.NoError(t, exec(t, first, "CREATE TABLE kept (n int)"))
	pid := first.PID()
	first.Stop()
	require.Error(t, syscall.Kill(pid, 0), "the server is gone after Stop")

	require.NoError(t, exec(t, start(t, dir), "SELECT n FROM kept"))
}

func TestRestartsAServerThatDied(t *testing.T) {
	t.Parallel()
	cluster := start(t, t.TempDir())
	pid := cluster.PID()
	require.NoError(t, syscall.Kill(pid, syscall.SIGQUIT))
	require.Eventually(t, func() bool {
		return cluster.PID() != pid && exec(t, cluster, "SELECT 1") == nil
	}, time.Minute, 50*time.Millisecond)
}

func TestNamesTheVersionThatOldDataNeeds(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "data"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "PG_VERSION"), []byte("99\n"), 0o600))
	_, err := postgres.Start(t.Context(), dir, postgres.Options{})
	require.ErrorContains(t, err, "made by Postgres 99")
}
