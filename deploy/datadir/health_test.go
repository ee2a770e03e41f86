package datadir

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPrepareClosesTheKeyAndLeavesWhatIsSharedOrLinked(t *testing.T) {
	dir, outside := Dir(t.TempDir()), t.TempDir()
	require.NoError(t, os.WriteFile(dir.Key(), nil, 0o600))
	require.NoError(t, os.Mkdir(dir.path(inboxName), 0o700))
	require.NoError(t, os.Symlink(outside, dir.Artifacts()))
	for _, path := range []string{string(dir), dir.Key(), dir.path(inboxName), outside} {
		require.NoError(t, os.Chmod(path, 0o755))
	}
	require.NoError(t, dir.Prepare())
	for path, want := range map[string]fs.FileMode{dir.Key(): 0o600, dir.path(inboxName): 0o755, outside: 0o755} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode().Perm(), path)
	}
}
