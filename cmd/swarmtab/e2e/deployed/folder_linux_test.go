package deployed

import (
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAnotherUsersFolderIsNamedWithARemedyThatWorks(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("two users need root")
	}
	home, run := ordinaryUser(t)
	asRoot, dir := rig.NewHome(t), filepath.Join(home, "data")
	asRoot.Dir = dir
	asUser := func(args ...string) string {
		cmd := exec.Command(filepath.Join(home, "swarmtab"), args...)
		cmd.Env, cmd.SysProcAttr = []string{"SWARMTAB_LISTEN=127.0.0.1:0"}, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		out, err := cmd.CombinedOutput()
		require.Error(t, err)
		return string(out)
	}
	folder := "--data-dir=" + dir
	run("jobs", folder)
	run("stop", folder)

	require.NoError(t, os.Remove(filepath.Join(dir, "server.log")))
	requireRefused(t, asRoot.Run("jobs"), "belongs to the user nobody", "run it as that user")
	run("jobs", folder) // root took nothing from its owner
	run("stop", folder)

	for _, taken := range []string{filepath.Join(dir, "postgres", "data", "global"), dir} {
		require.NoError(t, exec.Command("chown", "-R", "root", taken).Run())
		for _, command := range []string{"serve", "jobs"} {
			require.Contains(t, asUser(command, folder), "belongs to the user root, and this command runs as nobody")
		}
	}
	require.Contains(t, asUser("doctor", folder, "--chromium=/nowhere"), "sudo chown -R nobody '"+dir+"'")
	asRoot.MustRun("jobs")
	asRoot.MustRun("stop")

	require.NoError(t, exec.Command("chown", "-R", "nobody", dir).Run())
	run("jobs", folder)
	run("stop", folder)
}

func TestAFullDiskIsNamedAtOnceByEveryCommand(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=100m", "swarmtab-test", root).CombinedOutput(); err != nil {
		t.Skipf("a small disk needs root: %v: %s", err, out)
	}
	t.Cleanup(func() { require.NoError(t, exec.Command("umount", "--lazy", root).Run()) })
	ballast := filepath.Join(root, "ballast")
	fillLeaving := func(bytes int64) {
		file, err := os.OpenFile(ballast, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		require.NoError(t, err)
		defer file.Close()
		_, err = io.Copy(file, rand.Reader)
		require.ErrorIs(t, err, syscall.ENOSPC)
		info, err := file.Stat()
		require.NoError(t, err)
		require.NoError(t, file.Truncate(info.Size()-bytes))
	}
	requireNamed := func(home *rig.Home, command ...string) {
		t.Helper()
		home.Wrapper = []string{"timeout", "60"} // half of what Postgres is given to start
		defer func() { home.Wrapper = nil }()
		requireRefused(t, home.Run(command...), "the disk is full")
	}
	used, fresh := rig.NewHome(t), rig.NewHome(t)
	used.Dir, fresh.Dir = filepath.Join(root, "used"), filepath.Join(root, "fresh")
	server := used.Serve()
	server.Configure(args{"page_seconds": 77})
	file := filepath.Join(t.TempDir(), "backup")
	used.MustRun("backup", file)
	require.Zero(t, server.Stop())
	// Postgres deletes these caches when it recovers from a crash. It then starts, but refuses every connection for
	// which it cannot write them again.
	require.NoError(t, exec.Command("find", used.Dir, "-name", "pg_internal.init", "-delete").Run())

	for _, left := range []int64{0, 64 << 10} {
		fillLeaving(left)
		for _, home := range []*rig.Home{used, fresh} {
			requireNamed(home, "serve")
			requireNamed(home, "jobs")
			requireNamed(home, "doctor", "--chromium=/nowhere")
		}
	}
	require.NoError(t, os.RemoveAll(fresh.Dir))
	requireNamed(fresh, "restore", file)
	requireEmpty(t, fresh)

	require.NoError(t, os.Remove(ballast))
	require.Contains(t, used.Serve().Home.MustRun("config", "page_seconds"), "77")
	fillLeaving(0)
	requireNamed(used, "backup", filepath.Join(root, "backup"))
	used.MustRun("backup", file) // to another disk
}
