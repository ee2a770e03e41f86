package owner

import (
	"encoding/csv"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestTheOwnerTriesASchemaThenRunsACrawlToItsDownloads(t *testing.T) {
	t.Parallel()
	server, gate := rig.Serve(t), make(chan struct{})
	shop := &sitetest.Shop{Pages: 63, Delay: func(path string) time.Duration {
		if path == "/product/40" {
			select {
			case <-gate:
			case <-t.Context().Done():
			}
		}
		return 0
	}}
	site := rig.Site(t, shop)
	product, _ := shop.ProductAt(site + "/product/0")
	console := openConsole(t, server)

	console.visit("jobs", "No jobs")
	console.click("New crawl")
	console.fill("url", site+"/product/0")
	console.fill("schema", "{")
	console.click("Try it")
	console.awaitText("The schema is not valid JSON")
	console.fill("schema", strings.Replace(sitetest.Schema, `"properties": {`, `"properties": {"isbn": {"type": "string"},`, 1))
	console.click("Try it")
	console.awaitText("Complete", product.Title, "json-ld", "Product.name", "not found")

	console.fill("start", site)
	console.fill("keep", sitetest.ProductPattern+"\n")
	console.click("Start crawl")
	console.awaitText("Running", product.Title, "1–25 of 40", "sku\n100%", "isbn\n0%")
	rig.Await(t, "the plot", func() bool { return ask[bool](console, `() => !!document.querySelector('.plot .curve')`) })
	console.click("Pause")
	console.awaitText("Paused")
	close(gate)
	console.click("Resume")
	console.awaitText("Done", "1–25 of 60")
	console.click("Next")
	console.awaitText("26–50 of 60", "/product/49")

	name, table := console.download("Download CSV")
	job := strings.TrimSuffix(name, ".csv")
	lines, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	require.NoError(t, err)
	require.Len(t, lines, 1+shop.Products())
	assert.Equal(t, []string{"\ufeffisbn", "title", "price", "sku", "in_stock", "_url"}, lines[0])
	assert.Equal(t, product.Title, lines[1][1])
	name, workbook := console.download("Download XLSX")
	assert.Equal(t, []string{job + ".xlsx", "PK"}, []string{name, workbook[:2]})
	_, rows := console.download("Download JSONL")
	artifact, err := os.ReadFile(ownerGets(t, server, "jobs/"+job).Get("artifact.path").Str)
	require.NoError(t, err)
	assert.Equal(t, string(artifact), rows)
	console.confirm("Delete job")
	console.awaitText("No jobs")
}
