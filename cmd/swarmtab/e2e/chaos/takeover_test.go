package chaos

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// takeoverTime is the promise. The short run may share its machine, and allows for that.
func takeoverTime() time.Duration { return byLength(45*time.Second, 15*time.Second) }

func TestAKilledWorkersJobGoesOnWithNoCall(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local", "--workers", "0")
	shop := openShop(t, server, 100, sitetest.JSONLD, nil)
	first, agent := server.Home.Worker(), server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	job.reachProduct(agent, 30)
	second := server.Home.Worker()

	first.Kill()
	killed := time.Now()
	second.AwaitLog("job started")
	t.Log("taken over after", time.Since(killed))
	require.Less(t, time.Since(killed), takeoverTime())
	job.finish(agent)
	require.Equal(t, 2, shop.Hits()["/product/29"], "a checkpointed page is not fetched again")
}

func TestAFrozenWorkerIsReplacedAndCannotWriteWhenItWakes(t *testing.T) {
	t.Parallel()
	const concurrency = 4
	server := rig.Serve(t, "--allow-local", "--workers", "0")
	shop := openShop(t, server, 100, sitetest.JSONLD, args{"concurrency": concurrency})
	first, agent := server.Home.Worker(), server.Agent().UseSpace("shop")

	// The first worker's last requests are answered while it is frozen, with pages that no row may hold.
	var caught atomic.Int64
	frozen := make(chan struct{})
	answer := sync.OnceFunc(func() { close(frozen) })
	defer answer()
	shop.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasPrefix(r.URL.Path, "/product/") || caught.Add(1) > concurrency {
			return false
		}
		<-frozen
		fmt.Fprint(w, "<h1>For the frozen worker only</h1>")
		return true
	}))
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	eventually(t, "the first worker waits for products", func() bool { return caught.Load() == concurrency })
	second := server.Home.Worker()

	first.Signal(syscall.SIGSTOP)
	stopped := time.Now()
	second.AwaitLog("job started")
	t.Log("taken over after", time.Since(stopped))
	require.Less(t, time.Since(stopped), takeoverTime())
	answer()
	first.Signal(syscall.SIGCONT)
	eventually(t, "the first worker joins again", func() bool { return server.Metrics()["swarmtab_processes"] == 3 })
	job.reachProduct(agent, 30)

	require.Zero(t, second.Stop())
	job.finish(agent) // on the worker that was frozen
}

func TestRequestsThatTimeOutDuringAFreezeAreNotRows(t *testing.T) {
	t.Parallel()
	const pageTime = 6 * time.Second
	server := rig.Serve(t, "--allow-local")
	shop := openShop(t, server, 100, sitetest.JSONLD, nil)
	server.Configure(args{"page_seconds": pageTime.Seconds()})
	agent := server.Agent()
	// The site holds its replies only once the process is stopped, so a slow machine cannot make it time out for real.
	var freeze sync.Once
	frozen := make(chan struct{})
	shop.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) (held bool) {
		if r.URL.Path == "/product/30" {
			freeze.Do(func() {
				server.Signal(syscall.SIGSTOP)
				close(frozen)
				held = true
			})
		}
		if held {
			<-r.Context().Done()
		}
		return held
	}))
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	shop.Lift()
	<-frozen
	time.Sleep(pageTime + time.Second)
	server.Signal(syscall.SIGCONT)
	job.finish(agent)
}

func TestAWorkerThatIsToldToStopHandsItsJobOver(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server := home.Serve("--allow-local", "--workers", "0")
	shop := openShop(t, server, 100, sitetest.JSONLD, nil)
	worker, agent := home.Worker(), server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	job.reachProduct(agent, 30)

	requireCleanStop(t, worker)
	require.Equal(t, "queued", stateOf(job.look(agent)))
	require.Equal(t, 1, openDatabase(t, databaseURL).count("processes"), "nobody has to wait for its lease")
	home.Worker()
	job.finish(agent)
}
