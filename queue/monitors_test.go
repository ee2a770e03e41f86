package queue

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// livingSite has pages that a test edits. The body "500" fails with that status.
type livingSite struct {
	mu        sync.Mutex
	pages     map[string]string
	unchanged int
}

func (s *livingSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body := s.pages[r.URL.Path]
	tag := fmt.Sprintf(`"%d"`, crc32.ChecksumIEEE([]byte(body)))
	switch {
	case body == "":
		http.NotFound(w, r)
	case body == "500":
		w.WriteHeader(http.StatusInternalServerError)
	case r.Header.Get("If-None-Match") == tag:
		s.unchanged++
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("ETag", tag)
		fmt.Fprint(w, "<!doctype html>", body)
	}
}

// edit applies pairs of path and body, and returns how many 304s were given since the last edit.
func (s *livingSite) edit(pairs ...string) (unchanged int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := 0; i < len(pairs); i += 2 {
		s.pages[pairs[i]] = pairs[i+1]
	}
	unchanged, s.unchanged = s.unchanged, 0
	return unchanged
}

func linksTo(paths ...string) string {
	return `<a href="` + strings.Join(paths, `">page</a> <a href="`) + `">page</a>`
}

// watch is a monitor under test.
type watch struct {
	in     *installation
	id     string
	url    string
	checks int
	seen   int
}

// next brings the next check forward, and returns what it found.
func (w *watch) next(p *instance, a Agent) (summary []string, changes []monitor.Change) {
	w.checks++
	river := queuetest.RiverOf(p.t, w.in.db)
	var page ChangePage
	eventually(p.t, "the monitor checks", func() bool {
		river.RunScheduled(int64(w.checks))
		var err error
		page, err = p.Monitors.Changes(p.t.Context(), a, w.id, w.seen, 0)
		require.NoError(p.t, err)
		return page.Checks == w.checks
	})
	w.seen = page.ChangeCount
	for _, change := range page.Changes {
		summary = append(summary, change.Change+" "+strings.TrimPrefix(change.URL, w.url))
	}
	return summary, page.Changes
}

func TestAMonitorReportsWhatChangedAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	site := &livingSite{pages: map[string]string{"/": linksTo("/a", "/b", "/c", "/d"), "/a": "<h1>Lamp</h1><b>10</b>", "/b": "<h1>Bowl</h1>", "/c": "<h1>Cup</h1>", "/d": "<h1>Dish</h1>"}}
	in := install(t)
	p, w := in.serve(), &watch{in: in, url: serveSite(t, site)}
	a := p.agent("ada", "work")
	spec := crawl.Spec{URLs: []string{w.url}, Limit: 10}
	spec.Page.Fields = json.RawMessage(`{"name": "h1", "price": "b"}`)
	status, err := p.Monitors.Create(t.Context(), a, spec, 3600, nil)
	require.NoError(t, err)
	w.id = status.Monitor
	summary, _ := w.next(p, a)
	assert.Empty(t, summary, "the first check is the baseline")

	eventually(t, "the next check is scheduled", func() bool { return len(p.process.runs.list()) == 0 })
	p.kill(in)
	p = in.serve()
	assert.True(t, p.Busy(t.Context()))
	site.edit("/", linksTo("/a", "/b", "/d", "/e"), "/a", "<h1>Lamp</h1><b>12</b>", "/b", "500", "/c", "", "/e", "<h1>Ewer</h1>")
	summary, changes := w.next(p, a)
	require.Equal(t, []string{"changed /a", "new /e", "removed /c"}, summary, "a failed fetch is not a removal")
	assert.Equal(t, map[string]monitor.Values{"price": {Old: []byte(`"10"`), New: []byte(`"12"`)}}, changes[0].Fields)
	assert.Equal(t, 1, site.edit("/", "500"), "the one page that stayed the same was not downloaded")

	summary, _ = w.next(p, a)
	assert.Empty(t, summary, "pages behind a failed one are not removed")

	site.edit("/", linksTo("/a", "/b", "/e"), "/b", "<h1>Bowl</h1>")
	summary, _ = w.next(p, a)
	assert.Equal(t, []string{"removed /d"}, summary, "a page that nothing links to has left the site")

	_, err = p.Monitors.Cancel(t.Context(), p.agent("eve", "other"), w.id)
	queuetest.RequireCode(t, errcode.NotFound, err)
	_, err = p.Monitors.Cancel(t.Context(), a, w.id)
	require.NoError(t, err)
	assert.False(t, p.Busy(t.Context()))
	page, err := p.Monitors.Changes(t.Context(), a, w.id, 1, 2)
	require.NoError(t, err)
	assert.Equal(t, "cancelled", page.State)
	assert.Len(t, page.Changes, 2)
	assert.Equal(t, new(3), page.NextOffset)
}

func TestOnePageThatAsksForALongPauseStopsOneCheck(t *testing.T) {
	t.Parallel()
	in, site := install(t), &livingSite{pages: map[string]string{"/": linksTo("/busy", "/a"), "/a": "Lamp"}}
	p, w := in.serve(), &watch{in: in, url: serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/busy" {
			site.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusServiceUnavailable)
	}))}
	a := p.agent("ada", "work")
	status, err := p.Monitors.Create(t.Context(), a, crawl.Spec{URLs: []string{w.url}, Limit: 10}, 3600, nil)
	require.NoError(t, err)
	w.id = status.Monitor
	for _, note := range []string{"asked for no requests until", "1 of 3 pages could not be read"} {
		w.next(p, a)
		page, err := p.Monitors.Changes(t.Context(), a, w.id, 0, 0)
		require.NoError(t, err)
		assert.Contains(t, page.Note, note)

		eventually(t, "the next check is scheduled", func() bool { return len(p.process.runs.list()) == 0 })
		p.stop() // a new process knows of no pause, as if it had passed
		p = in.serve()
	}
}

func TestAMonitorOfTextGivesADiff(t *testing.T) {
	t.Parallel()
	site := &livingSite{pages: map[string]string{"/": "<p>Open on Monday</p><p>Ring the bell</p>"}}
	in := install(t)
	p, w := in.serve(), &watch{in: in, url: serveSite(t, site)}
	a := p.agent("ada", "work")
	status, err := p.Monitors.Create(t.Context(), a, crawl.Spec{URLs: []string{w.url}}, 3600, nil)
	require.NoError(t, err)
	w.id = status.Monitor
	w.next(p, a)
	site.edit("/", "<p>Open on Friday</p><p>Ring the bell</p>")
	_, changes := w.next(p, a)
	require.Len(t, changes, 1)
	assert.Contains(t, changes[0].Diff, "-Open on Monday\n+Open on Friday\n")
	site.edit("/", "")
	summary, _ := w.next(p, a)
	assert.Equal(t, []string{"removed /"}, summary)
}

func TestACheckThatDiedWithItsProcessIsRunAgain(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 10, 0)
	p := in.serve()
	a := p.agent("ada", "work")
	_, err := p.Monitors.Create(t.Context(), a, shop.spec(), 3600, nil)
	require.NoError(t, err)
	eventually(t, "it has begun", func() bool { return shop.Hits()["/"] > 0 })
	p.kill(in)
	shop.Lift()
	p = in.serve(quickly)
	eventually(t, "River's scheduler runs it", func() bool {
		list, err := p.Monitors.List(t.Context(), a, 0, 0)
		require.NoError(t, err)
		return list.Monitors[0].Pages == 10
	})
}

func TestAMonitorNeedsASpaceAndAMinute(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 3, noBarrier).spec()
	_, err := p.Monitors.Create(t.Context(), p.agent("ada", ""), spec, 60, nil)
	require.ErrorContains(t, err, "space use")
	_, err = p.Monitors.Create(t.Context(), p.agent("ada", "work"), spec, 59, nil)
	require.ErrorContains(t, err, "every")
}

func TestAMonitorThatNobodyCanCheckSaysSo(t *testing.T) {
	t.Parallel()
	p := install(t).serve(workers(0))
	status, err := p.Monitors.Create(t.Context(), p.agent("ada", "work"), openShop(t, 3, noBarrier).spec(), 60, nil)
	require.NoError(t, err)
	require.Contains(t, status.Note, "no `swarmtab worker` is connected")
}

func (p *instance) check(a Agent, id, origin string) (summary []string, page Checked) {
	p.t.Helper()
	page, err := p.Monitors.Check(p.t.Context(), a, id, ample)
	require.NoError(p.t, err)
	require.True(p.t, page.Finished)
	for _, change := range page.Changes {
		summary = append(summary, change.Change+" "+strings.TrimPrefix(change.URL, origin))
	}
	return summary, page
}

func TestAMonitorStartsFromAJob(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{crawl.KindCrawl, crawl.KindBatch} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			site := &livingSite{pages: map[string]string{"/": linksTo("/a", "/b", "/c"), "/a": "<b>10</b>", "/b": "<b>20</b>", "/c": "<b>30</b>"}}
			in, url := install(t), serveSite(t, site)
			p := in.serve()
			a := p.agent("ada", "work")
			spec := crawl.Spec{Kind: kind, URLs: []string{url}, Page: crawl.PageOptions{MaxAge: 600}}
			if kind == crawl.KindBatch {
				spec.URLs = append(spec.URLs, url+"/a", url+"/b", url+"/./c")
			}
			spec.Page.Fields = json.RawMessage(`{"price": "b"}`)
			job := p.finish(a, spec).Job
			p.must(p.Jobs.Release(t.Context(), a, job, 2))
			spec, err := p.Monitors.Baseline(t.Context(), a, job)
			require.NoError(t, err)
			m, err := p.Monitors.Create(t.Context(), a, spec, 3600, nil)
			require.NoError(t, err)
			assert.Equal(t, 4, m.Pages)
			require.NoError(t, p.Jobs.Delete(t.Context(), a, job))

			site.edit("/a", "<b>12</b>", "/c", "")
			summary, page := p.check(a, m.Monitor, url)
			require.Equal(t, []string{"changed /a", "removed /c"}, summary)
			assert.Equal(t, map[string]monitor.Values{"price": {Old: []byte(`"10"`), New: []byte(`"12"`)}}, page.Changes[0].Fields, "its released row is read again")
			assert.Contains(t, gjson.GetBytes(page.Changes[0].Row, "text").Str, `"data":{"price":"12"}`)
			assert.JSONEq(t, `"30"`, string(page.Changes[1].Fields["price"].Old))
			assert.Equal(t, 2, site.edit())

			pieces := queuetest.Value[int](t, in.db, `SELECT count(*) FROM kept_pieces`)
			summary, page = p.check(a, m.Monitor, url)
			assert.Equal(t, []any{[]string(nil), 2, 3}, []any{summary, page.Checks, site.edit()})
			assert.Equal(t, pieces, queuetest.Value[int](t, in.db, `SELECT count(*) FROM kept_pieces`), "no body is written again")
			assert.Equal(t, 1, queuetest.Value[int](t, in.db, `SELECT count(*) FROM shelves`))
			eventually(t, "only the next check waits", func() bool {
				return queuetest.Value[int](t, in.db, `SELECT count(*) FROM river_job WHERE state = 'scheduled'`) == 1
			})
			p.requireNoOrphans()

			_, err = p.Monitors.Cancel(t.Context(), a, m.Monitor)
			require.NoError(t, err)
			assert.Zero(t, p.usage().Bytes)
			_, err = p.Monitors.Check(t.Context(), a, m.Monitor, 0)
			assert.ErrorContains(t, err, "cancelled")
		})
	}
}

func TestACheckAskedForDuringAnotherFollowsIt(t *testing.T) {
	t.Parallel()
	p, shop := install(t).serve(), openShop(t, 10, 0)
	a := p.agent("ada", "work")
	m, err := p.Monitors.Create(t.Context(), a, shop.spec(), 3600, nil)
	require.NoError(t, err)
	eventually(t, "it has begun", func() bool { return shop.Hits()["/"] > 0 })
	for range 3 {
		checked, err := p.Monitors.Check(t.Context(), a, m.Monitor, 0)
		require.NoError(t, err)
		assert.Equal(t, []any{false, 2}, []any{checked.Finished, checked.Check})
	}
	shop.Lift()
	eventually(t, "both are done, and no other is due", func() bool {
		page, err := p.Monitors.Changes(t.Context(), a, m.Monitor, 0, 0)
		return err == nil && page.Checks == 2 && time.Until(*page.NextAt) > time.Minute
	})
}
