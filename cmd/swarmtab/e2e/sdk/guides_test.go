package sdk

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/search/searchtest"
)

func TestTheMigrationGuidesCallsWork(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	server.Configure(args{
		"gates":  args{"cookies": "allow", "upload": "allow", "script": "allow", "saved_login": "allow"},
		"search": args{"provider": "brave", "key": searchtest.Key, "base_url": rig.Site(t, new(searchtest.Service))},
	})
	for name, content := range map[string]string{
		"photo.txt":  "a photo",
		"login.json": `[{"name": "member", "value": "ada", "domain": "127.0.0.1", "path": "/"}]`,
	} {
		stored := server.Owner(http.MethodPost, "/owner/files/inbox/"+name, content)
		require.Equal(t, http.StatusOK, stored.Status, stored.Body)
	}
	cmd := command(server, "node", "--test-reporter=spec", "testdata/guides.test.mjs")
	cmd.Env = append(cmd.Env, "PAGES="+samplePages(t))
	require.Contains(t, output(t, cmd), "browserbase: Downloads")
}
