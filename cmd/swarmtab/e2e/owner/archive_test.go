package owner

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestTheOwnerSeesARefreshAndDownloadsAndDropsKeptPages(t *testing.T) {
	server, edited := serve(t), new(atomic.Bool)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		prices := map[string]int{"/": 1, "/lamp": 10, "/vase": 20}
		if edited.Load() {
			prices = map[string]int{"/": 1, "/lamp": 12, "/desk": 30}
		}
		if prices[r.URL.Path] == 0 {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `<!doctype html><p>It costs <b>%d</b>. <a href=/lamp>Lamp</a> <a href=/vase>Vase</a>`, prices[r.URL.Path])
		if edited.Load() {
			fmt.Fprint(w, `<a href=/desk>Desk</a>`)
		}
	}))
	agent := server.Agent().UseSpace("shop")
	first := agent.Site("crawl", args{"url": site, "fields": args{"price": "b"}, "render": "never"}).Data("job").Str
	agent.Wait(first)
	edited.Store(true)
	second := agent.Site("refresh", args{"job": first}).Data("job").Str
	agent.Wait(second)
	monitor := agent.Site("monitor", args{"job": second, "every": 3600}).Data("monitor").Str

	console := openConsole(t, server)
	console.visit("jobs/"+second, "refresh "+second+" of "+first, "New\n1\nChanged\n1\nSame\n1\nRemoved\n1", "4 of 4 pages visited", "no longer has this page")
	assert.Equal(t, "100%", console.lineOf("Fields", "price")["Filled"])
	assert.Equal(t, []string{"/ Same", "/lamp Changed", "/desk New", "/vase Removed"},
		ask[[]string](console, `() => [...document.querySelectorAll('#rows tbody tr')].map(({ cells }) => cells[1].textContent + ' ' + cells[2].textContent)`))
	console.clickOn(`[title="Show the removed rows"]`, "1")
	console.awaitRows("4")
	name, content := console.download("Download WARC")
	assert.Equal(t, second+".warc.gz", name)
	unzipped, err := gzip.NewReader(strings.NewReader(content))
	require.NoError(t, err)
	records, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	assert.Contains(t, string(records), "It costs <b>12</b>")
	console.confirm("Drop pages")
	console.awaitText("Dropped 4 pages.", "the owner dropped them")

	console.visit("archive", "Limit\n2.0 GiB", "job "+first+" · shop\n\t3\t", "monitor "+monitor+" · shop\n\t4\t")
	assert.NotContains(t, console.text(), second)
	console.confirm("Drop all pages")
	console.awaitText("No kept pages", "In the database\n0 B")

	console.click("Settings")
	console.fill("archive_mib", "512")
	console.send(keys("\r")...)
	console.awaitText("Saved.")
	console.visit("archive", "Limit\n512 MiB")
}
