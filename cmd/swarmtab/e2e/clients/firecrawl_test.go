package clients

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestFirecrawlsOwnSDK(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 130} // more than one page of documents
	products := map[string]sitetest.Product{}
	for i := range shop.Products() {
		products[shop.Product(i).Path] = shop.Product(i)
	}
	encoded, err := json.Marshal(products)
	require.NoError(t, err)
	runScript(t, rig.Serve(t, "--allow-local"), "firecrawl.test.mjs", []string{
		"SHOP_URL=" + rig.Site(t, shop), "SHOP_SCHEMA=" + sitetest.Schema, "SHOP_PRODUCTS=" + string(encoded),
	})
}
