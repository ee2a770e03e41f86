package queue

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestFiftyAgentsAllFinish(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(workers(8)), openShop(t, 8, noBarrier).spec()
	want := p.undisturbed(spec)
	jobs := map[string]Agent{}
	for i := range 50 {
		a := p.agent(fmt.Sprint("agent ", i), []string{"", fmt.Sprint("space ", i)}[i%2])
		jobs[p.submit(a, spec)] = a
	}
	for job, a := range jobs {
		p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, want, p.rows(a, job))
	}
	stats, err := p.Stats(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 50, stats.Jobs[ledger.Done])
	assert.EqualValues(t, 51*8, stats.Rows)
}

func TestLongJobsGiveWayWhenEverySlotIsTaken(t *testing.T) {
	t.Parallel()
	p, slow := install(t).serve(workers(1), quickly), openShop(t, 30, 10)
	hog, newcomer := p.agent("hog", "hog"), p.agent("ada", "work")
	long := p.submit(hog, slow.spec())
	p.awaitRows(hog, long, 10)
	second := p.submit(hog, slow.spec())
	p.await(newcomer, p.submit(newcomer, openShop(t, 5, noBarrier).spec()), ledger.Done, "exhausted")
	assert.Zero(t, p.look(hog, second).RowCount, "an agent's second job comes after everyone's first")

	slow.Lift()
	p.await(hog, second, ledger.Done, "exhausted")
	p.await(hog, long, ledger.Done, "exhausted")
	assert.Equal(t, p.rows(hog, second), p.rows(hog, long))
}

func TestAnAgentsJobsAreBounded(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(workers(0)), openShop(t, 3, noBarrier).spec()
	a := p.agent("ada", "work")
	var job string
	for range maxActiveJobs {
		job = p.submit(a, spec)
	}
	_, err := p.Jobs.Submit(t.Context(), a, spec, Terms{})
	queuetest.RequireCode(t, errcode.TooLarge, err)
	p.must(p.Jobs.Pause(t.Context(), a, job))
	p.submit(a, spec)
	_, err = p.Jobs.Resume(t.Context(), a, job)
	queuetest.RequireCode(t, errcode.TooLarge, err)
}

func TestMoreWorkersDoNotMultiplyTheLoadOnAHost(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve(workers(0))
	for range 3 {
		in.serve(workers(1), func(c *Config) { c.Serve = false })
	}
	var mu sync.Mutex
	var open, most int
	count := func(change int) {
		mu.Lock()
		defer mu.Unlock()
		open += change
		most = max(most, open)
	}
	url := serveSite(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		count(1)
		time.Sleep(20 * time.Millisecond)
		count(-1)
	}))
	spec := crawl.Spec{Kind: crawl.KindBatch, Concurrency: 4}
	for i := range 60 {
		spec.URLs = append(spec.URLs, fmt.Sprintf("%s/%d", url, i))
	}
	a := p.agent("ada", "work")
	for _, job := range []string{p.submit(a, spec), p.submit(a, spec), p.submit(a, spec)} {
		p.await(a, job, ledger.Done, "exhausted")
	}
	count(0)
	assert.LessOrEqual(t, most, 4)
}
