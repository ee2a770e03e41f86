package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// lampSite has a lamp at each number, nothing at /empty, and /late only once open is set.
func lampSite(t *testing.T) (site string, open *atomic.Bool) {
	open = new(atomic.Bool)
	return rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch name := r.URL.Path[1:]; {
		case name == "gone":
			http.NotFound(w, r)
		case name == "empty":
			fmt.Fprint(w, "<!doctype html><p>Nothing here")
		case name == "late" && !open.Load():
			<-r.Context().Done()
		default:
			fmt.Fprintf(w, "<!doctype html><title>Lamp</title><h1>Lamp %s</h1><p><b>%d</b> watts", name, len(name))
		}
	})), open
}

func namesIn(t *testing.T, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestABatchReadsALongListFromAFile(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	site, _ := lampSite(t)
	list, urls := "name;Link\r\n", []string{site + "/typed"}
	for i := range 1100 {
		urls = append(urls, fmt.Sprintf("%s/%d,a", site, i))
		list += "L\xe4mp;" + urls[i+1] + "\r\n"
	}
	command := server.Home.Command("batch", urls[0], "--urls", "-", "--render", "never")
	command.Stdin = strings.NewReader(list)
	rows, err := command.Output()
	require.NoError(t, err)
	require.Equal(t, `["`+strings.Join(urls, `","`)+`"]`, eachLine(string(rows), "url"))

	requireRefused(t, server.Agent().TrySite("batch", args{"urls": urls}), "invalid_arguments", "max_batch_urls")
	server.Configure(args{"max_crawl_pages": 120})
	requireFails(t, server.Home.Run("batch", "--urls", fieldsFile(t, list)), "max_crawl_pages", "1100")
	requireFails(t, server.Home.Run("batch", "--urls", fieldsFile(t, "a,b\n"+urls[0]+","+urls[0])), "several columns", "--url-column")
}

func TestTheEndingOfTheOutputChoosesItsFormat(t *testing.T) {
	t.Parallel()
	home, folder := rig.Serve(t).Home, t.TempDir()
	site, _ := lampSite(t)
	at := func(name string) string { return folder + "/" + name }
	batch := []string{"batch", site + "/gone", site + "/1", site + "/empty", site + "/22", site + "/3", "--render", "never", "--space", "shop",
		"--fields", fieldsFile(t, `{"never": "q", "name": "h1", "watts": "b"}`), "-o"}

	for _, name := range []string{"a.sqlite", "a.DB", "a.xls", "a.ods"} {
		requireFails(t, home.Run(append(batch, at(name))...), ".xlsx", ".parquet")
	}
	for _, name := range []string{"a.xlsx", "a.warc.gz"} {
		requireFails(t, home.Run("scrape", site, "-o", at(name)), "cannot write")
	}
	requireFails(t, home.Run(append(batch, at("missing/a.xlsx"))...), "cannot write")
	requireFails(t, home.Run(append(batch, at("pages/"), "--concurrency", "999")...), "concurrency")
	require.Empty(t, namesIn(t, folder))

	job, out := runJob(t, home, append(batch, at("a.CSV"))...)
	require.Contains(t, out.Stderr, "; 5 written")
	table := contentOf(t, at("a.CSV"))
	require.Regexp(t, `^never,name,watts,_url,_error,`, table)
	require.Equal(t, 6, strings.Count(table, "\n"))
	for name, start := range map[string]string{"b.csv": table, "b.xlsx": "PK", "b.Parquet": "PAR1", "b.txt": `{"index":0`} {
		runJob(t, home, "resume", job, "-o", at(name))
		require.True(t, strings.HasPrefix(contentOf(t, at(name)), start), name)
	}
	requireFails(t, home.Run("crawl", site+"/gone", "-o", at("a.CSV")), "left as it was")
	require.Equal(t, table, contentOf(t, at("a.CSV")))
	runJob(t, home, "refresh", job, "--only-changes", "-o", at("none.csv"))
	require.Regexp(t, `^never,name,watts,[^\n]*\n$`, contentOf(t, at("none.csv")))

	requireFails(t, home.Run("refresh", job, "-o", at("pages/")), `"markdown" among its formats`)
	_, out = runJob(t, home, "reextract", job, "-o", at("pages/"))
	require.Contains(t, out.Stderr, "4 files written")
	require.Len(t, namesIn(t, at("pages")), 4)

	require.Equal(t, `["Lamp 3","Lamp 1"]`, eachLine(home.MustRun("rows", job, "--incomplete", "--where", "watts=1", "--sort", "-name"), "name"))
	home.MustRun("export", job, "-o", at("c.csv"))
	require.Equal(t, "\ufeff"+table, contentOf(t, at("c.csv")))
	require.Equal(t, `["1","2"]`, eachLine(home.MustRun("export", job, "--distinct", "watts", "--where", "name~Lamp"), "watts"))
	require.False(t, slices.ContainsFunc(namesIn(t, folder), func(name string) bool { return strings.Count(name, ".") > 1 }), "a spool or a draft is left")
}

func TestResumeCompletesATableAndAFolder(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	for name, signal := range map[string]syscall.Signal{"a.csv": syscall.SIGINT, "b.csv": syscall.SIGKILL, "pages/": syscall.SIGKILL} {
		site, open := lampSite(t)
		folder := t.TempDir()
		path := folder + "/" + name
		command := server.Home.Start("batch", site+"/1", site+"/late", "--render", "never", "--site-evidence=false", "--space", "shop", "-o", path)
		rig.Await(t, "the first row", func() bool {
			spool, _ := os.ReadFile(path + ".rows.jsonl")
			return len(spool) > 0
		})
		command.Signal(signal)
		command.Wait()
		job := savedJobLine.FindStringSubmatch(command.Log())[1]
		rig.Await(t, "the pause", func() bool { return server.Owner("GET", "/owner/jobs/"+job, nil).Get("state").Str == "paused" })
		open.Store(true)
		_, out := runJob(t, server.Home, "resume", job, "-o", path)
		require.Regexp(t, `; 2 (files )?written`, out.Stderr)
		require.Equal(t, []string{filepath.Base(path)}, namesIn(t, folder))
		require.NoFileExists(t, path+".rows.jsonl")
	}
}

func TestExtractWritesOnePageByTheEnding(t *testing.T) {
	t.Parallel()
	home, folder := rig.NewHome(t), t.TempDir()
	require.NoError(t, os.WriteFile(folder+"/lamp.html", []byte("<!doctype html><h1>Lamp</h1>"), 0o600))
	for _, name := range []string{"a.csv", "a.xlsx", "pages/"} {
		home.MustRun("extract", folder+"/lamp.html", "--fields", fieldsFile(t, `{"never": "q", "name": "h1"}`), "-o", folder+"/"+name)
	}
	require.Regexp(t, `^never,name,`, contentOf(t, folder+"/a.csv"))
	require.Regexp(t, `^PK`, contentOf(t, folder+"/a.xlsx"))
	require.Len(t, namesIn(t, folder+"/pages"), 1)
}
