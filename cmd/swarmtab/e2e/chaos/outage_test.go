package chaos

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestADetachedCrawlWaitsOutA5xxOutageAndACrash(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	server := home.Serve("--allow-local")
	shop := openShop(t, server, 200, sitetest.JSONLD, nil)
	shop.HoldFrom(50)
	agent := server.Agent().UseSpace("shop")
	job := shop.start(agent, args{"detach": true})
	job.reachProduct(agent, 50)

	shop.failWith(http.StatusBadGateway)
	shop.Lift()
	status := agent.Wait(job.id)
	require.Equal(t, "paused network", stateOf(status))
	require.Zero(t, status.Data("failed").Int())
	require.Contains(t, status.Text(), status.Data("retry_at").Str)

	server.Kill()
	shop.intercept.Store(nil)
	agent = home.Serve("--allow-local").Agent().UseSpace("shop")
	eventually(t, "the job goes on with no call", func() bool { return stateOf(job.look(agent)) == "done exhausted" })
	job.finish(agent)
}
