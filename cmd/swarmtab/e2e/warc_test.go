package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// earlierFile returns a file alone in its folder, and the check that both are still as they were.
func earlierFile(t *testing.T, name string) (path string, requireUntouched func()) {
	path = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte("earlier"), 0o600))
	return path, func() {
		t.Helper()
		files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
		require.Equal(t, []string{path}, files)
		require.Equal(t, "earlier", contentOf(t, path))
	}
}

func TestEachCommandWritesAWARCThatExtractReadsBack(t *testing.T) {
	t.Parallel()
	home, site, fields := rig.Serve(t).Home, rig.Site(t, newPriceList(3)), fieldsFile(t, `{"price": "b"}`)
	job, rows := runJob(t, home, "crawl", site, "--fields", fields, "--render", "never", "--space", "shop")
	unkept, _ := runJob(t, home, "crawl", site, "--archive=false", "--render", "never", "--space", "shop")
	for name, command := range map[string][]string{
		"private.warc.gz": {"crawl", site, "--render", "never"},
		"batch.WARC":      {"batch", site + "/", site + "/item/0", site + "/item/1", site + "/item/2", "--render", "never"},
		"resumed.warc":    {"resume", job},
		"read.warc.gz":    {"reextract", job},
		"fetched.warc.gz": {"reextract", unkept},
		"same.warc.gz":    {"refresh", job, "--only-changes"},
	} {
		path := filepath.Join(t.TempDir(), name)
		out := home.Run(append(command, "-o", path)...)
		require.Contains(t, out.Stderr, "4 pages written", name)
		require.Empty(t, out.Stdout)
		require.Equal(t, !strings.HasSuffix(name, ".gz"), strings.HasPrefix(contentOf(t, path), "WARC/1.1\r\n"), name)
		require.Equal(t, eachLine(rows.Stdout, "[url,data,hash]"), eachLine(home.MustRun("extract", "--fields", fields, path), "[url,data,hash]"), name)
	}

	path, requireUntouched := earlierFile(t, "site.warc.gz")
	requireFails(t, home.Run("crawl", site, "--archive=false", "-o", path), "--archive=false")
	requireFails(t, home.Run("resume", unkept, "-o", path), "kept no pages", "swarmtab reextract "+unkept)
	requireFails(t, home.Run("crawl", site+"/missing", "-o", path), "no page of the site could be read")
	requireFails(t, home.Run("crawl", site, "-o", filepath.Join(path, "under.warc")), "cannot write")
	requireUntouched()
}

// noise is a site of count pages of 200 KiB that do not compress. Its page /held is never answered.
func noise(t *testing.T, count int) (urls []string) {
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/held" {
			<-r.Context().Done()
		}
		for range 200 << 10 / 27 {
			fmt.Fprintln(w, rand.Text())
		}
	}))
	for i := range count {
		urls = append(urls, fmt.Sprint(site, "/", i))
	}
	return urls
}

func TestAWARCOutlastsRetentionAndIsWholeOrNotWritten(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, urls := home.Serve(), noise(t, 20)
	batch := append([]string{"batch", "--space", "shop", "--format", "text"}, urls...)
	server.Configure(args{"job_retention_mib": 1})
	whole := filepath.Join(t.TempDir(), "whole.warc")
	job, out := runJob(t, home, append(batch, "-o", whole)...)
	require.Contains(t, out.Stderr, "rows were released")
	require.Equal(t, 20, strings.Count(contentOf(t, whole), "WARC-Type: response"))

	database, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer database.Close(t.Context())
	altered, err := database.Exec(t.Context(), `UPDATE kept_pieces SET sealed = set_byte(sealed, 30, get_byte(sealed, 30) # 1)`)
	require.NoError(t, err)
	require.NotZero(t, altered.RowsAffected())
	path, requireUntouched := earlierFile(t, "site.warc.gz")
	requireFails(t, home.Run("resume", job, "-o", path), "kept pages were altered or cut", path+" was not written")
	requireUntouched()

	// The last page never comes, so the command can end only by giving up.
	command := home.Start(append(batch, strings.TrimSuffix(urls[0], "0")+"held", "-o", path)...)
	command.AwaitLog("saved in the space")
	home.MustRun("archive", "drop", "--all")
	require.Equal(t, 1, command.Wait())
	require.Contains(t, command.Log(), "the owner dropped them")
	require.Contains(t, command.Log(), "swarmtab reextract j_")
	requireUntouched()
}

func TestAWARCIsWholeThoughTheArchiveIsFull(t *testing.T) {
	t.Parallel()
	server, urls, folder := rig.Serve(t), noise(t, 20), t.TempDir()
	home := server.Home
	hashesIn := func(name string, command ...string) (job, hashes string) {
		job, out := runJob(t, home, append(command, "-o", filepath.Join(folder, name))...)
		require.Contains(t, out.Stderr, "20 pages written")
		require.Contains(t, out.Stderr, "had no room to keep them all")
		return job, eachLine(home.MustRun("extract", "--format", "text", filepath.Join(folder, name)), "hash")
	}
	// A paused job's pages make no room, so the reextract's own find none, and it has to take them from that job.
	held := strings.TrimSuffix(urls[0], "0") + "held"
	command := home.Start(append([]string{"batch", "--space", "shop", "--format", "text", "--site-evidence=false"}, append(urls, held)...)...)
	command.AwaitLog("saved in the space")
	job := savedJobLine.FindStringSubmatch(command.Log())[1]
	rig.Await(t, "the pages", func() bool { return server.Owner("GET", "/owner/jobs/"+job, nil).Get("visited").Int() == 20 })
	command.Signal(syscall.SIGINT)
	require.Equal(t, 130, command.Wait())
	server.Configure(args{"archive_mib": 1})
	_, hashes := hashesIn("read.warc.gz", "reextract", job)
	require.Equal(t, eachLine(home.MustRun("reextract", job), "hash"), hashes)

	home.MustRun("release", job)
	job, _ = hashesIn("batch.warc", append([]string{"batch", "--space", "shop"}, urls...)...)
	hashesIn("refresh.warc.gz", "refresh", job)
	requireFails(t, home.Run("resume", job, "-o", filepath.Join(folder, "late.warc")), "the archive is full", "swarmtab config archive_mib", "swarmtab reextract j_")
}
