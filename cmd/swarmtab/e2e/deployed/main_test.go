// Package deployed tests the built binary in the surroundings that
// docs/deployment.md describes: as an ordinary user, behind nginx, arranged as
// in docker-compose.yml, and reading sites over HTTPS.
package deployed

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestMain(m *testing.M) { rig.Main(m) }

type args = rig.Args

var shopSchema = json.RawMessage(sitetest.Schema)

// shipped reads a file of the checkout.
func shipped(t *testing.T, path string) string {
	content, err := os.ReadFile(filepath.Join("../../../..", path))
	require.NoError(t, err)
	return string(content)
}

// requireShopCrawled has the agent crawl a shop with its schema.
func requireShopCrawled(t *testing.T, agent *rig.Agent, shop *sitetest.Shop, url string) rig.Reply {
	t.Helper()
	job := agent.Site("crawl", args{"url": url, "schema": shopSchema, "keep": []string{sitetest.ProductPattern}}).Data("job").Str
	status := agent.Wait(job)
	require.EqualValues(t, shop.Products(), status.Data("complete").Int(), "%s\n%s", status.Text(), agent.Rows(job, 0))
	return status
}
