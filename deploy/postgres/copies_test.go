package postgres_test

import (
	"fmt"
	"io/fs"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
)

// copyOf runs cp with those flags. Its status is ignored, since a running cluster's files come and go.
func copyOf(t *testing.T, dir, flags string) string {
	copied := filepath.Join(t.TempDir(), "copy")
	_ = osexec.Command("cp", flags, dir, copied).Run()
	return copied
}

func TestACopyOfARunningClusterLeavesTheOriginalAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	original := start(t, dir)
	require.NoError(t, exec(t, original, "CREATE TABLE kept (n int); CHECKPOINT"))
	pid := original.PID()
	for _, flags := range []string{"-a", "-RL"} {
		copied := start(t, copyOf(t, dir, flags))
		require.NoError(t, exec(t, copied, "DROP TABLE kept"), flags)
		copied.Stop()
		require.NoError(t, exec(t, original, "SELECT n FROM kept"), flags)
		require.Equal(t, pid, original.PID(), flags)
	}
}

func TestAServerThatWasLeftRunningInTheFolderIsReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := start(t, dir)
	require.NoError(t, exec(t, first, "CREATE TABLE kept (n int)"))
	plan, err := postgres.Find(dir, postgres.Options{})
	require.NoError(t, err)
	owner, err := os.Stat(filepath.Join(dir, "data"))
	require.NoError(t, err)
	first.Stop()

	sockets, err := os.MkdirTemp("/tmp", "swarmtab-pg-")
	require.NoError(t, err)
	defer os.RemoveAll(sockets)
	require.NoError(t, os.Chmod(sockets, 0o777))
	for _, above := range []string{dir, filepath.Dir(dir)} {
		require.NoError(t, os.Chmod(above, 0o755))
	}
	require.NoError(t, os.Symlink(sockets, filepath.Join(dir, "socket")))
	orphan := osexec.Command(filepath.Join(plan.Current.Dir, "postgres"), "-D", filepath.Join(dir, "data"), "-h", "", "-k", sockets, "-F")
	orphan.Dir, orphan.Env = "/", []string{"LC_ALL=C"}
	if stat := owner.Sys().(*syscall.Stat_t); os.Geteuid() == 0 {
		orphan.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}}
	}
	require.NoError(t, orphan.Start())
	t.Cleanup(func() { _ = orphan.Process.Kill() })
	exited := make(chan error, 1)
	go func() { exited <- orphan.Wait() }()
	require.Eventually(t, func() bool {
		lock, _ := os.ReadFile(filepath.Join(dir, "data", "postmaster.pid"))
		return strings.Contains(string(lock), "ready")
	}, time.Minute, 10*time.Millisecond)

	require.NoError(t, exec(t, start(t, dir), "SELECT n FROM kept"))
	require.NoError(t, <-exited, "it was asked to stop, and stopped cleanly")
}

func TestAProcessThatGotTheOldServersIDIsNotSignalled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	start(t, dir).Stop()
	bystander := osexec.Command("sleep", "600")
	require.NoError(t, bystander.Start())
	lock := fmt.Sprintf("%d\n%s\n1\n5432\n/tmp/swarmtab-pg-gone\n", bystander.Process.Pid, dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "postmaster.pid"), []byte(lock), 0o600))

	start(t, dir)
	require.NoError(t, bystander.Process.Kill())
	require.ErrorContains(t, bystander.Wait(), "killed")
}

func TestAServerComesBackAfterItsSocketsFolderWasDeleted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cluster := start(t, dir)
	sockets, err := os.Readlink(filepath.Join(dir, "socket"))
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(sockets))
	require.NoError(t, syscall.Kill(cluster.PID(), syscall.SIGINT))
	require.Eventually(t, func() bool { return exec(t, cluster, "SELECT 1") == nil }, time.Minute, 50*time.Millisecond)
	cluster.Stop()
	require.NoDirExists(t, sockets)
}

func TestAClusterFromAnArchiveIsMendedAndNothingOutsideIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := start(t, dir)
	require.NoError(t, exec(t, first, "CREATE TABLE kept (n int)"))
	first.Stop()

	unpacked := copyOf(t, dir, "-R") // as root, this also changes the owner
	require.NoError(t, filepath.WalkDir(unpacked, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		if !entry.IsDir() {
			return os.Chmod(path, 0o444)
		}
		if os.Remove(path) == nil {
			return fs.SkipDir
		}
		return os.Chmod(path, 0o755)
	}))
	outside := filepath.Join(t.TempDir(), "outside")
	require.NoError(t, os.WriteFile(outside, nil, 0o644))
	require.NoError(t, os.Symlink(outside, filepath.Join(unpacked, "data", "link")))
	before, err := os.Stat(outside)
	require.NoError(t, err)

	require.NoError(t, exec(t, start(t, unpacked), "INSERT INTO kept VALUES (1); CHECKPOINT"))
	after, err := os.Stat(outside)
	require.NoError(t, err)
	require.Equal(t, before.Sys(), after.Sys())
}

func TestAnIncompleteClusterIsNamedAndNotReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "data"), 0o700))
	_, err := postgres.Start(t.Context(), dir, postgres.Options{})
	require.ErrorContains(t, err, "PG_VERSION is missing or damaged")
}

func TestARefusalThatWillLastEndsTheStartAtOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	start(t, dir).Stop()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "pg_hba.conf"), []byte("local all all reject\n"), 0o600))
	_, err := postgres.Start(t.Context(), dir, postgres.Options{Disposable: true})
	require.ErrorContains(t, err, "did not start")
	require.ErrorContains(t, err, "pg_hba.conf rejects")
}
