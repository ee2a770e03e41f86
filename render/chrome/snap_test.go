package chrome_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// installSnap links dir/chromium to a stand-in for the snap command, as snapd does in /snap/bin.
func installSnap(t *testing.T, dir, script string) string {
	path := filepath.Join(dir, "chromium")
	require.NoError(t, os.Symlink(program(t, t.TempDir(), "snap", script), path))
	return path
}

func TestASnapIsChosenOnlyWhenThereIsNoOtherBrowser(t *testing.T) {
	if installed, _ := filepath.Glob("/Applications/*Chrom*.app"); len(installed) > 0 {
		t.Skip("a Mac's own browser comes first, and it has no snaps")
	}
	first, second := t.TempDir(), t.TempDir()
	t.Setenv("PATH", first+":"+second)
	requireChosen := func(want string) {
		t.Helper()
		for _, find := range []func(string) (string, error){chrome.Find, chrome.FindFull} {
			found, err := find("")
			require.NoError(t, err)
			require.Equal(t, want, found)
		}
	}
	snap := installSnap(t, first, "")
	program(t, first, "chromium-browser", "[ -x /snap/bin/chromium ] || exit 1\nexec /snap/bin/chromium \"$@\"\n")
	requireChosen(snap)
	requireChosen(program(t, first, "google-chrome", "# not from /snap/bin/chromium\n"))
	requireChosen(program(t, second, "chromium", ""))

	named, err := chrome.Find(snap)
	require.NoError(t, err)
	require.Equal(t, snap, named)
}

func TestASnapGetsAProfileInItsOwnFolderAndItsFailureNamesTheSnap(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	snap := installSnap(t, t.TempDir(), `for flag; do case $flag in --user-data-dir=*) echo "$flag" >&2;; esac; done; exit 1`)
	_, err := chrome.Launch(t.Context(), chrome.Options{ExecPath: snap, ProfileDir: filepath.Join(home, ".local", "profiles")})
	require.ErrorContains(t, err, "--user-data-dir="+filepath.Join(home, "snap", "chromium", "common"))
	require.ErrorContains(t, err, "is a snap")
	require.ErrorContains(t, err, "Google Chrome")
}
