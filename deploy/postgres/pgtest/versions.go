package pgtest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
)

// TwoVersions returns the Postgres 14 that `make test` puts in .tools, which no search finds, and the newer one that is
// installed. It skips the test if there are not two.
func TwoVersions(t testing.TB) (older, newer postgres.Installation) {
	t.Helper()
	module, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	tree, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), ".tools", "postgres14"))
	if err != nil {
		t.Skip("this needs a second Postgres in .tools/postgres14, which `make test` installs where there is micromamba")
	}
	find := func(binDir string) (postgres.Installation, error) {
		plan, err := postgres.Find(t.TempDir(), postgres.Options{BinDir: binDir})
		return plan.Target, err
	}
	older, err = find(filepath.Join(tree, "bin"))
	require.NoError(t, err, "delete .tools/postgres14, and `make test` installs it again")
	newer, err = find("")
	require.NoError(t, err)
	if newer.Major == older.Major {
		t.Skipf("this needs two versions of Postgres, and the installed one is also %d", older.Major)
	}
	return older, newer
}
