// Package clients tests the built binary against programs that other people
// wrote: the official MCP clients, their conformance suite, LangChain's converter
// for Gemini, Firecrawl's SDK and an OpenAPI validator. `make test` installs them.
package clients

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const checkout = "../../../.."

// node runs a script on Node 22 and returns what it printed. It has to succeed.
func node(t *testing.T, env []string, args ...string) string {
	t.Helper()
	program := filepath.Join(checkout, ".tools/node22/bin/node")
	for _, needed := range []string{program, "node_modules"} {
		_, err := os.Stat(needed)
		require.NoError(t, err, "`make test` installs this")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*rig.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), env...), rig.Patience
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}
