package chaos

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/site"
)

func TestSIGTERMStopsEverythingAndOnlyDetachedJobsGoOn(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	server := home.Serve("--allow-local")
	one, other := openShop(t, server, 100, sitetest.JSONLD, nil), openShop(t, server, 100, sitetest.Labels, nil)
	one.HoldFrom(0)
	other.HoldFrom(0)
	agent := server.Agent().UseSpace("shop")
	attached, detached := one.start(agent, nil), other.start(agent, args{"detach": true})
	attached.reachProduct(agent, 30)
	detached.reachProduct(agent, 30)
	server.Agent().Call("open", args{"url": one.url})
	children := server.Children("")
	require.NotEmpty(t, server.Children("postgres"))
	require.NotEmpty(t, server.Children(chromium))

	requireCleanStop(t, server.Process)
	require.Empty(t, entriesOf(t, home, "profiles"))
	for _, child := range children {
		eventually(t, child.Command+" has gone", func() bool { return syscall.Kill(child.PID, 0) != nil })
	}

	other.Lift()
	server = home.Serve()
	eventually(t, "the detached job ends with no agent", func() bool { return server.Metrics()[`swarmtab_jobs{state="done"}`] == 1 })
	agent = server.Agent().UseSpace("shop")
	detached.finish(agent)
	require.Equal(t, "paused restart", stateOf(attached.look(agent)))
	agent.Site("resume", attached.arg())
	attached.finish(agent)
}

func TestWorkersFinishADetachedJobWhileTheServerIsDead(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server := home.Serve("--allow-local", "--workers", "0")
	shop := openShop(t, server, 100, sitetest.JSONLD, nil)
	worker, agent := home.Worker(), server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, args{"detach": true})
	job.reachProduct(agent, 30)
	server.Kill()
	shop.Lift()
	worker.AwaitLog(`"state":"done"`)

	server = home.Serve("--workers", "0")
	db := openDatabase(t, databaseURL)
	eventually(t, "the artifact is written unasked", func() bool { return db.count("artifacts") == 1 })
	job.finish(server.Agent().UseSpace("shop"))
}

func TestAMonitorGoesOnAcrossRestarts(t *testing.T) {
	t.Parallel()
	var price, notModified atomic.Int64
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tag := fmt.Sprintf(`"%d"`, price.Load())
		w.Header().Set("ETag", tag)
		switch {
		case r.URL.Path != "/" || price.Load() == http.StatusNotFound:
			http.NotFound(w, r)
		case price.Load() == http.StatusInternalServerError:
			http.Error(w, "down", http.StatusInternalServerError)
		case r.Header.Get("If-None-Match") == tag:
			notModified.Add(1)
			w.WriteHeader(http.StatusNotModified)
		default:
			fmt.Fprintf(w, "<!doctype html><h1>Lamp</h1><b>%d</b>", price.Load())
		}
	}))
	home, databaseURL := rig.NewSharedHome(t)
	server := home.Serve("--allow-local", "--workers", "0")
	worker, agent, db := home.Worker(), server.Agent().UseSpace("watch"), openDatabase(t, databaseURL)
	price.Store(40)
	monitor := args{"monitor": agent.Site("monitor", args{"url": site, "fields": args{"price": "b"}, "every": 60}).Data("monitor").Str}
	checks := func() int64 { return agent.Site("monitors", monitor).Data("checks").Int() }
	eventually(t, "the baseline is taken", func() bool { return checks() == 1 })

	for _, next := range []int64{40, 35, http.StatusInternalServerError, http.StatusNotFound} {
		server.Kill()
		worker.Kill()
		price.Store(next)
		server = home.Serve("--workers", "0")
		agent = server.Agent().UseSpace("watch")
		before := checks()
		if !*long { // which waits out each minute
			db.exec(`UPDATE monitors SET due_at = now()`)
			queuetest.RiverOf(t, db.pool).RunScheduled(queuetest.Value[int64](t, db.pool, `SELECT epoch FROM monitors`))
		}
		worker = home.Worker()
		eventually(t, "the next check is done", func() bool { return checks() > before })
	}
	require.NotZero(t, notModified.Load())
	changes := agent.Site("monitors", monitor).Data("changes.#.[change,fields.price.old,fields.price.new]")
	require.JSONEq(t, `[["changed", "40", "35"], ["removed", "35", null]]`, changes.Raw)
}

func entriesOf(t *testing.T, home *rig.Home, folder string) []string {
	paths, err := filepath.Glob(filepath.Join(home.Dir, folder, "*"))
	require.NoError(t, err)
	return paths
}

func TestWhatAKilledServerLeftIsSwept(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, db := home.Serve("--allow-local"), openDatabase(t, databaseURL)
	shop := openShop(t, server, 5, sitetest.JSONLD, nil)
	agent := server.Agent().UseSpace("shop")
	expired, kept := shop.start(agent, nil), shop.start(agent, nil)
	expired.finish(agent)
	kept.finish(agent)
	agent.Site("release", expired.arg())
	agent.Call("open", args{"url": shop.url})
	agent.Call("files", args{"action": "pdf"})
	children := server.Children(chromium)
	server.Kill()
	for _, child := range children {
		eventually(t, "Chromium has gone", func() bool { return syscall.Kill(child.PID, 0) != nil })
	}
	require.NotEmpty(t, entriesOf(t, home, "agents"))
	require.NotEmpty(t, entriesOf(t, home, "profiles"))
	db.exec(`UPDATE artifacts SET expires_at = now() WHERE job = '` + expired.id + `'`)
	db.exec(`UPDATE river_job SET finalized_at = now() - interval '11 minutes' WHERE finalized_at IS NOT NULL`)

	home.Serve()
	require.Empty(t, entriesOf(t, home, "agents"))
	require.Empty(t, entriesOf(t, home, "profiles"))
	eventually(t, "the old artifact is deleted", func() bool { return len(entriesOf(t, home, "artifacts")) == 1 })
	require.DirExists(t, filepath.Join(home.Dir, "artifacts", kept.id))
	eventually(t, "River's finished rows are deleted", func() bool { return len(queuetest.RiverOf(t, db.pool).Jobs()) == 0 })
}

func TestANewerStoredFormatIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, db := home.Serve("--allow-local"), openDatabase(t, databaseURL)
	shop := openShop(t, server, 50, sitetest.JSONLD, nil)
	shop.HoldFrom(0)
	agent := server.Agent().UseSpace("shop")
	job := shop.start(agent, args{"detach": true})
	job.reachProduct(agent, 10)
	server.Kill()

	db.exec(`INSERT INTO swarmtab_format (version_id, is_applied) VALUES (9999, true)`)
	for _, command := range [][]string{{"serve"}, {"worker", "--key-file", filepath.Join(home.Dir, "seal.key")}} {
		refusal := home.Run(command...)
		require.Equal(t, 1, refusal.Status)
		require.Contains(t, refusal.Stderr, "written by a newer Swarmtab (stored format 9999")
	}
	require.Equal(t, 1, db.count(`jobs WHERE state = 'running'`), "not even the crash was tidied up")
	db.exec(`DELETE FROM swarmtab_format WHERE version_id = 9999`)
	job.finish(home.Serve().Agent().UseSpace("shop"))
}

func TestARestartOfPostgresSpoilsNoJob(t *testing.T) {
	t.Parallel()
	home, dice := rig.NewHome(t), newDice(t, 0)
	server := home.Serve("--allow-local")
	// A clean stop, an immediate one, and a crash.
	signals := []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL}
	restarts := byLength(len(signals), 5*len(signals))
	const step = 80
	one := openShop(t, server, (restarts+1)*step, sitetest.JSONLD, nil).slowTo(40 * time.Millisecond)
	other := openShop(t, server, (restarts+1)*step, sitetest.Labels, nil).slowTo(40 * time.Millisecond)
	const first = site.MaxSamples // the rows before an earlier barrier would wait for their template
	one.HoldFrom(first)
	other.HoldFrom(first)
	agent := server.Agent()
	private := other.start(agent, nil)
	saved := one.start(agent.UseSpace("shop"), nil)
	for restart := range restarts {
		saved.reachProduct(agent, max(first, restart*step))
		private.reachProduct(agent, max(first, restart*step))
		one.HoldFrom((restart + 1) * step)
		other.HoldFrom((restart + 1) * step)
		dice.dawdle(400 * time.Millisecond)
		saved.look(agent)
		postmaster := server.Children("postgres -D")[0].PID
		require.NoError(t, syscall.Kill(postmaster, signals[restart%len(signals)]))
		var callers sync.WaitGroup
		for _, call := range []struct {
			tool string
			args args
		}{
			{"site", args{"action": "status", "job": saved.id, "offset": 0}},
			{"site", args{"action": "rows", "job": saved.id}},
			{"site", args{"action": "monitor", "url": other.url, "every": 3600}},
			{"site", args{"action": "monitors"}},
			{"site", args{"action": "scrape", "url": one.url}},
			{"space", args{"action": "list"}},
		} {
			callers.Go(func() {
				// A call waits for Postgres, unless the machine is too slow to bring it back in that time.
				if asked, reply := time.Now(), agent.Try(call.tool, call.args); reply.Code() != "" {
					assert.Contains(t, reply.Text(), "the database is not answering", call.args)
					assert.Greater(t, time.Since(asked), 15*time.Second, call.args)
				}
			})
		}
		callers.Wait()
		eventually(t, "Postgres is back", func() bool {
			return syscall.Kill(postmaster, 0) != nil && server.Request(http.MethodGet, "/healthz", nil).Status == http.StatusOK
		})
	}
	saved.finish(agent)
	private.finish(agent)
	require.Contains(t, agent.Site("scrape", args{"url": one.url + "/product/1"}).Text(), one.Product(1).SKU)
}
