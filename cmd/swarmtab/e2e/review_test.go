package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

const (
	lampCount  = 8
	lampSchema = `{"type": "object", "properties": {"name": {"type": "string"}, "maker": {"type": "string"}, "finish": {"type": "string"}}}`

	constantMaker = "warning: /maker (constant): 8 of 8 values are the same."
	sparseFinish  = "warning: /finish (sparse): 0 of 8 pages have a value."
)

// lampShop labels the same text as each lamp's maker, and shows the real maker and the finish with no label.
type lampShop struct {
	requests atomic.Int64
	// A redesigned shop has lost the label.
	redesigned atomic.Bool
}

func lampAt(url string) (lamp args, isLamp bool) {
	var i int
	if _, err := fmt.Sscanf(url[strings.LastIndex(url, "/"):], "/lamp%d", &i); err != nil {
		return nil, false
	}
	makers := []string{"Lux & Sons", "Northfold", "Halden", "Brightwell"}
	finishes := []string{"Brushed brass", "Matt black", "Raw oak"}
	return args{"name": fmt.Sprint("Lamp ", i), "maker": makers[i%len(makers)], "finish": finishes[i%len(finishes)]}, true
}

func (s *lampShop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	lamp, isLamp := lampAt(r.URL.Path)
	switch {
	case isLamp:
		fmt.Fprintf(w, `<!doctype html><title>%[1]s</title><main><h1>%[1]s</h1><p class=a>%s</p><p class=b>%s</p>`, lamp["name"], lamp["maker"], lamp["finish"])
		if !s.redesigned.Load() {
			fmt.Fprint(w, `<dl><dt>Maker<dd>Ask our staff</dl>`)
		}
	case r.URL.Path == "/":
		fmt.Fprint(w, "<!doctype html><h1>Lamps</h1>")
		for i := range lampCount {
			fmt.Fprintf(w, `<a href="/lamp%d">Lamp</a> `, i)
		}
	default:
		http.NotFound(w, r)
	}
}

// crawlLamps serves a shop, and gives the command that crawls its lamps.
func crawlLamps(t *testing.T, more ...string) (*lampShop, []string) {
	shop := new(lampShop)
	return shop, append([]string{"crawl", rig.Site(t, shop), "--keep", "^/lamp", "--render", "never", "--schema", writeFile(t, "lamp.json", lampSchema)}, more...)
}

// correctLamps edits a file of examples as a person would, and leaves all but the data as it is.
func correctLamps(t *testing.T, path string) {
	var examples []args
	require.NoError(t, json.Unmarshal([]byte(readFile(t, path)), &examples))
	for _, example := range examples {
		require.Contains(t, example, "alternatives")
		example["data"], _ = lampAt(example["url"].(string))
	}
	corrected, err := json.Marshal(examples)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, corrected, 0o600))
}

func requireRightLamps(t *testing.T, rows string) {
	t.Helper()
	right := 0
	for _, row := range lines(rows) {
		if lamp, isLamp := lampAt(gjson.Get(row, "url").Str); isLamp {
			require.Equal(t, lamp, gjson.Get(row, "data").Value())
			right++
		}
	}
	require.Equal(t, lampCount, right)
}

func lastLine(text string) string { return lines(text)[len(lines(text))-1] }

func TestAReviewsPagesOnceCorrectedGiveRightRowsWithNoRequest(t *testing.T) {
	t.Parallel()
	home := rig.Serve(t).Home
	shop, crawl := crawlLamps(t, "--space", "lamps")
	job, crawled := runJob(t, home, crawl...)
	_, resumed := runJob(t, home, "resume", job)
	for _, stderr := range []string{crawled.Stderr, resumed.Stderr} {
		assert.Contains(t, stderr, constantMaker)
		assert.Contains(t, stderr, sparseFinish)
		assert.Contains(t, lastLine(stderr), "swarmtab review "+job)
	}
	assert.Positive(t, gjson.Get(crawled.Stdout, "sources./name.confidence").Num)
	requests := shop.requests.Load()

	report := home.MustRun("review", job)
	assert.Regexp(t, `(?s)^warning: .*\nFIELD +FILLED +SURE +DISTINCT +SAMPLES\n.*\nPages to check:\n`, report)
	assert.Regexp(t, `\n/maker +8 of 8 +\d +1 +"Ask our staff"\n`, report)
	assert.Regexp(t, `/lamp0\n  /name +"Lamp 0"\n  /maker +"Ask our staff"\n(.* or .*\n)?  /finish +not found\n`, report)
	assert.Regexp(t, "swarmtab review "+job+".* -o examples.json$", lastLine(report))

	examples := filepath.Join(t.TempDir(), "examples.json")
	assert.Regexp(t, "swarmtab reextract "+job+".* --examples ", lastLine(home.MustRun("review", job, "-o", examples)))
	result := home.MustRun("review", job, "--json")
	assert.JSONEq(t, `[8, 8, 1, "constant"]`, gjson.Get(result, "[pages,fields./maker.filled,fields./maker.distinct,fields./maker.warnings.0.code]").Raw)
	assert.JSONEq(t, gjson.Get(result, "check").Raw, readFile(t, examples))
	assert.Equal(t, readFile(t, examples), home.MustRun("review", job, "-o", "-"))
	runJob(t, home, "reextract", job, "--examples", examples)

	correctLamps(t, examples)
	taught, out := runJob(t, home, "reextract", job, "--examples", examples)
	requireRightLamps(t, out.Stdout)
	assert.NotContains(t, out.Stderr, "warning:")
	report = home.MustRun("review", taught)
	assert.Equal(t, "No warnings.", lines(report)[0])
	assert.Contains(t, report, `"Lux & Sons"`)

	warc := filepath.Join(t.TempDir(), "lamps.warc.gz")
	home.MustRun("resume", job, "-o", warc)
	requireRightLamps(t, home.MustRun("extract", "--schema", writeFile(t, "lamp.json", lampSchema), "--examples", examples, warc))
	assert.Equal(t, requests, shop.requests.Load())
}

func TestWhatCannotBeReviewedLaterWarnsWithNoHint(t *testing.T) {
	t.Parallel()
	home, warc := rig.Serve(t).Home, filepath.Join(t.TempDir(), "lamps.warc")
	_, crawl := crawlLamps(t, "-o", warc)
	for _, command := range [][]string{crawl, {"extract", "--schema", writeFile(t, "lamp.json", lampSchema), warc}} {
		out := home.Run(command...)
		require.Zero(t, out.Status, out.Stderr)
		assert.Contains(t, out.Stderr, constantMaker)
		assert.NotContains(t, out.Stderr, "swarmtab review")
	}

	markdown, out := runJob(t, home, "batch", crawl[1], "--space", "lamps")
	assert.NotContains(t, out.Stderr, "swarmtab review")
	requireFails(t, home.Run("review", markdown), "has no fields to review")
	requireFails(t, home.Run("review", "j_unknown"), "there is no job")

	empty, _ := runJob(t, home, "batch", crawl[1]+"/gone", "--space", "lamps", "--schema", writeFile(t, "lamp.json", lampSchema))
	assert.Contains(t, lastLine(home.MustRun("review", empty)), "no page to check")
	earlier, requireUntouched := earlierFile(t, "examples.json")
	requireFails(t, home.Run("review", empty, "-o", earlier), "no examples to write")
	requireUntouched()
}

func TestAReviewShowsAPagesTextAsTextAlsoWhileItsSpaceIsHeld(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	site := rig.Site(t, pages{"/": "<h1>Lamp\x1b[2J\u009b2J\x7f</h1>" + strings.Repeat("<p><b>Shade\u009d0;x\a</b>", 5)})
	job, _ := runJob(t, server.Home, "batch", site, "--space", "lamps", "--fields", fieldsFile(t, `{"name": "h1"}`))
	list, _ := runJob(t, server.Home, "reextract", job, "--items", "p", "--fields", fieldsFile(t, `{"name": "b"}`))
	server.Configure(args{"gates": args{"saved_login": "allow"}})
	server.Agent().UseSpace("lamps")

	for _, shown := range []string{server.Home.MustRun("review", job), onTerminal(t, server.Home, "review", job, "--json"), onTerminal(t, server.Home, "review", job, "-o", "-")} {
		assert.Contains(t, shown, "Lamp")
		assert.False(t, hasControls(shown), "%q", shown)
	}
	shown := server.Home.MustRun("review", list)
	assert.Regexp(t, `\n  /2 +\{"name":"Shade.*\n +and 2 more\n`, shown)
	assert.False(t, hasControls(shown), "%q", shown)
}

func TestConfidenceAndSiteEvidenceAreFlags(t *testing.T) {
	t.Parallel()
	home := rig.Serve(t).Home
	_, crawl := crawlLamps(t, "--space", "lamps", "--min-confidence", "1", "--site-evidence=false")
	strict, out := runJob(t, home, crawl...)
	assert.JSONEq(t, `[]`, eachLine(out.Stdout, "data.name"))
	assert.Contains(t, lastLine(out.Stderr), "swarmtab review "+strict, "even with no field filled")
	_, out = runJob(t, home, "reextract", strict)
	assert.JSONEq(t, `[]`, eachLine(out.Stdout, "data.name"))
	_, alone := runJob(t, home, "reextract", strict, "--min-confidence", "0")
	assert.Len(t, gjson.Parse(eachLine(alone.Stdout, "data.name")).Array(), lampCount)
	_, together := runJob(t, home, "reextract", strict, "--min-confidence", "0", "--site-evidence")
	assert.NotEqual(t, eachLine(alone.Stdout, "sources"), eachLine(together.Stdout, "sources"))

	page := []string{crawl[1] + "/lamp0", "--schema", writeFile(t, "lamp.json", lampSchema), "--site-evidence=false", "--min-confidence"}
	scrape := func(least string) rig.Output { return home.Run(append(append([]string{"scrape"}, page...), least)...) }
	assert.Equal(t, "Lamp 0", gjson.Get(scrape(".05").Stdout, "data.name").Str)
	assert.JSONEq(t, `{}`, gjson.Get(scrape("1").Stdout, "data").Raw)
	requireFails(t, scrape("90"), "from 0 to 1")
	requireFails(t, scrape("0,9"), "--min-confidence")
	requireFails(t, scrape("NaN"), "--min-confidence")
	home.MustRun(append(append([]string{"monitor"}, page...), "0.9", "--every", "3600", "--space", "lamps")...)
}

func TestARedesignIsToldByRefreshAndByTheMonitorCommands(t *testing.T) {
	t.Parallel()
	const drift, note = "warning: /maker (drift): ", "The site seems to have been redesigned"
	home := rig.Serve(t).Home
	shop, crawl := crawlLamps(t, "--space", "lamps")
	job, _ := runJob(t, home, crawl...)
	monitor := strings.TrimSpace(home.MustRun("monitor", "--job", job, "--every", "3600"))
	shop.redesigned.Store(true)

	refreshed, out := runJob(t, home, "refresh", job)
	assert.Contains(t, out.Stderr, drift)
	assert.Contains(t, lastLine(out.Stderr), "swarmtab review "+refreshed)

	out = home.Run("check", monitor)
	require.Len(t, lines(out.Stdout), 1)
	assert.Contains(t, gjson.Get(out.Stdout, "note").Str, note)
	assert.Equal(t, "drift", gjson.Get(out.Stdout, "warnings.0.code").Str)
	assert.Equal(t, 1, strings.Count(out.Stderr, note), out.Stderr)
	assert.Contains(t, out.Stderr, drift)
	assert.Contains(t, home.MustRun("monitors"), monitor+": "+drift)

	assert.NotContains(t, home.Run("check", monitor).Stderr, note)
	assert.Contains(t, home.Run("monitors", monitor).Stderr, note, "an earlier check's")
}
