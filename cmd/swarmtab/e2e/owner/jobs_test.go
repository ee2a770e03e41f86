package owner

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestRowsNameTheirHostsAndFailuresAndOpenInFull(t *testing.T) {
	server, long := serve(t), strings.Repeat("A lamp of brass. ", 40)+"The end."
	site := rendertest.Serve(t, map[string]string{"/lamp": "<h1>Lamp</h1><p>" + long})
	site.Handle("/gone", http.NotFoundHandler())
	agent := server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL + "/gone", site.CrossSiteURL + "/lamp"}, "fields": args{"name": "h1", "about": "p"}}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, strings.TrimPrefix(site.CrossSiteURL, "http://")+"/lamp", "the site answered 404")
	assert.NotContains(t, console.text(), "The end.")
	console.click("2")
	console.awaitText(long)
}

func TestTheOwnerResumesAJobWhoseAgentLeft(t *testing.T) {
	server, gate := serve(t), make(chan struct{})
	site := rig.Site(t, &sitetest.Shop{Pages: 10, Delay: func(string) time.Duration {
		select {
		case <-gate:
		case <-t.Context().Done():
		}
		return 0
	}})
	agent := server.Agent().UseSpace("left")
	job := agent.Site("crawl", args{"url": site}).Data("job").Str
	agent.Close()
	close(gate)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Paused", "Its agent left")
	console.click("Resume")
	console.awaitText("Done", "Rows\n10")
}

func TestAMonitorsChangesAreShown(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, price := home.Serve("--allow-local"), new(atomic.Int64)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html>", itemMarkup(int(price.Load())))
	}))
	agent := server.Agent().UseSpace("prices")
	monitor := agent.Site("monitor", args{"url": site, "every": 3600, "schema": itemSchema}).Data("monitor").Str
	console := openConsole(t, server)
	console.visit("monitors", "Watching", "every 1 h")
	console.clickOn("a.name", "")
	console.awaitText("Nothing has changed", "Checks\n1")

	price.Store(7)
	database, err := pgxpool.New(t.Context(), databaseURL)
	require.NoError(t, err)
	defer database.Close()
	rig.Await(t, "a second check", func() bool {
		queuetest.RiverOf(t, database).RunScheduled(2)
		return ownerGets(t, server, "monitors/"+monitor).Get("checks").Int() > 1
	})
	console.awaitText("Changed", "100.5 107.5")
	console.confirm("Cancel monitor")
	console.awaitText("Cancelled")
	assert.Equal(t, "cancelled", agent.Site("monitors", args{"monitor": monitor}).Data("state").Str)
}

func TestARowShowsItsRedirectAndItsWarnings(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{
		"/old": `<meta http-equiv="refresh" content="0; url=/lamps">`, "/lamps": "<h1>Lamps</h1><p>Iron and oak.</p><button>Load more</button>",
	})
	agent := server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL + "/old"}}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "redirected to", "/lamps", "not all read")
	console.click("1")
	console.awaitText(`The page shows "Load more"`)
}
