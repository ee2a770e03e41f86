package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// priceList is a site with validators: a home page that links to /item/N, each of which has a price.
type priceList struct {
	mu sync.Mutex
	// An item whose price is zero is gone.
	prices           []int
	requests, bodies int
	// held, unless nil, keeps the replies for items from heldFrom on until it is closed.
	held     chan struct{}
	heldFrom int
}

func newPriceList(items int) *priceList {
	p := new(priceList)
	for i := range items {
		p.prices = append(p.prices, 100+i)
	}
	return p
}

func (p *priceList) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, held := p.pageAt(r.URL.Path)
	if held != nil {
		select {
		case <-held:
		case <-r.Context().Done():
			return
		}
	}
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(page)))
	p.mu.Lock()
	if p.requests++; page != "" && r.Header.Get("If-None-Match") != tag {
		p.bodies++
	}
	p.mu.Unlock()
	if page == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("ETag", tag)
	http.ServeContent(w, r, "page.html", time.Time{}, strings.NewReader(page))
}

func (p *priceList) pageAt(path string) (page string, held chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	home := "<!doctype html><h1>Prices</h1><p>From <b>1</b>"
	for i, price := range p.prices {
		if home += fmt.Sprintf(` <a href="/item/%d">Item</a>`, i); path != fmt.Sprint("/item/", i) || price == 0 {
			continue
		}
		if i >= p.heldFrom {
			held = p.held
		}
		return fmt.Sprintf("<!doctype html><h1>Item %d</h1><p>It costs <b>%d</b>.", i, price), held
	}
	return map[string]string{"/": home}[path], nil
}

func (p *priceList) set(prices map[int]int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, price := range prices {
		p.prices[i] = price
	}
}

// traffic counts the requests, and the replies with a page, since it was last called.
func (p *priceList) traffic() (requests, bodies int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests, bodies, p.requests, p.bodies = p.requests, p.bodies, 0, 0
	return requests, bodies
}

func (p *priceList) holdFrom(item int) (letGo func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := make(chan struct{})
	p.held, p.heldFrom = held, item
	return func() { close(held) }
}

var savedJobLine = regexp.MustCompile(`Job (j_\w+), saved`)

// runJob runs a command that has to finish a saved job.
func runJob(t *testing.T, home *rig.Home, words ...string) (job string, out rig.Output) {
	t.Helper()
	out = home.Run(words...)
	require.Zero(t, out.Status, out.Stderr)
	return savedJobLine.FindStringSubmatch(out.Stderr)[1], out
}

func requireFails(t *testing.T, out rig.Output, naming ...string) {
	t.Helper()
	require.Equal(t, 1, out.Status, out.Stderr)
	for _, text := range naming {
		require.Contains(t, out.Stderr, text)
	}
}

// eachLine gives a gjson path's value in each JSON line, as a list.
func eachLine(lines, path string) string { return gjson.Get(lines, "..#."+path).Raw }

func fieldsFile(t *testing.T, fields string) string {
	path := filepath.Join(t.TempDir(), "fields.json")
	require.NoError(t, os.WriteFile(path, []byte(fields), 0o600))
	return path
}

// The commands start their own server, which has no grant for the site: one that asked for an approval would fail.
func TestACrawlIsCorrectedRefreshedAndMonitoredByCommands(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	list := newPriceList(6)
	site := rig.Site(t, list)
	first, out := runJob(t, home, "crawl", site, "--fields", fieldsFile(t, `{"name": "h2"}`), "--render", "never", "--space", "Shop")
	require.Contains(t, out.Stderr, "7 pages are kept.")
	require.Contains(t, out.Stderr, "swarmtab reextract "+first+" --schema FILE")

	list.traffic()
	second, out := runJob(t, home, "reextract", first, "--fields", fieldsFile(t, `{"name": "h1"}`))
	require.JSONEq(t, `["Prices", "Item 0", "Item 1", "Item 2", "Item 3", "Item 4", "Item 5"]`, eachLine(out.Stdout, "data.name"))
	third, out := runJob(t, home, "reextract", second, "--fields", fieldsFile(t, `{"price": "b"}`), "--space", "SHOP")
	require.JSONEq(t, `["1", "100", "101", "102", "103", "104", "105"]`, eachLine(out.Stdout, "data.price"))
	requests, _ := list.traffic()
	require.Zero(t, requests)
	require.Regexp(t, third+` +reextract +done \S* +7 +7 +`+second+` +shop`, home.MustRun("jobs"))

	_, out = runJob(t, home, "refresh", third, "--only-changes")
	require.Empty(t, out.Stdout)
	require.Contains(t, out.Stderr, "Changes: 0 new, 0 changed, 7 same, 0 removed.")
	_, bodies := list.traffic()
	require.Zero(t, bodies)

	list.set(map[int]int{0: 7, 2: 8, 5: 9})
	fourth, out := runJob(t, home, "refresh", third, "--only-changes")
	require.JSONEq(t, fmt.Sprintf(`[["%s/item/0", "changed", "7"], ["%[1]s/item/2", "changed", "8"], ["%[1]s/item/5", "changed", "9"]]`, site),
		eachLine(out.Stdout, "[url,change,data.price]"))
	require.Len(t, gjson.Get(out.Stdout, "hash").Str, 32)
	_, bodies = list.traffic()
	require.Equal(t, 3, bodies)
	require.Equal(t, out.Stdout, home.MustRun("resume", fourth))

	monitor := strings.TrimSpace(home.MustRun("monitor", "--job", fourth, "--every", "3600"))
	require.Empty(t, home.MustRun("check", monitor))
	list.set(map[int]int{1: 50, 3: 0})
	changes := home.MustRun("check", monitor)
	require.JSONEq(t, fmt.Sprintf(`[["%s/item/1", "changed"], ["%[1]s/item/3", "removed"]]`, site), eachLine(changes, "[url,change]"))
	require.JSONEq(t, `{"price": {"old": "101", "new": "50"}}`, gjson.Get(changes, "fields").Raw)
	require.Equal(t, changes, home.MustRun("monitors", monitor))
	require.JSONEq(t, `["removed"]`, eachLine(home.MustRun("monitors", monitor, "--offset", "1"), "change"))
	require.Regexp(t, monitor+` +active +1 h +2 +6 +2 +shop`, home.MustRun("monitors"))
	require.Empty(t, home.MustRun("monitors", "--space", "other"))

	_, out = runJob(t, home, "refresh", fourth, "--only-changes")
	require.JSONEq(t, fmt.Sprintf(`{"index": 1, "url": "%s/item/3", "status": 404, "depth": 1, "format": "json", "change": "removed", "truncated": false}`, site),
		gjson.Get(out.Stdout, "..1").Raw)

	pagesOf := func(id string) int64 {
		return gjson.Get(home.MustRun("archive", "--json"), `holders.#(id=="`+id+`").pages`).Int()
	}
	require.Regexp(t, first+` +7 +\S+ (B|KiB) +shop +`+site, home.MustRun("archive"))
	requireFails(t, home.Run("archive", "drop", ""), "--all")
	requireFails(t, home.Run("archive", "drop", "j_unknown"), "j_unknown")
	require.Contains(t, home.Run("archive", "drop", first).Stderr, "7 kept pages were dropped.")
	require.Equal(t, []int64{0, 7, 7}, []int64{pagesOf(first), pagesOf(second), pagesOf(monitor)})
	home.MustRun("archive", "drop", "--all")
	require.JSONEq(t, `[0, []]`, gjson.Get(home.MustRun("archive", "--json"), "[bytes,holders]").Raw)
	_, out = runJob(t, home, "reextract", third)
	require.Contains(t, out.Stderr, "7 pages were no longer kept")

	home.MustRun("monitors", "cancel", monitor)
	require.Equal(t, "cancelled", gjson.Get(home.MustRun("monitors", "--json"), "state").Str)
	requireFails(t, home.Run("check", monitor), "cancelled")
}

func TestAMonitorStartsItsServerAndASlowCheckIsWaitedFor(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	list := newPriceList(1)
	monitor := strings.TrimSpace(home.MustRun("monitor", rig.Site(t, list)+"/item/0", "--every", "60", "--space", "shop", "--render", "never"))
	rig.Await(t, "the baseline", func() bool { return gjson.Get(home.MustRun("monitors", "--json"), "pages").Int() == 1 })

	list.set(map[int]int{0: 7})
	letGo, output := list.holdFrom(0), filepath.Join(t.TempDir(), "changes.jsonl")
	check := home.Start("check", monitor, "-o", output)
	check.AwaitLog("Waiting for the check")
	letGo()
	require.Zero(t, check.Wait())
	changes, err := os.ReadFile(output)
	require.NoError(t, err)
	require.Contains(t, gjson.GetBytes(changes, "diff").Str, "+It costs **7**.")
}

func TestCommandsThatGoBackToAJobSayWhatTheyLack(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	home, site, other := server.Home, rig.Site(t, newPriceList(1)), rig.Site(t, newPriceList(1))
	saved, out := runJob(t, home, "batch", site, other, "--space", "shop", "--render", "never")
	require.Equal(t, out.Stdout, home.MustRun("reextract", saved), "each origin of a batch counts as typed")
	server.Configure(args{"local_origins": []string{site}})
	private := server.Agent().Site("batch", args{"urls": []string{site}}).Data("job").Str

	for _, command := range [][]string{{"reextract"}, {"refresh"}, {"monitor", "--every", "60", "--job"}} {
		requireFails(t, home.Run(append(command, private)...), "private", "--space")
		requireFails(t, home.Run(append(command, "j_unknown")...), "j_unknown", "--space")
		requireFails(t, home.Run(append(command, saved, "--space", "other")...), `in the space "shop"`)
	}
	requireFails(t, home.Run("monitor", site, "--every", "60"), "--space")
	requireFails(t, home.Run("monitor", site, "--space", "shop"), "--every")
	requireFails(t, home.Run("monitor", site, "--job", saved, "--every", "60"), "either")
	for _, command := range [][]string{{"check"}, {"monitors"}, {"monitors", "cancel"}} {
		requireFails(t, home.Run(append(command, "m_unknown")...), "`swarmtab monitors` lists them")
	}
}
