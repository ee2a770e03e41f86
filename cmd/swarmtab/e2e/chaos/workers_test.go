package chaos

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestAgentsSteerTheJobsThatAWorkerRuns(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local", "--workers", "0")
	shop := openShop(t, server, 300, sitetest.JSONLD, args{"format": "markdown", "main_only": false})
	agent := server.Agent().UseSpace("shop")
	shop.HoldFrom(0)
	job := shop.start(agent, nil)
	waiting := job.look(agent)
	require.Equal(t, "queued", stateOf(waiting))
	require.Contains(t, waiting.Data("note").Str, "swarmtab worker")
	server.Home.Worker()
	job.reachProduct(agent, 10)

	requestsEnd := func() {
		eventually(t, "the worker drops its requests", func() bool { return shop.waiting.Load() == 0 })
	}
	require.Equal(t, "paused requested", stateOf(agent.Site("pause", job.arg())))
	requestsEnd()
	agent.Site("resume", job.arg())
	job.reachProduct(agent, 20)

	agent.Close()
	requestsEnd()
	agent = server.Agent().UseSpace("shop")
	require.Equal(t, "paused session_closed", stateOf(job.look(agent)))

	server.Configure(args{"job_retention_mib": 1})
	shop.Lift()
	agent.Site("resume", job.arg())
	pauses := 0
	for ; stateOf(agent.Wait(job.id)) == "paused retention"; pauses++ {
		require.LessOrEqual(t, job.look(agent).Data("bytes").Int(), int64(1<<20))
		agent.Site("release", args{"job": job.id, "offset": job.read})
	}
	require.NotZero(t, pauses)
	job.finish(agent)

	shop.HoldFrom(0)
	cancelled := shop.start(agent, nil)
	cancelled.reachProduct(agent, 10)
	rows := agent.Site("cancel", cancelled.arg()).Data("row_count").Int()
	requestsEnd()
	require.Equal(t, rows, cancelled.look(agent).Data("row_count").Int())

	metrics := server.Metrics()
	require.EqualValues(t, 2, metrics["swarmtab_processes"])
	require.EqualValues(t, 1, metrics[`swarmtab_jobs{state="cancelled"}`])
	require.EqualValues(t, len(shop.want), metrics["swarmtab_rows_total"], "the server ran only the private job")
}

func TestAWorkerHasTheJobsGrantsAndTheSpacesLoginAndLogsNoSecret(t *testing.T) {
	t.Parallel()
	const cookie, path, text, searchKey = "cookie-8841", "/members-2207", "page text 6035", "search-key-9473"
	other := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Next door</p>") }))
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/login":
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
			fmt.Fprint(w, "<p>Signed in</p>")
		case r.URL.Path == "/away":
			http.Redirect(w, r, other, http.StatusFound)
		case r.Header.Get("Cookie") == "sid="+cookie:
			fmt.Fprint(w, "<p>"+text+"</p>")
		default:
			http.Error(w, "members only", http.StatusForbidden)
		}
	}))
	home, databaseURL := rig.NewSharedHome(t)
	const password = "password-5120" // the tests' cluster ignores it
	home.Env = append(home.Env, "SWARMTAB_LOG_LEVEL=debug", "SWARMTAB_DATABASE_URL="+strings.Replace(databaseURL, "@", ":"+password+"@", 1))
	server := home.Serve("--workers", "0")
	worker := home.Worker()
	server.Configure(args{"approval_seconds": 1, "search": args{"provider": "brave", "key": searchKey}})

	agent := server.Agent().UseSpace("members")
	require.Equal(t, "approval_pending", agent.Try("open", args{"url": site + "/login"}).Code())
	home.MustRun("approvals", "approve", server.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals.0.id").Str)
	agent.Call("open", args{"url": site + "/login"})
	batch := func(render string) []string {
		job := agent.Site("batch", args{"urls": []string{site + path, site + "/away"}, "render": render}).Data("job").Str
		agent.Wait(job)
		return agent.Rows(job, 0)
	}
	for _, render := range []string{"never", "always"} {
		rows := batch(render)
		require.Contains(t, rows[0], text)
		require.Contains(t, rows[1], `"code":"denied"`, "the grant was for one origin")
	}
	server.Configure(args{"local_origins": []string{other}})
	require.Contains(t, batch("never")[1], "Next door")

	require.Zero(t, worker.Stop())
	require.Zero(t, server.Stop())
	key, err := os.ReadFile(filepath.Join(home.Dir, "seal.key"))
	require.NoError(t, err)
	for _, log := range []string{server.Log(), worker.Log()} {
		requireStructured(t, log)
		for _, secret := range []string{cookie, path, text, searchKey, password, site, agent.Session, server.Tokens.Agent, server.Tokens.Window, strings.TrimSpace(string(key))} {
			require.NotContains(t, log, secret)
		}
	}
}

func requireStructured(t *testing.T, log string) {
	t.Helper()
	require.NotEmpty(t, log)
	for line := range strings.Lines(log) {
		require.Regexp(t, `^\{"time":"[^"]+","level":"[A-Z]+","msg":".*\}\n$`, line)
	}
}

func TestAWorkerWithAnotherKeyIsRefused(t *testing.T) {
	t.Parallel()
	server, stranger := rig.Serve(t), rig.Serve(t)
	refusal := server.Home.Run("worker", "--key-file", filepath.Join(stranger.Home.Dir, "seal.key"))
	require.Equal(t, 1, refusal.Status)
	require.Contains(t, refusal.Stderr, "seal.key")
}

func TestMoreWorkersDoNotMultiplyTheLoadOnAHost(t *testing.T) {
	t.Parallel()
	const workers, concurrency = 3, 4
	server := rig.Serve(t, "--allow-local", "--workers", "0")
	shop := openShop(t, server, byLength(60, 400), sitetest.JSONLD, nil).slowTo(50 * time.Millisecond)
	var requests, surplus atomic.Int64
	shop.intercept.Store(new(func(http.ResponseWriter, *http.Request) bool {
		if requests.Add(1); shop.waiting.Load() >= concurrency {
			surplus.Add(1)
		}
		return false
	}))
	var processes []*rig.Process
	for range workers {
		processes = append(processes, server.Home.Worker("--workers", "1"))
	}
	agent := server.Agent().UseSpace("shop")
	var jobs []*job
	for range workers {
		jobs = append(jobs, shop.start(agent, args{"concurrency": concurrency}))
	}
	for i, job := range jobs {
		job.finish(agent)
		processes[i].AwaitLog("job started")
	}
	// A worker that an overloaded machine starves for seconds loses its claim on the host for a moment.
	require.LessOrEqual(t, surplus.Load(), byLength(requests.Load()/10, 0), "of %d requests", requests.Load())
}
