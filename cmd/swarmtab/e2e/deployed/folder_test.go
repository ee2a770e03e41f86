package deployed

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/deploy/datadir"
)

func TestCommandsOnACopyOfARunningServersFolderLeaveItAlone(t *testing.T) {
	t.Parallel()
	original, copied := rig.NewHome(t), rig.NewHome(t)
	server := original.Serve()
	server.Configure(args{"page_seconds": 77})
	postmaster := server.Children("--listen_addresses")
	require.NotEmpty(t, postmaster)
	_ = exec.Command("cp", "-a", original.Dir, copied.Dir).Run() // a running cluster's files come and go
	require.NoError(t, exec.Command("chmod", "-R", "a+rX", copied.Dir).Run())

	require.Contains(t, copied.Run("stop").Stderr, "No server is running")
	copied.MustRun("jobs")
	require.Contains(t, copied.MustRun("config", "page_seconds"), "77")
	copied.MustRun("config", "page_seconds", "88")
	copied.MustRun("stop")
	require.Contains(t, original.MustRun("config", "page_seconds"), "77")
	server.Configure(args{"page_seconds": 99})
	require.Equal(t, postmaster, server.Children("--listen_addresses"))

	for _, secret := range []string{"seal.key", "tokens.json"} {
		info, err := os.Stat(filepath.Join(copied.Dir, secret))
		require.NoError(t, err)
		require.Equal(t, fs.FileMode(0o600), info.Mode(), "the copy's %s is private again", secret)
	}
}

func TestAMissingKeyIsNamedAndNeverReplaced(t *testing.T) {
	t.Parallel()
	shared, _ := rig.NewSharedHome(t)
	for _, home := range []*rig.Home{rig.NewHome(t), shared} {
		require.Zero(t, home.Serve().Stop())
		key, aside := datadir.Dir(home.Dir).Key(), filepath.Join(t.TempDir(), "key")
		require.NoError(t, os.Rename(key, aside))
		for _, command := range [][]string{{"serve"}, {"jobs"}, {"doctor", "--chromium=/nowhere"}, {"backup", aside + ".backup"}} {
			requireRefused(t, home.Run(command...), "seal.key is missing")
			require.NoFileExists(t, key)
		}
		require.NoError(t, os.Rename(aside, key))
		home.MustRun("jobs")
	}
}
