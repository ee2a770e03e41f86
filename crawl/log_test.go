package crawl_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// tangle is a random site of links, redirects, dead ends and forbidden pages. Its
// seed decides every answer, but not how long an answer takes.
type tangle struct{ seed, size atomic.Uint64 }

func (s *tangle) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(rand.N(time.Millisecond))
	number, _ := strconv.ParseUint(r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:], 10, 64)
	random := rand.New(rand.NewPCG(s.seed.Load(), number))
	somewhere := func() string {
		n := random.Uint64N(s.size.Load())
		return fmt.Sprintf("/%s/%d", []string{"a", "a", "a", "b", "b", "c", "private"}[n%7], n+1)
	}
	switch kind := random.IntN(10); {
	case r.URL.Path == "/robots.txt":
		file("text/plain", "User-agent: *\nDisallow: /private")(w, r)
	case r.URL.Path == "/sitemap.xml":
		file("text/plain", "http://$HOST"+somewhere())(w, r)
	case number > 0 && kind == 0:
		http.NotFound(w, r)
	case number > 0 && kind <= 2:
		redirect(somewhere())(w, r)
	default:
		html := fmt.Sprintf("<h1>Page %d</h1>", number)
		for range 1 + random.IntN(6) {
			html += fmt.Sprintf(`<a rel="%s" href="%s">link</a>`, []string{"", "", "", "next"}[random.IntN(4)], somewhere())
		}
		writeHTML(w, html)
	}
}

var errCrash = errors.New("crash")

func TestRowsAreTheSameWhateverHappensOnTheWay(t *testing.T) {
	t.Parallel()
	site := &tangle{}
	url, r := serve(t, site).URL, newRig(t)
	rapid.Check(t, func(rt *rapid.T) {
		site.seed.Store(rapid.Uint64().Draw(rt, "seed"))
		site.size.Store(rapid.SampledFrom([]uint64{8, 30, 200}).Draw(rt, "size"))
		spec := crawlOf(url)
		spec.Limit = rapid.SampledFrom([]int{25, 40, 7, 1}).Draw(rt, "limit")
		spec.Depth = new(rapid.SampledFrom([]int{10, 3, 1}).Draw(rt, "depth"))
		spec.Keep = rapid.SampledFrom([][]string{nil, {"^/a/"}}).Draw(rt, "keep")

		calm := &memoryLog{}
		r.env.Window = 0
		wantStop, err := r.try(t.Context(), spec, calm)
		require.NoError(rt, err)

		troubled := &memoryLog{}
		for crashes := rapid.IntRange(0, 4).Draw(rt, "crashes"); ; crashes-- {
			spec.Concurrency = rapid.IntRange(1, 16).Draw(rt, "concurrency")
			r.env.Window = rapid.SampledFrom([]int{2, 5, 1, 0}).Draw(rt, "window")
			ctx, cancel := context.WithCancel(t.Context())
			left, clean := rapid.IntRange(0, 8).Draw(rt, "checkpoints"), rapid.Bool().Draw(rt, "clean")
			troubled.before = func(crawl.Checkpoint) error {
				if left--; left >= 0 || crashes <= 0 {
					return nil
				}
				if cancel(); clean {
					return nil
				}
				return errCrash
			}
			stop, err := r.try(ctx, spec, troubled)
			cancel()
			if err == nil {
				require.Equal(rt, wantStop, stop)
				break
			}
			require.True(rt, errors.Is(err, errCrash) || errors.Is(err, context.Canceled), err)
		}
		require.Equal(rt, calm.rows, troubled.rows)
		require.Equal(rt, calm.Head(), troubled.Head())
	})
}

func TestACrashCostsNoMoreThanTheWindow(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 200}
	r, spec := newRig(t), shopSpec(serve(t, shop).URL, shop.Pages)
	r.env.Window = 20
	log := &memoryLog{before: func(c crawl.Checkpoint) error {
		if c.Head.Rows > 100 {
			return errCrash
		}
		return nil
	}}
	_, err := r.try(t.Context(), spec, log)
	require.ErrorIs(t, err, errCrash)
	log.before = nil
	assert.Len(t, r.resume(spec, log).rows, shop.Pages)

	hits, refetched := shop.Hits(), 0
	for _, path := range shop.Paths() {
		refetched += hits[path] - 1
	}
	assert.LessOrEqual(t, refetched, r.env.Window)
}

func TestRetentionPausesAndDropsNoRow(t *testing.T) {
	t.Parallel()
	r, spec := newRig(t), crawlOf(serve(t, &sitetest.Shop{Pages: 60}).URL)
	whole := r.run(spec)

	const step = 150_000
	log := &memoryLog{bound: step}
	res := r.resume(spec, log)
	assert.Equal(t, crawl.StopRetention, res.stop)
	assert.Positive(t, res.Pending)
	for res.stop == crawl.StopRetention {
		require.LessOrEqual(t, log.bytes, log.bound)
		log.bound += step
		res = r.resume(spec, log)
	}
	assert.Equal(t, whole, res)
}

func TestAPromptReleaseAvoidsThePause(t *testing.T) {
	t.Parallel()
	log := &memoryLog{bound: 50_000}
	log.before = func(c crawl.Checkpoint) error {
		log.bound += int64(len(bytes.Join(c.Rows, nil)))
		return nil
	}
	res := newRig(t).resume(crawlOf(serve(t, &sitetest.Shop{Pages: 60}).URL), log)
	assert.Equal(t, []any{crawl.StopExhausted, 60}, []any{res.stop, res.Rows})
}

func TestAMissingSegmentIsRefused(t *testing.T) {
	t.Parallel()
	r, spec, log := newRig(t), crawlOf(serve(t, &sitetest.Shop{Pages: 10}).URL), &memoryLog{}
	r.env.Window, r.env.NoLookAhead = 1, true // so that each page has a segment
	r.resume(spec, log)
	log.segments = append(log.segments[:3:3], log.segments[4:]...)
	_, err := r.try(t.Context(), spec, log)
	assert.ErrorContains(t, err, "cannot be read")
}
