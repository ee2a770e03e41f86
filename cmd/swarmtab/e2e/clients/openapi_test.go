package clients

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestTheOpenAPIDocumentPassesAValidator(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	document := server.Request(http.MethodGet, "/openapi.json", nil, "Authorization", "Bearer "+server.Tokens.Agent)
	require.True(t, document.Get("paths./v1/site.post").Exists())
	file := filepath.Join(t.TempDir(), "openapi.json")
	require.NoError(t, os.WriteFile(file, []byte(document.Body), 0o600))
	require.Contains(t, node(t, nil, "node_modules/.bin/validate-api", file), `"valid": true`)
}
