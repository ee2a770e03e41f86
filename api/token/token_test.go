package token

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheFirstReleasesFileStillOpens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"agent_token":"for agents","window_token":"for the owner"}`), 0o600))
	store, err := Open(path)
	require.NoError(t, err)
	require.True(t, store.Matches(Agent, "for agents"))
	require.True(t, store.Matches(Window, "for the owner"))
}
