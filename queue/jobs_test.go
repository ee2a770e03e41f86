package queue

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestACrawlCanBePagedAndQueried(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop := openShop(t, 60, noBarrier)
		job := p.submit(a, shop.spec())
		status := p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, 60, status.RowCount)
		assert.Equal(t, shop.Products(), status.Complete)
		assert.Equal(t, a.Space != "", status.Artifact != nil)

		var paged []string
		for offset := new(0); offset != nil; {
			page, err := p.Jobs.Rows(t.Context(), a, job, *offset, 25, 6000)
			require.NoError(t, err)
			require.Less(t, len(page.Rows), 25, "the bound on bytes shortens the page")
			for _, row := range page.Rows {
				paged = append(paged, string(row))
			}
			offset = page.NextOffset
		}
		assert.Equal(t, p.rows(a, job), paged)
		assert.EqualValues(t, len(strings.Join(paged, "")), status.Bytes)

		want := shop.Product(7)
		found, _, err := p.Jobs.Query(t.Context(), a, job, query.Query{
			Select: []string{"title"}, Where: []query.Condition{{Field: "sku", Op: "eq", Value: fmt.Appendf(nil, "%q", want.SKU)}},
		})
		require.NoError(t, err)
		got, _ := json.Marshal(found.Rows)
		assert.JSONEq(t, fmt.Sprintf(`[{"title": %q, "_url": %q}]`, want.Title, shop.url+want.Path), string(got))
	})
}

func TestPausingAndResumingChangesNoRow(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop := openShop(t, 60, 20)
		job := p.submit(a, shop.spec())
		p.awaitRows(a, job, 20)
		paused := p.must(p.Jobs.Pause(t.Context(), a, job))
		assert.Equal(t, "paused requested", stateOf(paused))
		shop.Lift()
		want := p.undisturbed(shop.spec())

		page, err := p.Jobs.Rows(t.Context(), a, job, paused.RowCount, 10, 0)
		require.NoError(t, err)
		assert.Empty(t, page.Rows)
		assert.Equal(t, &paused.RowCount, page.NextOffset, "an unfinished job always has a next offset")

		p.must(p.Jobs.Resume(t.Context(), a, job))
		p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, want, p.rows(a, job))
	})
}

func TestCancelIsFinalAndKeepsTheRows(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		job := p.submit(a, openShop(t, 60, 20).spec())
		p.awaitRows(a, job, 20)
		status := p.must(p.Jobs.Cancel(t.Context(), a, job))
		assert.Equal(t, "cancelled requested", stateOf(status))
		assert.Equal(t, a.Space != "", status.Artifact != nil)
		assert.Len(t, p.rows(a, job), status.RowCount)
		_, err := p.Jobs.Resume(t.Context(), a, job)
		queuetest.RequireCode(t, errcode.InvalidArguments, err)
		assert.Equal(t, ledger.Cancelled, p.must(p.Jobs.Pause(t.Context(), a, job)).State)
		eventually(t, "the run ends", func() bool { return len(p.process.runs.list()) == 0 })
	})
}

func TestAJobIsHiddenFromOtherAgents(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		job := p.submit(a, openShop(t, 5, noBarrier).spec())
		for _, other := range []Agent{p.agent("bob", ""), p.agent("eve", "other"), p.agent("work", ""), p.agent("kim", "ada")} {
			for _, id := range []string{job, "j_nope", "", "j_\x00"} {
				_, err := p.Jobs.Cancel(t.Context(), other, id)
				queuetest.RequireCode(t, errcode.NotFound, err)
				queuetest.RequireCode(t, errcode.NotFound, p.Jobs.Delete(t.Context(), other, id))
			}
			list, err := p.Jobs.List(t.Context(), other, 0, 0)
			require.NoError(t, err)
			assert.Empty(t, list.Jobs)
		}
		p.await(Owner(), job, ledger.Done, "exhausted")
	})
}

func TestJobsPagesOverPrivateAndSavedNewestFirst(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 3, noBarrier).spec()
	first := p.submit(p.agent("ada", ""), spec)
	a := p.agent("ada", "work")
	second, third := p.submit(a, spec), p.submit(a, spec)
	var listed []string
	for offset := new(0); offset != nil; {
		list, err := p.Jobs.List(t.Context(), a, *offset, 2)
		require.NoError(t, err)
		for _, status := range list.Jobs {
			listed = append(listed, status.Job)
		}
		offset = list.NextOffset
	}
	assert.Equal(t, []string{third, second, first}, listed)
}

func TestBadSubmissionsLeaveNoJob(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 3, noBarrier).spec()
	a := p.agent("ada", "")
	_, err := p.Jobs.Submit(t.Context(), a, spec, Terms{Detach: true})
	require.ErrorContains(t, err, "detach")
	spec.Limit = 5001
	_, err = p.Jobs.Submit(t.Context(), a, spec, Terms{})
	require.ErrorContains(t, err, "limit")
	assert.False(t, p.Busy(t.Context()))
}

func TestTheEndOfASession(t *testing.T) {
	t.Parallel()
	p, shop := install(t).serve(), openShop(t, 30, 0)
	spec := shop.spec()
	spec.Concurrency = 64
	private := p.submit(p.agent("ada", ""), spec)
	a := p.agent("ada", "work")
	saved, detached := p.submit(a, spec), p.must(p.Jobs.Submit(t.Context(), a, spec, Terms{Detach: true})).Job
	require.NoError(t, p.Agents.Close(t.Context(), a))

	_, err := p.Jobs.Status(t.Context(), Owner(), private)
	queuetest.RequireCode(t, errcode.NotFound, err)
	_, err = p.Jobs.Submit(t.Context(), a, spec, Terms{})
	queuetest.RequireCode(t, errcode.NotFound, err)
	assert.Equal(t, "paused session_closed", stateOf(p.look(Owner(), saved)))
	paused, err := p.Jobs.PausedBySpace(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"work": 1}, paused)

	shop.Lift()
	next := p.agent("bob", "work")
	next.Grants.Loopback = false // the job has its own
	p.await(next, detached, ledger.Done, "exhausted")
	p.must(p.Jobs.Resume(t.Context(), next, saved))
	assert.Zero(t, p.await(next, saved, ledger.Done, "exhausted").Failed)
	assert.Equal(t, p.rows(next, detached), p.rows(next, saved))
}

func TestControlsRacingEachOtherLoseNoRow(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		spec := openShop(t, 300, noBarrier).spec()
		want, job := p.undisturbed(spec), p.submit(a, spec)
		var racers sync.WaitGroup
		for _, steer := range []func() (Status, error){
			func() (Status, error) { return p.Jobs.Pause(t.Context(), a, job) },
			func() (Status, error) { return p.Jobs.Resume(t.Context(), a, job) },
			func() (Status, error) { return p.Jobs.Resume(t.Context(), Owner(), job) },
		} {
			racers.Go(func() {
				for range 25 {
					_, err := steer()
					assert.NoError(t, err)
					_, err = p.Jobs.Wait(t.Context(), a, job, shortLease/100)
					assert.NoError(t, err)
				}
			})
		}
		var got []string
		eventually(t, "the job ends", func() bool {
			ended := p.must(p.Jobs.Resume(t.Context(), a, job)).State.Ended()
			got = append(got, p.rows(a, job)...)
			p.must(p.Jobs.Release(t.Context(), a, job, len(got)))
			return ended
		})
		racers.Wait()
		assert.Equal(t, want, got)
		assert.Zero(t, p.look(a, job).Bytes)
	})
}

func TestNothingReadableReachesTheDatabase(t *testing.T) {
	t.Parallel()
	in := install(t)
	p, shop := in.serve(), openShop(t, 10, noBarrier)
	in.worker() // so that claims on hosts are written too
	private := p.agent("ada", "")
	p.await(private, p.submit(private, shop.spec()), ledger.Done, "exhausted")
	_, err := p.Calls.Scrape(t.Context(), private, crawl.Spec{URLs: []string{shop.url}})
	require.NoError(t, err)
	assert.Zero(t, queuetest.Value[int](t, in.db, `SELECT (SELECT count(*) FROM jobs) + (SELECT count(*) FROM segments)`))
	files, err := os.ReadDir(in.artifacts)
	require.NoError(t, err)
	assert.Empty(t, files)

	saved := p.agent("bob", "work")
	p.await(saved, p.submit(saved, shop.spec()), ledger.Done, "exhausted")
	stored := queuetest.Value[string](t, in.db, `SELECT set_config('xmlbinary', 'hex', true) || database_to_xml(true, false, '')::text`)
	require.Contains(t, stored, "river_job")
	for _, secret := range []string{"127.0.0.1", shop.Product(1).SKU, "in_stock"} {
		assert.NotContains(t, stored, secret)
		assert.NotContains(t, stored, fmt.Sprintf("%X", secret))
	}
}

func TestAnArtifactOutlivesItsJobForThirtyDays(t *testing.T) {
	t.Parallel()
	in := install(t)
	p, shop := in.serve(), openShop(t, 30, 10)
	a := p.agent("ada", "../odd name")
	job := p.submit(a, shop.spec())
	p.awaitRows(a, job, 5)
	p.must(p.Jobs.Release(t.Context(), a, job, 3))
	shop.Lift()
	published := p.await(a, job, ledger.Done, "exhausted").Artifact
	want := strings.Join(p.rows(a, job), "\n") + "\n"
	assert.Equal(t, "swarmtab://jobs/"+job+"/crawl.jsonl", published.URI)
	assert.Equal(t, 3, published.FirstOffset)
	assert.EqualValues(t, len(want), published.Bytes)

	require.NoError(t, p.Jobs.Delete(t.Context(), a, job))
	require.NoError(t, p.tidy(t.Context()))
	file, err := p.Artifacts.Open(t.Context(), a, published.URI)
	require.NoError(t, err)
	defer file.Close()
	got, _ := io.ReadAll(file)
	assert.Equal(t, want, string(got))
	for _, other := range []Agent{p.agent("bob", ""), p.agent("eve", "other")} {
		_, err = p.Artifacts.Open(t.Context(), other, published.URI)
		queuetest.RequireCode(t, errcode.NotFound, err)
	}
	_, err = p.Artifacts.Open(t.Context(), a, "swarmtab://jobs/"+job+"/../x")
	queuetest.RequireCode(t, errcode.NotFound, err)

	queuetest.Exec(t, in.db, `UPDATE artifacts SET expires_at = expires_at - interval '29 days'`)
	require.NoError(t, p.tidy(t.Context()))
	assert.FileExists(t, published.Path)
	queuetest.Exec(t, in.db, `UPDATE artifacts SET expires_at = expires_at - interval '2 days'`)
	require.NoError(t, p.tidy(t.Context()))
	assert.NoFileExists(t, published.Path)
}

func TestJobsUseTheIdentityAndGrantsThatAreTheirs(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve(workers(0))
	in.worker()
	url := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "seen %s;%s;%s", r.Header.Get("Cookie"), r.Header.Get("X-Team"), r.UserAgent())
	}))
	login := func(value string) identity.Login {
		return identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: value, Domain: "127.0.0.1", Path: "/"}}}
	}
	batch := func(a Agent) string {
		job := p.submit(a, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{url}})
		p.await(a, job, ledger.Done, "exhausted")
		return p.rows(a, job)[0]
	}
	p.set(`{"user_agent": "Probe/1"}`)
	private := p.agent("ada", "")
	private.Login = func() identity.Login { return login("live") }
	assert.Contains(t, batch(private), "seen sid=live;;Probe/1")

	a := p.agent("bob", "work")
	require.NoError(t, p.process.config.Spaces.SaveLogin(t.Context(), "work", login("saved")))
	require.NoError(t, p.process.config.Spaces.Configure(t.Context(), "work", space.Config{
		Headers: []identity.Header{{Name: "X-Team", Value: "blue", Hosts: []string{"127.0.0.1"}}},
	}))
	assert.Contains(t, batch(a), "seen sid=saved;blue;Probe/1")

	a.Grants.Loopback = false
	assertDenied := func() {
		job := p.submit(a, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{url}})
		assert.Zero(t, p.await(a, job, ledger.Paused, "denied").RowCount)
	}
	assertDenied()
	p.set(fmt.Sprintf(`{"local_origins": [%q]}`, url))
	assert.Contains(t, batch(a), "seen")
	p.set(`{"local_origins": null}`)
	assertDenied()
	require.NoError(t, p.process.config.Settings.BeginRun(t.Context(), true))
	assert.Contains(t, batch(a), "seen", "the flag reaches a worker")
}

func TestRecordKeepsRowsAsAFinishedJob(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		rows := []crawl.Row{{URL: "https://example.com/a", Format: "summary", Text: "Short."}, {URL: "https://example.com/b", Error: &errcode.Error{Code: "timeout"}}}
		status := p.must(p.Jobs.Record(t.Context(), a, crawl.KindBatch, rows[0].URL, rows, "exhausted"))
		assert.Equal(t, "done exhausted", stateOf(status))
		assert.Equal(t, []int{2, 1, 1}, []int{status.RowCount, status.Complete, status.Failed})
		assert.Contains(t, p.rows(a, status.Job)[1], `"index":1`)

		p.set(`{"job_retention_mib": 1}`)
		rows[0].Text = strings.Repeat("x", 1<<20)
		_, err := p.Jobs.Record(t.Context(), a, crawl.KindBatch, rows[0].URL, rows, "exhausted")
		queuetest.RequireCode(t, errcode.Retention, err)
		assert.False(t, p.Busy(t.Context()))
	})
}

func TestDeleteSpaceTakesItsJobsAndMonitors(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 30, 5).spec()
	a := p.agent("ada", "work")
	p.submit(a, spec)
	_, err := p.Monitors.Create(t.Context(), a, spec, 60, nil)
	require.NoError(t, err)
	queuetest.RequireCode(t, errcode.SpaceBusy, p.process.config.Spaces.Delete(t.Context(), "work"))
	require.NoError(t, p.DeleteSpace(t.Context(), "work"))
	assert.False(t, p.Busy(t.Context()))
	eventually(t, "their runs end", func() bool { return len(p.process.runs.list()) == 0 })
}

// BenchmarkSavedCrawl times a schema crawl from its submission to its last row.
func BenchmarkSavedCrawl(b *testing.B) {
	for _, pages := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			p, spec := install(b).serve(), crawl.Spec{Kind: crawl.KindCrawl, Limit: pages, Concurrency: 16}
			p.set(`{"max_crawl_pages": 50000, "job_retention_mib": 100, "agent_retention_mib": 100}`)
			spec.URLs, spec.Page.Schema = []string{serveSite(b, &sitetest.Shop{Pages: pages})}, json.RawMessage(sitetest.Schema)
			a := p.agent("ada", "work")
			for b.Loop() {
				job := p.submit(a, spec)
				p.must(p.Jobs.Wait(b.Context(), a, job, time.Hour))
				require.Len(b, p.rows(a, job), pages)
				require.NoError(b, p.Jobs.Delete(b.Context(), a, job))
			}
			b.ReportMetric(float64(p.process.totals.checkpoints.Load())/float64(b.N), "checkpoints/op")
		})
	}
}
