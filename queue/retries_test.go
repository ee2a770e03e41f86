package queue

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

func TestALongRetryAfterGivesRetryAtAndResumeAsksAgain(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		var served atomic.Int64
		shop := &sitetest.Shop{Pages: 60}
		url := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1) == 20 {
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			shop.ServeHTTP(w, r)
		}))
		job := p.must(p.Jobs.Submit(t.Context(), a, crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{url}}, Terms{Detach: a.Space != ""})).Job
		status := p.await(a, job, ledger.Paused, "network")
		assert.WithinDuration(t, time.Now().Add(time.Hour), status.RetryAt, time.Minute)
		assert.Equal(t, status.Detached, p.Busy(t.Context()), "a server stays up for a job that will go on")
		require.NoError(t, p.runner.retryDue(t.Context()))
		assert.Equal(t, ledger.Paused, p.look(a, job).State)

		p.must(p.Jobs.Resume(t.Context(), a, job))
		status = p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, []any{60, time.Time{}}, []any{status.Complete, status.RetryAt})
	})
}

func TestADetachedJobWaitsLongerEachTimeUntilItGetsOn(t *testing.T) {
	log, job := &jobLog{run: &run{}}, ledger.Job{Control: ledger.Control{Detached: true}}
	var waits []time.Duration
	for i := range 9 {
		log.run.progressed.Store(i == 8)
		require.NoError(t, log.pausingForSite()(&job))
		assert.WithinDuration(t, time.Now().Add(job.RetryWait), job.RetryAt, 2*time.Second)
		waits = append(waits, job.RetryWait/time.Second)
	}
	assert.Equal(t, []time.Duration{5, 10, 20, 40, 80, 160, 300, 300, 5}, waits)

	move(&job, ledger.Paused, reasonRequested, "")
	assert.Zero(t, job.RetryAt, "a job that is paused on request stays paused")
}
