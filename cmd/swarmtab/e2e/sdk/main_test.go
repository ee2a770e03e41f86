// Package sdk tests the Go, Node and Python SDKs, their packages, the examples
// and the migration guides against the built binary.
//
// Each SDK runs inside a small driver process that takes method calls as JSON
// lines, so that one list of scenarios serves all three.
package sdk

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, goDriverFlag) {
		driveGo()
		return
	}
	rig.Main(m)
}

type args = rig.Args

// inRepo is the absolute path of a file of the repository.
func inRepo(path string) string {
	root, _ := filepath.Abs("../../../..")
	return filepath.Join(root, path)
}

// command prepares a program that finds the server and the checkout's Python SDK through its environment.
func command(server *rig.Server, words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = append(os.Environ(), "SWARMTAB_URL="+server.URL, "SWARMTAB_AGENT_TOKEN="+server.Tokens.Agent, "PYTHONPATH="+inRepo("sdk/python"))
	cmd.Stderr = new(strings.Builder)
	return cmd
}

// output runs a command that has to succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.Output()
	require.NoError(t, err, "%v\n%s\n%s", cmd.Args, out, cmd.Stderr)
	return string(out)
}

// complaint runs a command that has to fail, and returns its standard error.
func complaint(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	require.ErrorAs(t, cmd.Run(), new(*exec.ExitError))
	return fmt.Sprint(cmd.Stderr)
}

// samplePages serves testdata/site.
func samplePages(t *testing.T) string { return rig.Site(t, http.FileServer(http.Dir("testdata/site"))) }

func requireNoAgents(t *testing.T, server *rig.Server) {
	t.Helper()
	require.Equal(t, "[]", server.Owner(http.MethodGet, "/owner/agents", nil).Get("agents").Raw)
}
