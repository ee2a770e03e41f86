package chaos

import (
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// disk is a small file system that holds a data folder, Postgres included.
type disk struct {
	t    *testing.T
	home *rig.Home
	root string
}

func mountDisk(t *testing.T) disk {
	root := t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=160m", "swarmtab-test", root).CombinedOutput(); err != nil {
		t.Skipf("a small disk needs root on Linux: %v: %s", err, out)
	}
	t.Cleanup(func() { require.NoError(t, exec.Command("umount", "--lazy", root).Run()) })
	home := rig.NewHome(t)
	home.Dir = filepath.Join(root, "data")
	return disk{t, home, root}
}

func (d disk) fill() {
	ballast, err := os.OpenFile(filepath.Join(d.root, "ballast"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(d.t, err)
	defer ballast.Close()
	_, err = io.Copy(ballast, rand.Reader)
	require.ErrorIs(d.t, err, syscall.ENOSPC)
}

func (d disk) free() { require.NoError(d.t, os.Remove(filepath.Join(d.root, "ballast"))) }

func TestAFullDiskSaysSoAndTheJobResumes(t *testing.T) {
	t.Parallel()
	disk := mountDisk(t)
	server := disk.home.Serve("--allow-local")
	shop := openShop(t, server, 500, sitetest.JSONLD, args{"format": "markdown"})
	agent := server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	job.reachProduct(agent, 50)

	disk.fill()
	shop.HoldFrom(400)
	eventually(t, "the status names the disk", func() bool {
		return strings.Contains(agent.TrySite("status", job.arg()).Text(), "disk is full")
	})
	disk.free()
	require.Equal(t, "paused disk_full", stateOf(agent.Wait(job.id)))
	job.look(agent)
	agent.Site("resume", job.arg())
	job.finish(agent)
}

func TestAFullDiskThatKeepsPostgresDownSaysSo(t *testing.T) {
	t.Parallel()
	disk := mountDisk(t)
	server := disk.home.Serve("--allow-local")
	shop := openShop(t, server, 100, sitetest.JSONLD, nil)
	agent := server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, args{"detach": true})
	job.reachProduct(agent, 50)

	// Postgres stops when its log needs a new file, and needs that file to start again.
	socket, err := os.Readlink(filepath.Join(disk.home.Dir, "postgres", "socket"))
	require.NoError(t, err)
	db := openDatabase(t, "postgres://swarmtab@/postgres?host="+socket)
	disk.fill()
	_, _ = db.pool.Exec(t.Context(), `SELECT pg_switch_wal()`) // it may stop before it answers
	shop.Lift()
	eventually(t, "Postgres is down", func() bool { return server.Request(http.MethodGet, "/healthz", nil).Status != http.StatusOK })
	require.Contains(t, agent.TrySite("status", job.arg()).Text(), "disk is full")

	require.Zero(t, server.Stop())
	disk.fill()
	restart := disk.home.Run("serve")
	require.Equal(t, 1, restart.Status)
	require.Regexp(t, `no space left|disk is full`, restart.Stderr)

	disk.free()
	job.finish(disk.home.Serve().Agent().UseSpace("shop"))
}

func TestAnArtifactThatFoundNoRoomIsWrittenLater(t *testing.T) {
	t.Parallel()
	disk := mountDisk(t)
	shared, _ := rig.NewSharedHome(t)
	disk.home.Env = shared.Env // the database is on another disk
	server := disk.home.Serve("--allow-local")
	shop := openShop(t, server, 50, sitetest.JSONLD, nil)
	agent := server.Agent().UseSpace("shop")

	disk.fill()
	job := shop.start(agent, nil)
	status := agent.Wait(job.id)
	require.Equal(t, "done exhausted", stateOf(status))
	require.Contains(t, status.Text(), "disk is full")
	for _, release := range []args{{"job": job.id, "offset": 10}, job.arg()} {
		require.Contains(t, agent.TrySite("release", release).Text(), "disk is full")
	}
	disk.free()
	job.finish(agent)
	require.Zero(t, agent.Site("status", job.arg()).Data("artifact.first_offset").Int())
}
