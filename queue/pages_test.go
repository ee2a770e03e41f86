package queue

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/kept/kepttest"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (p *instance) finish(a Agent, spec crawl.Spec) Status {
	p.t.Helper()
	return p.await(a, p.submit(a, spec), ledger.Done, "exhausted")
}

func (p *instance) reextraction(a Agent, job string) crawl.Spec {
	p.t.Helper()
	spec, err := p.Jobs.Reextraction(p.t.Context(), a, job)
	require.NoError(p.t, err)
	return spec
}

func (p *instance) refreshment(a Agent, job string) crawl.Spec {
	p.t.Helper()
	spec, err := p.Jobs.Refreshment(p.t.Context(), a, job, false)
	require.NoError(p.t, err)
	return spec
}

func (p *instance) usage() PageUsage {
	p.t.Helper()
	usage, err := p.Pages.Usage(p.t.Context())
	require.NoError(p.t, err)
	return usage
}

// requireNoOrphans checks that every stored volume is in use, and that the totals are what is stored.
func (p *instance) requireNoOrphans() {
	p.t.Helper()
	db := p.process.config.Pool
	require.Zero(p.t, queuetest.Value[int](p.t, db, `SELECT count(*) FROM kept_pieces WHERE volume NOT IN (SELECT unnest(volumes) FROM kept_segments)`))
	require.Zero(p.t, queuetest.Value[int](p.t, db, `SELECT count(*) FROM shelves WHERE holder NOT IN (SELECT id FROM jobs UNION SELECT id FROM monitors)`))
	require.Equal(p.t, p.usage().Bytes, queuetest.Value[int64](p.t, db, `
		SELECT (SELECT coalesce(sum(length(sealed)), 0) FROM kept_pieces) + (SELECT coalesce(sum(length(sealed) + 8 * cardinality(addresses)), 0) FROM kept_segments)`))
}

func (s *shop) requests() (total int) {
	for _, count := range s.Hits() {
		total += count
	}
	return total
}

func TestKeptPagesOutlastRowsAndTheJobThatFetchedThem(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop := openShop(t, 60, noBarrier)
		first := p.finish(a, shop.spec())
		rows, asked := p.rows(a, first.Job), shop.requests()
		assert.Equal(t, 60, p.must(p.Jobs.Release(t.Context(), a, first.Job, 60)).Archived)

		second := p.finish(a, p.reextraction(a, first.Job))
		assert.Equal(t, []any{first.Job, 60, ""}, []any{second.From, second.Archived, second.Note})
		usage := p.usage()
		require.Len(t, usage.Holders, 2)
		assert.Less(t, usage.Bytes+usage.PrivateBytes, usage.Holders[0].Bytes+usage.Holders[1].Bytes, "the bodies are shared")
		require.NoError(t, p.Jobs.Delete(t.Context(), a, first.Job))
		third := p.finish(a, p.reextraction(a, second.Job))
		assert.Equal(t, rows, p.rows(a, third.Job))
		assert.Equal(t, asked, shop.requests())
		p.requireNoOrphans()

		_, err := p.Jobs.Reextraction(t.Context(), p.agent("eve", "other"), third.Job)
		queuetest.RequireCode(t, errcode.NotFound, err)
		require.NoError(t, errors.Join(p.Jobs.Delete(t.Context(), a, second.Job), p.Jobs.Delete(t.Context(), a, third.Job)))
		assert.Equal(t, PageUsage{LimitBytes: 2048 << 20, Holders: []archive.Holding{}}, p.usage())
		p.requireNoOrphans()
	})
}

func TestJobsWithoutTheirPagesFetchThem(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		spec := openShop(t, 12, noBarrier).spec()
		dropped := p.finish(a, spec)
		pages, err := p.Pages.Drop(t.Context(), dropped.Job)
		require.NoError(t, err)
		assert.Equal(t, 12, pages)
		assert.Contains(t, p.look(a, dropped.Job).Note, "the owner dropped them")
		spec.NoArchive = true
		unkept := p.finish(a, spec)
		assert.Empty(t, p.usage().Holders)

		for _, job := range []string{dropped.Job, unkept.Job} {
			assert.Zero(t, p.look(a, job).Archived)
			_, err := p.Jobs.KeptPages(t.Context(), a, job)
			assert.ErrorContains(t, err, "only 0 of the job's 12 pages are kept")
			again := p.finish(a, p.reextraction(a, job))
			assert.Equal(t, p.rows(a, job), p.rows(a, again.Job))
			assert.Contains(t, again.Note, "12 pages were no longer kept")
			p.must(p.Jobs.Release(t.Context(), a, job, 12))
			assert.Equal(t, &crawl.Changes{Same: 12}, p.finish(a, p.refreshment(a, job)).Changes)
		}
	})
}

func TestOnlyAStoppedJobCanBeReadAgain(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		job := p.submit(a, openShop(t, 30, 10).spec())
		p.awaitRows(a, job, 12)
		_, err := p.Jobs.Reextraction(t.Context(), a, job)
		require.ErrorContains(t, err, "still running")
		paused := p.must(p.Jobs.Pause(t.Context(), a, job))
		_, err = p.Jobs.Refreshment(t.Context(), a, job, false)
		require.ErrorContains(t, err, "resume or cancel")
		again := p.finish(a, p.reextraction(a, job))
		assert.Equal(t, []any{p.rows(a, job), paused.Visited, ""}, []any{p.rows(a, again.Job), again.Archived, again.Note})
	})
}

func TestAPrivateJobsPagesNeverPassToASpace(t *testing.T) {
	t.Parallel()
	p := install(t).serve()
	job := p.finish(p.agent("ada", ""), openShop(t, 5, noBarrier).spec()).Job
	a := p.agent("ada", "work")
	again := p.finish(a, p.reextraction(a, job))
	assert.Equal(t, []any{(*string)(nil), 5, int64(0)}, []any{again.Space, again.Archived, p.usage().Bytes})
	_, err := p.Jobs.Submit(t.Context(), a, p.refreshment(a, job), Terms{Detach: true})
	require.ErrorContains(t, err, "is private")
	_, err = p.Monitors.Baseline(t.Context(), a, job)
	require.ErrorContains(t, err, "is private")
	require.NoError(t, p.Agents.Close(t.Context(), a))
	assert.Zero(t, p.usage().PrivateBytes)
}

func TestACrashLosesNoPageThatHasARow(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 90, 30)
	p := in.serve()
	a := p.agent("ada", "work")
	crashAt := func(spec crawl.Spec, meanwhile func()) Status {
		job := p.must(p.Jobs.Submit(t.Context(), a, spec, Terms{Detach: true})).Job
		p.awaitRows(a, job, 30)
		meanwhile()
		p.kill(in)
		p = in.serve()
		held := p.look(a, job)
		assert.Equal(t, held.Visited, held.Archived)
		shop.Lift()
		defer shop.HoldFrom(30)
		return p.await(a, job, ledger.Done, "exhausted")
	}
	first := crashAt(shop.spec(), func() {})
	rows := p.rows(a, first.Job)
	refreshed := crashAt(p.refreshment(a, first.Job), func() { require.NoError(t, p.Jobs.Delete(t.Context(), a, first.Job)) })
	assert.Equal(t, []any{&crawl.Changes{Same: 90}, 90}, []any{refreshed.Changes, refreshed.Archived})
	asked := shop.requests()
	assert.Equal(t, rows, p.rows(a, p.finish(a, p.reextraction(a, refreshed.Job)).Job))
	assert.Equal(t, asked, shop.requests())
	p.requireNoOrphans()
}

// bulky is a batch whose pages take 100 KB each, however they are compressed.
func bulky(t *testing.T, pages int) crawl.Spec {
	url := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var page byte
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &page)
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(kepttest.Noise(page, 100_000))
	}))
	spec := crawl.Spec{Kind: crawl.KindBatch, Page: crawl.PageOptions{MaxChars: 10}}
	for page := range pages {
		spec.URLs = append(spec.URLs, fmt.Sprint(url, "/", page))
	}
	return spec
}

func TestAFullArchiveDropsOldJobsAndStopsNone(t *testing.T) {
	t.Parallel()
	p := install(t).serve()
	p.set(`{"archive_mib": 2}`)
	a := p.agent("ada", "work")
	oldest, older := p.finish(a, bulky(t, 6)), p.finish(p.agent("bob", "other"), bulky(t, 6))
	newer := p.finish(a, bulky(t, 10))
	assert.Equal(t, []any{archive.Evicted, 0}, []any{p.look(a, oldest.Job).ArchiveGap, p.look(a, oldest.Job).Archived})
	assert.Equal(t, []int{6, 10}, []int{p.look(Owner(), older.Job).Archived, newer.Archived})
	assert.Len(t, p.rows(a, oldest.Job), 6)

	p.set(`{"archive_mib": 1}`)
	eventually(t, "the lower bound applies", func() bool { return p.usage().Bytes <= 1<<20 })
	large := p.finish(a, bulky(t, 30))
	assert.Equal(t, []any{30, archive.Full}, []any{large.RowCount, large.ArchiveGap})
	assert.Contains(t, large.Note, "no longer being kept")
	assert.LessOrEqual(t, p.usage().Bytes, int64(1<<20))
	again := p.finish(a, p.reextraction(a, large.Job))
	assert.Equal(t, p.rows(a, large.Job), p.rows(a, again.Job))
	assert.Contains(t, again.Note, fmt.Sprint(30-large.Archived, " pages were no longer kept"))
	p.requireNoOrphans()
}

func TestADiskWithNoRoomForPagesStopsNoJob(t *testing.T) {
	t.Parallel()
	in, spec := install(t), openShop(t, 20, noBarrier).spec()
	var low atomic.Bool
	p := in.serve(func(c *Config) { c.DiskLow = low.Load })
	a := p.agent("ada", "work")
	low.Store(true)
	foreseen := p.finish(a, spec)
	low.Store(false)
	queuetest.Exec(t, in.db, `
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_room BEFORE INSERT ON kept_pieces FOR EACH ROW EXECUTE FUNCTION no_room()`)
	for _, status := range []Status{foreseen, p.finish(a, spec)} {
		assert.Equal(t, []any{20, 0, archive.DiskFull}, []any{status.RowCount, status.Archived, status.ArchiveGap})
		assert.Contains(t, status.Note, "no longer being kept")
	}
	p.requireNoOrphans()
}

func TestADamagedArchiveIsRefusedAndHarmsNoRow(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]string{
		"an altered body":    `UPDATE kept_pieces SET sealed = set_byte(sealed, 40, get_byte(sealed, 40) # 1)`,
		"a cut body":         `UPDATE kept_pieces SET sealed = substring(sealed FOR 20)`,
		"a missing piece":    `DELETE FROM kept_pieces WHERE number = 0`,
		"an altered segment": `UPDATE kept_segments SET sealed = set_byte(sealed, 40, get_byte(sealed, 40) # 1)`,
		"a missing segment":  `DELETE FROM kept_segments WHERE number = 0`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := install(t)
			p := in.serve()
			a := p.agent("ada", "work")
			job := p.finish(a, openShop(t, 10, noBarrier).spec()).Job
			rows := p.rows(a, job)
			queuetest.Exec(t, in.db, damage)

			assert.Contains(t, p.await(a, p.submit(a, p.reextraction(a, job)), ledger.Failed, "checkpoint_invalid").Note, "kept pages were altered or cut")
			assert.Equal(t, rows, p.rows(a, job))
			mended := p.finish(a, p.refreshment(a, job))
			assert.Equal(t, &crawl.Changes{Same: 10}, mended.Changes)
			assert.Contains(t, mended.Note, "altered or cut")
			again := p.finish(a, p.reextraction(a, mended.Job))
			assert.Equal(t, []any{rows, ""}, []any{p.rows(a, again.Job), again.Note})
		})
	}
}

func TestKeptPagesAreSealed(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve()
	p.finish(p.agent("ada", "work"), crawl.Spec{Kind: crawl.KindBatch, URLs: []string{serveSite(t, &livingSite{pages: map[string]string{"/hush": "Mum"}}) + "/hush"}})
	for _, table := range []string{"shelves", "kept_segments", "kept_pieces"} {
		stored := queuetest.Value[string](t, in.db, `SELECT json_agg(t)::text FROM `+table+` t`)
		assert.NotRegexp(t, fmt.Sprintf("hush|%x|%x", "/hush", "html>Mum"), stored)
	}
}

func TestForgettingALoginDropsThePagesKeptWithIt(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 5, noBarrier).spec()
	p.set(`{"gates": {"saved_login": "allow"}}`)
	a, spaces := p.agent("ada", "work"), p.process.config.Spaces
	anonymous := p.finish(a, spec)
	require.NoError(t, spaces.SaveLogin(t.Context(), "work", identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "1", Domain: "127.0.0.1", Path: "/"}}}))
	member := p.finish(a, spec)
	require.NoError(t, spaces.SaveLogin(t.Context(), "work", identity.Login{}))
	copied := p.finish(a, p.reextraction(a, member.Job))

	require.NoError(t, p.Pages.DropLogin(t.Context(), "work"))
	for _, job := range []string{member.Job, copied.Job} {
		assert.Equal(t, []any{0, archive.LoginForgotten}, []any{p.look(a, job).Archived, p.look(a, job).ArchiveGap})
	}
	usage := p.usage()
	assert.Equal(t, []archive.Holding{{Holder: anonymous.Job, Space: "work", Pages: 5, Bytes: usage.Bytes}}, usage.Holders)
	p.requireNoOrphans()
}

func TestMaxAgeIsAnsweredFromKeptPages(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop := openShop(t, 250, noBarrier)
		spec := shop.spec()
		first := p.finish(a, spec)
		spec.Page.MaxAge = 600
		second := p.finish(a, spec)
		assert.Equal(t, p.rows(a, first.Job), p.rows(a, second.Job))
		row, err := p.Calls.Scrape(t.Context(), a, crawl.Spec{URLs: []string{shop.url + "/product/7"}, Page: crawl.PageOptions{MaxAge: 600}})
		require.NoError(t, err)
		assert.True(t, row.Cached)
		assert.Equal(t, []int{1, 250}, []int{shop.Hits()["/product/7"], second.Archived})

		p.finish(a, p.refreshment(a, second.Job))
		p.finish(p.agent("bob", "other"), spec)
		assert.Equal(t, 3, shop.Hits()["/product/7"], "a refresh asks, and so does another identity")
	})
}

func TestAScrapesPageServesEveryFormatToOneIdentity(t *testing.T) {
	t.Parallel()
	p, url := install(t).serve(), serveSite(t, &livingSite{pages: map[string]string{"/": "<h1>Hello</h1>"}})
	scrape := func(a Agent, maxAge int, format string) crawl.Row {
		spec := crawl.Spec{URLs: []string{url}, Page: crawl.PageOptions{MaxAge: maxAge}}
		spec.Page.Format = format
		row, err := p.Calls.Scrape(t.Context(), a, spec)
		require.NoError(t, err)
		return row
	}
	ada, bob := p.agent("ada", ""), p.agent("bob", "")
	assert.False(t, scrape(ada, 0, "markdown").Cached)
	row := scrape(ada, 600, "text")
	assert.Equal(t, []any{true, "Hello"}, []any{row.Cached, row.Text})
	assert.False(t, scrape(ada, 0, "text").Cached, "max_age defaults to zero")

	assert.False(t, scrape(bob, 600, "text").Cached)
	bob.Login = func() identity.Login {
		return identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "1", Domain: "127.0.0.1", Path: "/"}}}
	}
	assert.False(t, scrape(bob, 600, "text").Cached, "a new login sees other pages")
	ada.Grants = egress.Grants{}
	assert.Equal(t, errcode.Denied, scrape(ada, 600, "text").Error.Code, "a kept page still needs its grant")
}
