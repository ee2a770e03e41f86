package e2e

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func TestCrawlStartsItsOwnServerAndWritesRowsBeyondRetention(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	home.Dir = filepath.Join(home.Dir, strings.Repeat("a long name ", 12))
	out := home.Run("crawl", rig.Site(t, &sitetest.Shop{Pages: 5000}), "--limit", "5000")
	require.Zero(t, out.Status, out.Stderr)
	require.Contains(t, out.Stderr, "5000 rows")
	require.Greater(t, len(out.Stdout), 16<<20)
	rows := lines(out.Stdout)
	require.Equal(t, 5000, len(rows))
	for i, row := range rows {
		require.EqualValues(t, i, gjson.Get(row, "index").Int())
		require.NotEmpty(t, gjson.Get(row, "text").Str)
	}
}

// interruptCrawl stops a saved crawl part-way with Ctrl-C, and returns its job.
func interruptCrawl(t *testing.T, home *rig.Home, site, output, watched string) string {
	schema := writeFile(t, "schema.json", "\ufeff"+strings.ReplaceAll(sitetest.Schema, "\n", "\r\n"))
	crawl := home.Start("crawl", site, "--schema", schema, "--keep", sitetest.ProductPattern, "--limit", "1000", "--space", "My Shop", "--concurrency", "1", "-o", output)
	require.Eventually(t, func() bool {
		content, _ := os.ReadFile(watched)
		return strings.Count(string(content), "\n") >= 2
	}, rig.Patience, 10*time.Millisecond)
	crawl.Signal(syscall.SIGINT)
	require.Equal(t, 130, crawl.Wait())
	advice := regexp.MustCompile(`swarmtab resume (j_\w+) -o (.*)`).FindStringSubmatch(crawl.Log())
	require.NotNil(t, advice, crawl.Log())
	require.Equal(t, output, advice[2])
	return advice[1]
}

func slowShop() *sitetest.Shop {
	return &sitetest.Shop{Pages: 400, Delay: func(string) time.Duration { return 15 * time.Millisecond }}
}

func TestCtrlCPrintsTheCommandThatResumesAfterTheLastWholeRow(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	shop, output := slowShop(), filepath.Join(t.TempDir(), "rows.jsonl")
	job := interruptCrawl(t, home, rig.Site(t, shop), output, output)
	require.Regexp(t, job+`.*paused.*my shop`, home.MustRun("jobs"))
	home.MustRun("stop")

	for _, foreign := range []string{"shopping list\n", `{"index": 0, "url": "http://other.example/"}` + "\n"} {
		path := writeFile(t, "other.jsonl", foreign)
		refused := home.Run("resume", job, "-o", path)
		require.Contains(t, refused.Stderr, "name another file")
		require.Equal(t, foreign, readFile(t, path))
	}

	written := readFile(t, output)
	require.NoError(t, os.WriteFile(output, []byte(written[:len(written)-20]), 0o600))
	home.MustRun("resume", job, "-o", output)
	requireEveryProduct(t, shop, lines(readFile(t, output)))
	require.Equal(t, readFile(t, output), home.MustRun("resume", job), "an ended job gives its rows again")

	home.MustRun("release", job)
	require.Contains(t, home.Run("resume", job).Stderr, job)
}

func TestATableIsWholeAfterAResume(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	shop, output := slowShop(), filepath.Join(t.TempDir(), "Products.CSV")
	home.MustRun("resume", interruptCrawl(t, home, rig.Site(t, shop), output, output+".rows.jsonl"), "-o", output)

	table, err := csv.NewReader(strings.NewReader(readFile(t, output))).ReadAll()
	require.NoError(t, err)
	require.Equal(t, []string{"title", "price", "sku", "in_stock", "_url"}, table[0])
	require.Equal(t, shop.Products(), len(table)-1)
	for _, record := range table[1:] {
		product, _ := shop.ProductAt(record[4])
		require.Equal(t, product.SKU, record[2])
	}
	require.NoFileExists(t, output+".rows.jsonl")
}

func TestTheOtherSiteCommands(t *testing.T) {
	t.Parallel()
	home := rig.Serve(t).Home
	other := rig.Site(t, pages{"/": "<p>Not granted</p>"})
	site := rig.Site(t, pages{
		"/":     `<h1>Home</h1><a href="/long">Long</a>`,
		"/long": "<p>" + strings.Repeat("x", 20_000) + "</p>",
		"/away": `<meta http-equiv="refresh" content="0; url=` + other + `">`,
	})
	require.Equal(t, strings.Repeat("x", 20_000)+"\n", home.MustRun("scrape", site+"/long"))
	require.Equal(t, "xxxxx\n", home.MustRun("scrape", site+"/long", "--max_chars", "5"))
	require.Equal(t, "Home", gjson.Get(home.MustRun("scrape", site, "--fields", writeFile(t, "fields.json", `{"name": "h1"}`)), "data.name").Str)
	require.NotContains(t, home.Run("scrape", site+"/away").Stdout, "Not granted")
	require.Equal(t, []string{site + "/", site + "/long"}, lines(home.MustRun("map", site)))

	rows := lines(home.MustRun("batch", "\ufeff"+site+"/missing\r", "\r", other+"\r"))
	require.EqualValues(t, 404, gjson.Get(rows[0], "status").Int())
	require.Contains(t, gjson.Get(rows[1], "text").Str, "Not granted")

	kept := writeFile(t, "kept.jsonl", "yesterday's rows\n")
	for naming, words := range map[string][]string{
		"404":                                    {"scrape", site + "/missing"},
		"no page":                                {"crawl", site + "/missing"},
		"crawl URL":                              {"crawl"},
		"line break":                             {"batch", site + "/\n" + site + "/long"},
		"comma.json is not valid JSON at line 3": {"scrape", site, "--fields", writeFile(t, "comma.json", "\r\n{\"name\": \"h1\",\r\n}")},
		"=false":                                 {"crawl", site, "--main-only", "false"},
		"no job":                                 {"resume", "j_unknown"},
		"limit":                                  {"crawl", site, "--limit", "0", "-o", kept},
		"--schema":                               {"crawl", site, "--schema", writeFile(t, "broken.json", `{"type": `), "-o", kept},
		"-o":                                     {"crawl", site, "-o", filepath.Join(t.TempDir(), "no", "folder")},
		"unknown flag":                           {"crawl", site, "--pages", "5"},
	} {
		out := home.Run(words...)
		require.Equal(t, 1, out.Status, words)
		require.Contains(t, out.Stderr, naming)
	}
	require.Equal(t, "yesterday's rows\n", readFile(t, kept))
}

func TestAnExampleValueThatIsNotOnItsPageIsReported(t *testing.T) {
	t.Parallel()
	home := rig.Serve(t).Home
	site := rig.Site(t, pages{"/": "<h1>Lamp</h1><p>Made by Acme</p>"})
	schema := writeFile(t, "schema.json", `{"type": "object", "properties": {"maker": {"type": "string"}}}`)
	examples := writeFile(t, "examples.json", `[{"url": "`+site+`", "data": {"maker": "Zenith"}}]`)
	const problem = "not found on its example page"
	require.Contains(t, gjson.Get(home.MustRun("scrape", site, "--schema", schema, "--examples", examples), "learnt./maker.problem").Str, problem)
	require.Contains(t, home.Run("crawl", site, "--schema", schema, "--examples", examples).Stderr, problem)
}

func TestTheOwnersChores(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	require.Regexp(t, `^swarmtab \d+\.\d+`, home.MustRun("version"))
	require.Equal(t, 1, home.Run("connect").Status)
	require.Contains(t, home.MustRun("doctor"), "not running")
	missing := home.Run("doctor", "--chromium", "/nowhere/chromium")
	require.Equal(t, 1, missing.Status)
	require.Regexp(t, `PROBLEM +Chromium .*/nowhere/chromium`, missing.Stdout)

	home.Env = append(home.Env, "SWARMTAB_PUBLIC_URL=https://swarm.example/")
	server := home.Serve()
	require.JSONEq(t, `{"url": "https://swarm.example", "agent_token": "`+server.Tokens.Agent+`"}`, home.MustRun("connect", "--json"))
	console := home.MustRun("console", "--json")
	require.Equal(t, server.Tokens.Window, gjson.Get(console, "window_token").Str)
	require.Equal(t, "https://swarm.example/console/#token="+server.Tokens.Window, gjson.Get(console, "url").Str)
	home.MustRun("stop")
	require.Zero(t, server.Wait())
	require.NotContains(t, server.Log(), server.Tokens.Agent)
	require.NotContains(t, server.Log(), server.Tokens.Window)
}

func TestABackgroundServerExitsWhenIdle(t *testing.T) {
	t.Parallel()
	require.Zero(t, rig.Serve(t, "--idle-exit", "1s").Wait())
}

func TestServeTakesOverFromABackgroundServerOnlyWhenThatIsIdle(t *testing.T) {
	t.Parallel()
	background := rig.Serve(t, "--idle-exit", "1h")
	agent := background.Agent().UseSpace("kept")
	require.Equal(t, 3, background.Home.Run("serve").Status)

	agent.Close()
	successor := background.Home.Serve()
	require.Zero(t, background.Wait())
	require.Equal(t, 3, successor.Home.Run("serve").Status)
}
