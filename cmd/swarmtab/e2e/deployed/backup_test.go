package deployed

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

// estate is what a server in use holds: a setting, an Inbox file, a monitor, an ended job and one that is half way.
type estate struct {
	sitetest.Shop
	sitetest.Barrier
	t                       *testing.T
	token                   string
	ended, halfWay, monitor string
	rows                    []string
}

func (e *estate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e.Pass(w, r) {
		e.Shop.ServeHTTP(w, r)
	}
}

func buildEstate(t *testing.T, server *rig.Server) *estate {
	e := &estate{Shop: sitetest.Shop{Pages: 30}, t: t, token: server.Tokens.Agent}
	site := rig.Site(t, e)
	server.Configure(args{"local_origins": []string{site}, "page_seconds": 300})
	require.NoError(t, os.WriteFile(filepath.Join(server.Home.Dir, "inbox", "note.txt"), []byte("for agents"), 0o600))
	agent := server.Agent().UseSpace("shop")
	e.ended = agent.Site("crawl", args{"url": site, "schema": shopSchema}).Data("job").Str
	agent.Wait(e.ended)
	e.rows = agent.Rows(e.ended, 0)
	require.Len(t, e.rows, e.Pages)
	e.monitor = agent.Site("monitor", args{"url": site, "every": 3600}).Data("monitor").Str

	e.HoldFrom(10)
	e.halfWay = agent.Site("crawl", args{"url": site, "schema": shopSchema, "detach": true}).Data("job").Str
	rig.Await(t, "the job is half way", func() bool { return len(agent.Rows(e.halfWay, 0)) >= 10 })
	return e
}

// requireWholeIn checks that another server has it all, and finishes the job.
func (e *estate) requireWholeIn(server *rig.Server) {
	t := e.t
	t.Helper()
	e.Lift()
	require.Equal(t, e.token, server.Tokens.Agent)
	require.Equal(t, "300", strings.TrimSpace(server.Home.MustRun("config", "page_seconds")))
	agent := server.Agent().UseSpace("shop")
	require.Equal(t, "note.txt", agent.Call("files", args{"action": "inbox"}).Data("files.0.name").Str)
	agent.Site("monitors", args{"monitor": e.monitor})
	for _, job := range []string{e.ended, e.halfWay} {
		status := agent.Wait(job)
		require.Equal(t, "done", status.Data("state").Str, status.Text())
		require.Equal(t, e.rows, agent.Rows(job, 0))
		require.True(t, strings.HasPrefix(status.Data("artifact.path").Str, server.Home.Dir))
		artifact, err := os.ReadFile(status.Data("artifact.path").Str)
		require.NoError(t, err)
		require.Equal(t, strings.Join(e.rows, "\n")+"\n", string(artifact))
	}
}

func requireRefused(t *testing.T, out rig.Output, words ...string) {
	t.Helper()
	require.Equal(t, 1, out.Status, out.Stderr)
	for _, word := range words {
		require.Contains(t, out.Stdout+out.Stderr, word)
	}
}

func requireEmpty(t *testing.T, home *rig.Home) {
	t.Helper()
	entries, _ := os.ReadDir(home.Dir)
	require.Empty(t, entries)
}

func TestABackupOfARunningServerMovesBetweenPrivateAndOwnPostgres(t *testing.T) {
	t.Parallel()
	first, file := rig.NewHome(t), filepath.Join(t.TempDir(), "nightly backup")
	server := first.Serve()
	estate := buildEstate(t, server)
	require.NoError(t, os.WriteFile(file, []byte("last night's"), 0o644))
	require.Contains(t, first.MustRun("backup", file), "Only you, its owner, may read it")
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, fs.FileMode(0o600), info.Mode())
	requireRefused(t, first.Run("restore", file), "is not empty")
	require.Zero(t, server.Stop())

	second, database := rig.NewHome(t), "--database-url="+pgtest.EmptyURL(t)
	second.MustRun("restore", file, database)
	server = second.Serve(database)
	second.MustRun("backup", file) // it learns the database from the server
	third := rig.NewHome(t)
	requireRefused(t, third.Run("restore", file, database), file, "already holds")
	requireEmpty(t, third)
	estate.requireWholeIn(server)
	require.Zero(t, server.Stop())
	requireRefused(t, second.Run("backup", file), "--database-url")

	third.MustRun("restore", file)
	estate.requireWholeIn(third.Serve())
}

func TestWhatCannotBeBackedUpOrRestoredIsRefusedByName(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	file := filepath.Join(t.TempDir(), "backup")
	requireRefused(t, home.Run("backup", file), "nothing to back up")
	require.Zero(t, home.Serve().Stop())
	for path, cause := range map[string]string{
		filepath.Join(home.Dir, "seal.key"):       "own files",
		filepath.Join(home.Dir, "inbox", "saved"): "own files",
		filepath.Join(file, "absent", "saved"):    "no such file",
		t.TempDir():                               "name a file",
		"-":                                       "must be a file",
	} {
		requireRefused(t, home.Run("backup", path), cause)
	}
	home.MustRun("backup", file)

	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	altered := append([]byte{}, whole...)
	altered[len(whole)/2]++
	fresh, database := rig.NewHome(t), "--database-url="+pgtest.EmptyURL(t)
	for i, content := range [][]byte{whole[:len(whole)/2], altered, nil} {
		damaged := fmt.Sprint(file, i)
		require.NoError(t, os.WriteFile(damaged, content, 0o600))
		requireRefused(t, fresh.Run("restore", damaged), damaged, "cut short or altered")
		requireEmpty(t, fresh)
	}

	// This is what a restore leaves when it is killed.
	require.NoError(t, os.MkdirAll(fresh.Dir, 0o700))
	for _, name := range []string{"restore.unfinished", "seal.key"} {
		require.NoError(t, os.WriteFile(filepath.Join(fresh.Dir, name), nil, 0o600))
	}
	requireRefused(t, fresh.Run("serve", database), "run `swarmtab restore` again")
	fresh.MustRun("restore", file, database)
	fresh.Serve(database)

	stranger := rig.Serve(t).Home
	requireRefused(t, stranger.Run("backup", file, database), "wrong key")
	requireRefused(t, stranger.Run("doctor", database, "--chromium=/nowhere"), "wrong key")
}

func TestDataFollowsPostgresToANewerVersionAndBack(t *testing.T) {
	t.Parallel()
	older, newer := pgtest.TwoVersions(t)
	versionIn := func(home *rig.Home) string {
		version, err := os.ReadFile(filepath.Join(home.Dir, "postgres", "data", "PG_VERSION"))
		require.NoError(t, err)
		return strings.TrimSpace(string(version))
	}
	home, onOlder := rig.NewHome(t), "--postgres-bin="+older.Dir
	server := home.Serve(onOlder)
	estate := buildEstate(t, server)
	server.Kill()

	if found, _ := filepath.Glob("/usr/lib/postgresql/14/bin/initdb"); len(found) == 0 {
		requireRefused(t, home.Run("serve"), "made by Postgres 14", "postgresql=14", "PATH=$PATH:", fmt.Sprint("moves the data to Postgres ", newer.Major))
	}
	home.Env = append(home.Env, "PATH="+os.Getenv("PATH")+":"+older.Dir)
	require.Contains(t, home.Run("doctor", "--chromium=/nowhere").Stdout, fmt.Sprint("moves the data to version ", newer.Major))
	file := filepath.Join(t.TempDir(), "backup")
	home.MustRun("backup", file)
	require.Equal(t, "14", versionIn(home), "a backup upgrades nothing")

	server = home.Serve()
	require.Equal(t, fmt.Sprint(newer.Major), versionIn(home), server.Log())
	home.MustRun("backup", file)
	estate.requireWholeIn(server)

	back := rig.NewHome(t)
	back.MustRun("restore", file, onOlder)
	estate.requireWholeIn(back.Serve(onOlder))
	require.Equal(t, "14", versionIn(back))
}
