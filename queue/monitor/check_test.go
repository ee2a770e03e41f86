package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
)

// watched is a site with a monitor that keeps no pages.
type watched struct {
	t        *testing.T
	url      string
	env      crawl.Env
	spec     crawl.Spec
	snapshot Snapshot
	note     string

	mu sync.Mutex
	// pages holds a body, or "fail" for a 403. Any other path gets fallback, or else a 404.
	pages    map[string]string
	fallback string
	asked    map[string]bool
}

func watch(t *testing.T, limit int) *watched {
	w := &watched{t: t}
	site := httptest.NewServer(w)
	t.Cleanup(site.Close)
	route, err := egress.NewGuard().Route(func() egress.Grants { return egress.Grants{Loopback: true} }, "")
	require.NoError(t, err)
	t.Cleanup(route.Close)
	w.url, w.env.Env = site.URL, load.Env{Route: route, Shared: load.NewShared(load.SharedConfig{})}
	t.Cleanup(w.env.Shared.Close)
	w.spec = crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{site.URL}, Limit: limit, Sitemap: "skip"}
	w.spec.Page.Format, w.spec.Page.Selector = "text", "p"
	return w
}

func (w *watched) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.asked[r.URL.Path] = true
	switch body := cmp.Or(w.pages[r.URL.Path], w.fallback); body {
	case "":
		http.NotFound(reply, r)
	case "fail":
		reply.WriteHeader(http.StatusForbidden)
	default:
		fmt.Fprint(reply, "<!doctype html><p>", body)
	}
}

func home(paths ...string) string {
	return `Home</p><a href="` + strings.Join(paths, `">Item</a><a href="`) + `">Item</a>`
}

// stored starts from a snapshot as the first release wrote it.
func (w *watched) stored(pages string) {
	require.NoError(w.t, json.Unmarshal([]byte(`{"pages": `+strings.ReplaceAll(pages, `"/`, `"`+w.url+"/")+`}`), &w.snapshot))
}

func (w *watched) logIn() {
	w.env.Identity.Login.Cookies = []identity.Cookie{{Name: "session", Value: "1", Domain: "127.0.0.1", Path: "/"}}
}

type collection struct{ Collection }

func (*collection) Restore(context.Context) (crawl.Head, [][]byte, error) {
	return crawl.Head{}, nil, nil
}

func (*collection) Room(context.Context) (int64, error) { return 1 << 30, nil }

func (c *collection) Append(_ context.Context, checkpoint crawl.Checkpoint) error {
	c.Head, c.Segments = checkpoint.Head, append(c.Segments, checkpoint.URLs)
	for _, row := range checkpoint.Rows {
		c.Rows = append(c.Rows, row)
	}
	return nil
}

// check runs a check of those pages.
func (w *watched) check(pages map[string]string) (changes []string) {
	w.mu.Lock()
	w.pages, w.asked = pages, map[string]bool{}
	w.mu.Unlock()
	outcome, err := Check(w.spec, w.snapshot, func(spec crawl.Spec, onChange func(string, crawl.Earlier)) (_ Collection, err error) {
		w.env.OnChange = onChange
		plan, err := crawl.Compile(spec, crawl.Limits{})
		require.NoError(w.t, err)
		var log collection
		log.Stop, err = crawl.Run(w.t.Context(), plan, w.env, &log)
		return log.Collection, err
	})
	require.NoError(w.t, err)
	w.snapshot, w.note = outcome.Snapshot, outcome.Note
	for _, change := range outcome.Changes {
		changes = append(changes, change.Change+" "+strings.TrimPrefix(change.URL, w.url))
	}
	return changes
}

func TestAPageThatFailedAtFirstIsNotNewLater(t *testing.T) {
	w := watch(t, 9)
	w.check(map[string]string{"/": "fail"})
	require.Nil(t, w.snapshot.Pages, "a check that read nothing is no baseline")
	assert.Empty(t, w.check(map[string]string{"/": home("/b"), "/b": "fail"}))
	assert.Empty(t, w.check(map[string]string{"/": home("/b"), "/b": "B"}))
	assert.Equal(t, []string{"changed /b"}, w.check(map[string]string{"/": home("/b"), "/b": "C"}))
}

func TestABaselineFromAnotherEditionIsRenewedPageByPage(t *testing.T) {
	w, start := watch(t, 9), home("/a", "/down", "/gone", "/b")
	w.stored(`{"/": {"text": "Home"}, "/a": {"text": "old"}, "/down": {"text": "old", "edition": "0123"}, "/gone": {"text": "old"}}`)

	assert.Equal(t, []string{"new /b", "removed /gone"}, w.check(map[string]string{"/": start, "/a": "new", "/down": "fail", "/b": "new"}))
	assert.Contains(t, w.note, "so it was renewed. Not reported as changed are the pages that differed from it: 1.")
	assert.Equal(t, []string{"changed /a"}, w.check(map[string]string{"/": start, "/a": "newer", "/down": "new", "/b": "new"}))
	assert.Equal(t, []string{"changed /down"}, w.check(map[string]string{"/": start, "/a": "newer", "/down": "newer", "/b": "new"}))
	assert.Empty(t, w.note)
}

func TestAListingThatKeepsMovingDoesNotGrowTheSnapshot(t *testing.T) {
	const limit, spare = 60, 100
	w := watch(t, limit)
	w.fallback = "Entry"
	for check := range 5 {
		var entries []string
		for i := range limit {
			entries = append(entries, fmt.Sprint("/", check, "-", i))
		}
		for _, change := range w.check(map[string]string{"/": home(entries...)}) {
			assert.Regexp(t, "^new ", change)
		}
	}
	assert.Len(t, w.snapshot.Pages, 2*limit+spare)
	assert.Contains(t, w.note, "no longer watched")
}

func TestPagesWatchedBeforeALoginAreNeitherAskedForNorRemoved(t *testing.T) {
	for _, limit := range []int{1, 9} {
		w := watch(t, limit)
		w.stored(`{"/": {"text": "Home"}, "/files/1/delete": {}, "/files/2": {}}`)
		w.logIn()
		assert.NotContains(t, strings.Join(w.check(map[string]string{"/": home("/files/1/delete", "/more"), "/more": "More"}), " "), "/files")
		assert.False(t, w.asked["/files/1/delete"] || w.asked["/files/2"])
		assert.Len(t, w.snapshot.Pages, min(limit, 2))
		assert.Contains(t, w.note, "skipped 1 links that may act")
	}
}

func TestAFailedFirstCheckWithALoginKeepsTheBaseline(t *testing.T) {
	w := watch(t, 5)
	w.stored(`{"/": {"text": "Home"}, "/lamp": {"text": "41.50"}}`)
	before := w.snapshot.Pages
	w.logIn()
	assert.Empty(t, w.check(map[string]string{"/": "fail"}))
	assert.Equal(t, before, w.snapshot.Pages)
	assert.False(t, w.asked["/lamp"])
}

func TestAChangeIsReportedWhenThePagesURLIsSpelledAnotherWay(t *testing.T) {
	w := watch(t, 9)
	w.spec.IgnoreQuery = true
	w.check(map[string]string{"/": home("/p?v=1"), "/p": "10"})
	assert.Equal(t, []string{"changed /p?v=2"}, w.check(map[string]string{"/": home("/p?v=2"), "/p": "12"}))
	assert.Empty(t, w.note)
	assert.Equal(t, []string{"removed /p?v=2"}, w.check(map[string]string{"/": home("/p?v=3")}))
	assert.Len(t, w.snapshot.Pages, 1)
}
