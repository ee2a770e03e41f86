package crawl_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

// failing serves a list of pages, and fails everything for a while once a chosen one is asked for.
type failing struct {
	site    pages
	from    string
	outage  time.Duration
	fail    http.HandlerFunc
	downFor atomic.Pointer[time.Time]
	// refused counts the requests that failed.
	refused atomic.Int64
}

func newFailing(count int, from string, outage time.Duration, fail http.HandlerFunc) *failing {
	f := &failing{site: pages{"/": links(numbered("/p", count)...)}, from: from, outage: outage, fail: fail}
	for _, path := range numbered("/p", count) {
		f.site[path] = path
	}
	return f
}

func (f *failing) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == f.from {
		f.downFor.CompareAndSwap(nil, new(time.Now().Add(f.outage)))
	}
	if until := f.downFor.Load(); until != nil && time.Now().Before(*until) {
		f.refused.Add(1)
		f.fail(w, r)
		return
	}
	f.site.ServeHTTP(w, r)
}

func (f *failing) recover() { f.downFor.Store(new(time.Now())) }

func TestAnOutagePausesAndSpoilsNoRow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from string
		fail http.HandlerFunc
	}{
		"many pages left": {"/p10", hangUp}, "three pages left": {"/p57", hangUp},
		"502": {"/p10", reply(http.StatusBadGateway, "")}, "503": {"/p10", reply(http.StatusServiceUnavailable, "")},
		"521": {"/p57", reply(521, "")}, "429": {"/p10", reply(http.StatusTooManyRequests, "")},
		"from the sitemap on": {"/sitemap.xml", reply(http.StatusBadGateway, "")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := newFailing(60, c.from, time.Hour, c.fail)
			r, spec, log := newRig(t), crawlOf(serve(t, site).URL), &memoryLog{}
			for range 2 {
				res := r.resume(spec, log)
				assert.Equal(t, crawl.StopNetwork, res.stop)
				assert.Zero(t, res.Failed)
				assert.Zero(t, res.RetryAt)
				assert.Contains(t, res.Note, "esume")
			}
			site.recover()
			res := r.resume(spec, log)
			assert.Equal(t, []any{crawl.StopExhausted, 61, ""}, []any{res.stop, res.Complete, res.Note})
		})
	}
}

func TestTheNoteOnASitemapOutlastsAPause(t *testing.T) {
	t.Parallel()
	site := newFailing(3, "/p1", time.Hour, hangUp)
	site.site["/sitemap.xml"] = file("text/xml", "<urlset><url><loc>http://[bad</loc></url></urlset>")
	r, spec, log := newRig(t), crawlOf(serve(t, site).URL), &memoryLog{}
	require.Equal(t, crawl.StopNetwork, r.resume(spec, log).stop)
	site.recover()
	assert.Contains(t, r.resume(spec, log).Note, "was not read in full")
}

func TestABriefOutageIsRiddenOut(t *testing.T) {
	t.Parallel()
	res := newRig(t).run(crawlOf(serve(t, newFailing(60, "/p10", 600*time.Millisecond, hangUp)).URL))
	assert.Equal(t, []any{crawl.StopExhausted, 61}, []any{res.stop, res.Complete})
}

func TestAnOutageThatEndsDuringARestSpoilsNoRow(t *testing.T) {
	t.Parallel()
	site := newFailing(3, "/p1", time.Hour, nil)
	site.fail = func(w http.ResponseWriter, r *http.Request) {
		if site.refused.Load() == 2 {
			site.recover()
		}
		reply(http.StatusServiceUnavailable, "", "Retry-After", "0.1")(w, r)
	}
	spec := crawlOf(serve(t, site).URL)
	r := newRig(t)
	r.env.Window = 1
	res := r.run(spec)
	assert.Equal(t, []any{crawl.StopExhausted, 4}, []any{res.stop, res.Complete})
}

func TestManyBrokenPagesOnALiveSiteAreRows(t *testing.T) {
	t.Parallel()
	for _, fail := range []http.HandlerFunc{hangUp, reply(http.StatusBadGateway, "")} {
		site := pages{"/": links(numbered("/p", 30)...)}
		for _, path := range numbered("/p", 30) {
			site[path] = fail
		}
		res := newRig(t).run(crawlOf(serve(t, site).URL))
		assert.Equal(t, []any{crawl.StopExhausted, 30}, []any{res.stop, res.Failed})
	}
}

func TestAStartURLThatNeverWorkedShowsNoOutage(t *testing.T) {
	t.Parallel()
	broken := reply(http.StatusInternalServerError, "")
	s := serve(t, pages{"/": broken, "/a": broken, "/b": "b", "/sitemap.xml": file("text/plain", "http://$HOST/a\nhttp://$HOST/b")})
	res := newRig(t).run(crawlOf(s.URL))
	assert.Equal(t, []any{crawl.StopExhausted, 2, 1}, []any{res.stop, res.Failed, res.Complete})
}

func TestALongRetryAfterPausesACrawlUntilThen(t *testing.T) {
	t.Parallel()
	for _, from := range []string{"/robots.txt", "/", "/sitemap.xml", "/p10"} {
		t.Run(from, func(t *testing.T) {
			t.Parallel()
			site := newFailing(200, from, time.Hour, reply(http.StatusTooManyRequests, "", "Retry-After", "3600"))
			r, spec, log := newRig(t), crawlOf(serve(t, site).URL), &memoryLog{}
			spec.Limit = 201
			res := r.resume(spec, log)
			assert.Equal(t, []any{crawl.StopNetwork, 0}, []any{res.stop, res.Failed})
			assert.WithinDuration(t, time.Now().Add(time.Hour), res.RetryAt, time.Minute)

			other := r.run(spec)
			assert.Equal(t, crawl.StopNetwork, other.stop)
			assert.WithinDuration(t, res.RetryAt, other.RetryAt, time.Minute)
			assert.Contains(t, r.scrape(spec.URLs[0], crawl.PageOptions{}).Error.Message, "asked for no requests until")
			assert.LessOrEqual(t, site.refused.Load(), int64(8), "only the requests that were already open")

			site.recover()
			res = r.resume(spec, log)
			assert.Equal(t, []any{crawl.StopExhausted, 201, time.Time{}}, []any{res.stop, res.Complete, res.RetryAt})
		})
	}
}

func TestALongRetryAfterFromAllButTheStartURLFailsNoRow(t *testing.T) {
	t.Parallel()
	site := pages{"/": links(numbered("/p", 50)...)}
	for _, path := range numbered("/p", 50) {
		site[path] = reply(http.StatusTooManyRequests, "", "Retry-After", "3600")
	}
	r, spec, log := newRig(t), crawlOf(serve(t, site).URL), &memoryLog{}
	for range 3 {
		res := r.resume(spec, log)
		assert.Equal(t, []any{crawl.StopNetwork, 1}, []any{res.stop, res.Rows})
		assert.NotZero(t, res.RetryAt)
	}
}

func TestOneURLThatAlwaysAsksForALongPauseStopsACrawlOnce(t *testing.T) {
	t.Parallel()
	for path, failed := range map[string]int{"/p5": 1, "/p39": 1, "/sitemap.xml": 0} {
		site := newFailing(40, "", 0, nil).site
		site[path] = reply(http.StatusServiceUnavailable, "", "Retry-After", "3600")
		r, spec, log := newRig(t), crawlOf(serve(t, site).URL), &memoryLog{}
		assert.Equal(t, crawl.StopNetwork, r.resume(spec, log).stop, path)
		res := r.resume(spec, log)
		assert.Equal(t, []any{crawl.StopExhausted, 41, failed}, []any{res.stop, res.Rows, res.Failed}, path)
	}
}

func TestASitemapOnAnotherHostCannotPauseACrawl(t *testing.T) {
	t.Parallel()
	other := serve(t, reply(http.StatusServiceUnavailable, "", "Retry-After", "3600"))
	res := newRig(t).run(crawlOf(serve(t, pages{"/": "home", "/robots.txt": file("text/plain", "Sitemap: "+other.URL+"/s.xml")}).URL))
	assert.Equal(t, []any{crawl.StopExhausted, 1}, []any{res.stop, res.Complete})
	assert.Contains(t, res.Note, "/s.xml was not read in full")
}

func TestALongRetryAfterFailsABatchsOtherPagesOnThatHostUnasked(t *testing.T) {
	t.Parallel()
	site := newFailing(20, "/p0", time.Hour, reply(http.StatusServiceUnavailable, "", "Retry-After", "3600"))
	site.downFor.Store(new(time.Now().Add(time.Hour)))
	urls := append(numbered(serve(t, site).URL+"/p", 20), serve(t, pages{"/": "fine"}).URL)
	res := newRig(t).run(crawl.Spec{Kind: crawl.KindBatch, URLs: urls, Concurrency: 1})
	require.Equal(t, []any{crawl.StopExhausted, 20, 1}, []any{res.stop, res.Failed, res.Complete})
	assert.EqualValues(t, 1, site.refused.Load())
	for _, row := range res.rows[:20] {
		assert.Contains(t, row.Error.Message, map[int]string{503: "asked for a pause of 1h0m0s", 0: "so none was sent"}[row.Status])
	}
}
