package e2e

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// window is how many pages a crawl has under way.
const window = 1024

func totalHits(shop *sitetest.Shop) (total int) {
	for _, hits := range shop.Hits() {
		total += hits
	}
	return total
}

func postmasterPID(t *testing.T, home *rig.Home) int {
	content, err := os.ReadFile(filepath.Join(home.Dir, "postgres", "data", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(content))[0])
	require.NoError(t, err)
	return pid
}

func TestKill9ThenResumeGivesTheUndisturbedRows(t *testing.T) {
	t.Parallel()
	// The delay keeps a checkpoint interval to a few hundred pages on any machine.
	shop := &sitetest.Shop{Pages: 5000, Delay: func(string) time.Duration { return 10 * time.Millisecond }}
	crawl := args{"url": rig.Site(t, shop), "schema": shopSchema, "limit": 5000, "concurrency": 64}
	home := rig.NewHome(t)
	server := home.Serve("--allow-local")
	tokens := server.Tokens
	agent := server.Agent()
	undisturbed := agent.Site("crawl", crawl).Data("job").Str
	agent.Wait(undisturbed)
	want, oneRun := agent.Rows(undisturbed, 0), totalHits(shop)
	requireEveryProduct(t, shop, want)

	crawl["concurrency"] = 13
	job := agent.UseSpace("shop").Site("crawl", crawl).Data("job").Str
	random := rand.New(rand.NewPCG(2, 9))
	const kills = 4
	for kill := range kills {
		hitsBefore, rowsBefore := totalHits(shop), int(agent.Site("status", args{"job": job}).Data("row_count").Int())
		for moment := oneRun + kill*1000 + random.IntN(1000); totalHits(shop) < moment; {
			time.Sleep(time.Millisecond)
		}
		acknowledged := agent.Site("status", args{"job": job}).Data("row_count").Int()
		postmaster := postmasterPID(t, home)
		server.Kill()
		require.Eventually(t, func() bool { return syscall.Kill(postmaster, 0) != nil }, rig.Patience, 10*time.Millisecond, "Postgres was orphaned")

		server = home.Serve() // the job keeps its own grant
		require.Equal(t, tokens, server.Tokens)
		agent = server.Agent().UseSpace("Shop")
		found := agent.Site("jobs", nil).Data("jobs").Array()
		require.Len(t, found, 1, "the private job is gone")
		require.Equal(t, []string{job, "paused", "restart"}, []string{found[0].Get("job").Str, found[0].Get("state").Str, found[0].Get("reason").Str})
		kept := found[0].Get("row_count").Int()
		require.GreaterOrEqual(t, kept, acknowledged)
		wasted := totalHits(shop) - hitsBefore - (int(kept) - rowsBefore)
		require.Less(t, wasted, window+13*100/2, "at most the window, and half a second's pages")
		agent.Site("resume", args{"job": job})
	}
	require.Equal(t, "done", agent.Wait(job).Data("state").Str)
	got := agent.Rows(job, 0)
	require.Equal(t, len(want), len(got))
	for i := range want {
		require.Equal(t, want[i], got[i])
	}
}

func TestAnAlteredCheckpointIsRefused(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server := home.Serve("--allow-local")
	agent := server.Agent().UseSpace("shop")
	shop := &sitetest.Shop{Pages: 300, Delay: func(string) time.Duration { return 200 * time.Millisecond }}
	job := agent.Site("crawl", args{"url": rig.Site(t, shop), "limit": 300, "concurrency": 2}).Data("job").Str
	awaitRows(t, agent, job, 3)
	server.Kill()

	database, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer database.Close(t.Context())
	altered, err := database.Exec(t.Context(), `UPDATE segments SET sealed = set_byte(sealed, 30, get_byte(sealed, 30) # 1)`)
	require.NoError(t, err)
	require.NotZero(t, altered.RowsAffected())

	agent = home.Serve("--allow-local").Agent().UseSpace("shop")
	requireRefused(t, agent.TrySite("resume", args{"job": job}), "checkpoint_invalid", job)
	requireRefused(t, agent.TrySite("status", args{"job": job, "offset": 0}), "checkpoint_invalid", job)
}

func TestJobsLeaveNoReadableURLOrRowOnDisk(t *testing.T) {
	t.Parallel()
	const path, text = "/quokka-path-7731", "wombat text 5519"
	site := rig.Site(t, pages{path: "<h1>" + text + "</h1><p>" + text + "</p>"})
	home := rig.NewHome(t)
	server := home.Serve("--allow-local", "--log-level", "debug")
	agent := server.Agent()
	job := agent.Site("crawl", args{"url": site + path}).Data("job").Str
	agent.Wait(job)
	require.Contains(t, agent.Rows(job, 0)[0], text)
	require.Contains(t, agent.Site("scrape", args{"url": site + path}).Text(), text)
	agent.Site("map", args{"url": site + path})
	require.Zero(t, server.Stop())

	searched := 0
	require.NoError(t, filepath.WalkDir(home.Dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(file)
		require.False(t, bytes.Contains(content, []byte(path)) || bytes.Contains(content, []byte(text)), file)
		searched++
		return err
	}))
	require.Greater(t, searched, 100, "the database's files were searched")
	require.NotContains(t, server.Log(), path)
}

func TestASecondServerSaysWhichOneRunsAndHarmsNothing(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	agent := server.Agent().UseSpace("kept")
	second := server.Home.Run("serve")
	require.NotZero(t, second.Status)
	require.Contains(t, second.Stderr, server.URL)
	require.Contains(t, second.Stderr, strconv.Itoa(server.Cmd.Process.Pid))

	require.Equal(t, http.StatusOK, server.Request(http.MethodGet, "/healthz", nil).Status)
	require.Contains(t, server.Home.MustRun("connect"), server.URL)
	require.True(t, agent.Call("space", args{"action": "list"}).Data("spaces.0.busy").Bool())
}
