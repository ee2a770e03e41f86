package queue

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var frontTerms = Terms{Detach: true, Front: json.RawMessage(`{}`)}

func (p *instance) frontAgent(t *testing.T) Agent {
	_, err := p.process.config.Spaces.EnsureFront(t.Context(), "front")
	require.NoError(t, err)
	return p.agent("firecrawl", "front")
}

func TestAFrontJobThatIsHeldUpFailsAndLaterExpires(t *testing.T) {
	p := install(t).serve()
	a, front := p.frontAgent(t), p.Jobs.Front()
	var served atomic.Int64
	shop := &sitetest.Shop{Pages: 60}
	url := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1) > 20 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		shop.ServeHTTP(w, r)
	}))
	owners := p.submit(a, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{url}})
	p.await(a, owners, ledger.Done, "exhausted")
	_, err := front.Status(t.Context(), owners)
	queuetest.RequireCode(t, errcode.NotFound, err)

	job := p.must(front.Submit(t.Context(), a, crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{url}, Concurrency: 1}, frontTerms)).Job
	paused, keeper := p.await(a, job, ledger.Paused, "network").ChangedAt, front.Keeper()
	require.NoError(t, keeper.Sweep(t.Context(), paused.Add(frontPatience-time.Second)))
	require.False(t, p.look(a, job).State.Ended())
	p.must(p.Jobs.Resume(t.Context(), a, job)) // as its own attempts do
	eventually(t, "the job's failure", func() bool {
		require.NoError(t, keeper.Sweep(t.Context(), paused.Add(frontPatience)))
		return p.look(a, job).State.Ended()
	})
	status := p.must(front.Status(t.Context(), job))
	assert.Equal(t, "failed stalled", stateOf(status))
	assert.Regexp(t, "^The job was held up for 10 minutes.*503", status.Note)

	require.NoError(t, front.Keeper().Sweep(t.Context(), FrontExpiry(status, time.Now()).Add(-time.Second)))
	p.look(a, job)
	require.NoError(t, front.Keeper().Sweep(t.Context(), FrontExpiry(status, time.Now()).Add(time.Second)))
	_, err = p.Jobs.Status(t.Context(), a, job)
	queuetest.RequireCode(t, errcode.NotFound, err)
	p.look(a, owners)
}

func TestAnEndedFrontJobMakesRoomForAnothersRowsOnceItCouldBeRead(t *testing.T) {
	p := install(t).serve()
	p.set(`{"firecrawl_retention_mib": 1}`)
	a, front := p.frontAgent(t), p.Jobs.Front()
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("word ", 120_000))
	}))}}
	old := p.await(a, p.must(front.Submit(t.Context(), a, spec, frontTerms)).Job, ledger.Done, "exhausted")
	job := p.must(front.Submit(t.Context(), a, spec, frontTerms)).Job
	assert.Contains(t, FrontHoldUp(p.await(a, job, ledger.Paused, "retention")), "firecrawl_retention_mib")

	require.NoError(t, front.Keeper().Sweep(t.Context(), old.ChangedAt.Add(readingTime-time.Second)))
	p.look(a, old.Job)
	require.NoError(t, front.Keeper().Sweep(t.Context(), old.ChangedAt.Add(readingTime)))
	p.await(a, job, ledger.Done, "exhausted")
	_, err := front.Status(t.Context(), old.Job)
	queuetest.RequireCode(t, errcode.NotFound, err)
}

func TestTheFrontsOldestJobsMakeRoomInAFullSpace(t *testing.T) {
	p := install(t).serve()
	a := p.frontAgent(t)
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{serveSite(t, &sitetest.Shop{Pages: 3})}, NoArchive: true}
	var ids []string
	for range maxKeptJobs {
		job := p.Jobs.newJob(a, spec)
		job.State, job.Front = ledger.Done, frontTerms.Front
		require.NoError(t, p.store.saved.Create(t.Context(), job, spec))
		ids = append(ids, job.ID)
	}
	p.must(p.Jobs.Front().Submit(t.Context(), a, spec, frontTerms))
	_, err := p.Jobs.Status(t.Context(), a, ids[frontJobsFreed-1])
	queuetest.RequireCode(t, errcode.NotFound, err)
	p.look(a, ids[frontJobsFreed])
}
