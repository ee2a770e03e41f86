package queue

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const mib = 1 << 20

// heavyBatch is a batch of pages of text that weigh pageBytes each.
func heavyBatch(t *testing.T, pages, pageBytes int) crawl.Spec {
	url := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", pageBytes))
	}))
	spec := crawl.Spec{Kind: crawl.KindBatch}
	for i := range pages {
		spec.URLs = append(spec.URLs, fmt.Sprintf("%s/%d", url, i))
	}
	return spec
}

func TestAJobPausesAtItsBoundAndAReleaseLetsItGoOn(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		spec := heavyBatch(t, 25, 100_000)
		want := p.undisturbed(spec)
		p.set(`{"job_retention_mib": 1}`)
		job := p.submit(a, spec)
		var got []string
		for _, upTo := range []int{10, 20} {
			status := p.await(a, job, ledger.Paused, "retention")
			assert.Equal(t, upTo, status.RowCount)
			assert.Contains(t, status.Note, fmt.Sprintf("release with offset %d", upTo))
			got = append(got, p.rows(a, job)...)
			_, err := p.Jobs.Release(t.Context(), a, job, upTo+1)
			queuetest.RequireCode(t, errcode.InvalidArguments, err)
			assert.Equal(t, upTo, p.must(p.Jobs.Release(t.Context(), a, job, upTo)).FirstOffset)
		}
		p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, want, append(got, p.rows(a, job)...))
		_, err := p.Jobs.Rows(t.Context(), a, job, 19, 1, 0)
		queuetest.RequireCode(t, errcode.NotFound, err)
		assert.ErrorContains(t, err, "first_offset is 20")
	})
}

func TestARowLargerThanTheBoundWaitsForARaise(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		p.set(`{"job_retention_mib": 1}`)
		job := p.submit(a, heavyBatch(t, 1, 2*mib))
		assert.Contains(t, p.await(a, job, ledger.Paused, "retention").Note, "ask the owner to raise")
		p.set(`{"job_retention_mib": 3}`)
		p.must(p.Jobs.Resume(t.Context(), a, job))
		assert.Equal(t, 1, p.await(a, job, ledger.Done, "exhausted").RowCount)
	})
}

func TestRacingJobsShareTheAgentsBoundExactly(t *testing.T) {
	t.Parallel()
	const pageBytes = 50_000
	in := install(t)
	p, spec := in.serve(workers(2)), heavyBatch(t, 20, pageBytes)
	in.worker()
	p.set(`{"agent_retention_mib": 2}`)
	private, a := p.agent("ada", ""), p.agent("ada", "work")
	var jobs []string
	for range 4 {
		jobs = append(jobs, p.submit(private, spec), p.submit(a, spec))
	}
	settled := func() (bytes int64) {
		for _, job := range jobs {
			status := p.must(p.Jobs.Wait(t.Context(), a, job, ample))
			require.Contains(t, []string{"done exhausted", "paused retention"}, stateOf(status))
			bytes += status.Bytes
		}
		return bytes
	}
	bytes := settled()
	assert.LessOrEqual(t, bytes, int64(2*mib))
	assert.Greater(t, bytes, int64(2*mib-2*pageBytes), "no job paused while its next row had room")

	// Deleting a job wakes the others, until the last one is through.
	for len(jobs) > 1 {
		require.NoError(t, p.Jobs.Delete(t.Context(), a, jobs[0]))
		jobs = jobs[1:]
		bytes = settled()
		require.LessOrEqual(t, bytes, int64(2*mib))
	}
	assert.Equal(t, 20, p.await(a, jobs[0], ledger.Done, "exhausted").RowCount)
	assert.Equal(t, bytes, queuetest.Value[int64](t, in.db, `SELECT saved_bytes + holder_bytes FROM spaces`))
}

func TestAReleaseDoesNotWakeAJobThatWasPausedOnRequest(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		p.set(`{"job_retention_mib": 1}`)
		job := p.submit(a, heavyBatch(t, 3, mib/2))
		p.await(a, job, ledger.Paused, "retention")
		p.must(p.Jobs.Pause(t.Context(), a, job))
		assert.Equal(t, "paused requested", stateOf(p.must(p.Jobs.Release(t.Context(), a, job, 1))))
	})
}
