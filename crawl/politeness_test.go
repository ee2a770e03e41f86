package crawl_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestRetryAfterRestsTheHost(t *testing.T) {
	t.Parallel()
	for name, retryAfter := range map[string]func() string{
		"seconds": func() string { return "1" },
		"date":    func() string { return time.Now().Add(2 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var refused atomic.Pointer[time.Time]
			page := func(w http.ResponseWriter, r *http.Request) {
				if refused.CompareAndSwap(nil, new(time.Now())) {
					reply(http.StatusTooManyRequests, "", "Retry-After", retryAfter())(w, r)
					return
				}
				assert.GreaterOrEqual(t, time.Since(*refused.Load()), time.Second)
				writeHTML(w, "fine")
			}
			spec := crawlOf(serve(t, pages{"/": links("/a", "/b"), "/a": page, "/b": page}).URL)
			spec.Concurrency = 1
			assert.Equal(t, 3, newRig(t).run(spec).Complete)
		})
	}
}

func TestDelaysSpaceRequestsOut(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		robots  string
		delayMS int
	}{"delay_ms": {"", 150}, "Crawl-delay": {"User-agent: *\nCrawl-delay: 0.15", 0}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			spec := crawlOf(serve(t, pages{"/robots.txt": file("text/plain", c.robots), "/": links(numbered("/p", 5)...)}).URL)
			spec.DelayMS = c.delayMS
			began := time.Now()
			assert.Len(t, newRig(t).run(spec).rows, 6)
			assert.GreaterOrEqual(t, time.Since(began), 5*150*time.Millisecond)
		})
	}
}

func TestJobsShareAHostsConcurrency(t *testing.T) {
	t.Parallel()
	var open atomic.Int32
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		assert.LessOrEqual(t, open.Add(1), int32(3))
		time.Sleep(5 * time.Millisecond)
		open.Add(-1)
		writeHTML(w, links(numbered("/p", 30)...))
	}))
	r, spec := newRig(t), crawlOf(s.URL)
	spec.Concurrency = 3
	var jobs sync.WaitGroup
	for range 3 {
		jobs.Go(func() {
			_, err := r.try(t.Context(), spec, &memoryLog{})
			assert.NoError(t, err)
		})
	}
	jobs.Wait()
}

func TestAScrapeDoesNotWaitBehindACrawl(t *testing.T) {
	t.Parallel()
	stuck := make(chan struct{}, 100)
	site := pages{"/": links(numbered("/p", 40)...), "/wanted": "wanted"}
	for _, path := range numbered("/p", 40) {
		site[path] = func(_ http.ResponseWriter, r *http.Request) {
			stuck <- struct{}{}
			<-r.Context().Done()
		}
	}
	s, r, log := serve(t, site), newRig(t), &memoryLog{}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		spec := crawlOf(s.URL)
		spec.Page.SiteEvidence = new(false) // or the first row would wait for the stuck pages
		_, err := r.try(ctx, spec, log)
		ended <- err
	}()
	for range 8 {
		<-stuck
	}
	assert.Contains(t, r.scrape(s.URL+"/wanted", crawl.PageOptions{}).Text, "wanted")
	assert.Empty(t, stuck, "the crawl is still held at its concurrency")

	cancel()
	assert.ErrorIs(t, <-ended, context.Canceled)
	assert.Len(t, log.rows, 1, "an interrupted page is no row")
}
