// Package rig runs the built swarmtab binary for end-to-end tests, as a user
// would: real processes, a real Postgres, and loopback only.
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

// built is the binary under test, made once for each test binary.
var built struct {
	once      sync.Once
	dir, path string
	err       error
}

// Main runs the tests and cleans up after them. Call it from TestMain.
func Main(m *testing.M) {
	pgtest.Main(m)
	_ = os.RemoveAll(built.dir)
}

// Binary is the path of the binary: the one that TEST_SWARMTAB names, or else a fresh build.
func Binary(t testing.TB) string {
	built.once.Do(func() {
		if built.path = os.Getenv("TEST_SWARMTAB"); built.path != "" {
			// Go's test cache notes the files that a test looks at, so a new build makes the tests run again.
			_, built.err = os.Stat(built.path)
			return
		}
		if built.dir, built.err = os.MkdirTemp("", "swarmtab-build-"); built.err != nil {
			return
		}
		built.path = filepath.Join(built.dir, "swarmtab")
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", built.path, "github.com/swarmtab/swarmtab/cmd/swarmtab")
		if out, err := build.CombinedOutput(); err != nil {
			built.err = fmt.Errorf("%w: %s", err, out)
		}
	})
	require.NoError(t, built.err)
	return built.path
}

// Home is a data folder, and the commands that use it.
type Home struct {
	Dir string
	// Env is added to each command's environment.
	Env []string
	// Wrapper, if set, is the start of each command line: a program that runs the rest.
	Wrapper []string
	t       testing.TB
}

// NewHome returns an empty data folder whose server runs a private Postgres.
// Any server that is left there is stopped when the test ends.
func NewHome(t testing.TB) *Home {
	h := &Home{Dir: filepath.Join(t.TempDir(), "data"), Env: []string{"SWARMTAB_LISTEN=127.0.0.1:0"}, t: t}
	t.Cleanup(func() { h.Run("stop") })
	return h
}

// NewSharedHome is NewHome on a database of the tests' own cluster, which starts sooner.
func NewSharedHome(t testing.TB) (home *Home, databaseURL string) {
	home, databaseURL = NewHome(t), pgtest.URL(t)
	home.Env = append(home.Env, "SWARMTAB_DATABASE_URL="+databaseURL)
	return home, databaseURL
}

// Command prepares a swarmtab command. The developer's own SWARMTAB_* variables do not reach it.
func (h *Home) Command(args ...string) *exec.Cmd {
	line := slices.Concat(h.Wrapper, []string{Binary(h.t)}, args)
	cmd := exec.Command(line[0], line[1:]...)
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SWARMTAB_") })
	cmd.Env = slices.Concat(inherited, []string{"SWARMTAB_DATA_DIR=" + h.Dir}, h.Env)
	return cmd
}

// Output is how a command ended.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end.
func (h *Home) Run(args ...string) Output {
	var stdout, stderr bytes.Buffer
	cmd := h.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(h.t, err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// MustRun runs a command that has to succeed, and returns its standard output.
func (h *Home) MustRun(args ...string) string {
	h.t.Helper()
	out := h.Run(args...)
	require.Zero(h.t, out.Status, "swarmtab %v: %s", args, out.Stderr)
	return out.Stdout
}
