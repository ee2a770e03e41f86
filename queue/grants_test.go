package queue

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/space"
)

// cookieSite shows the request's cookies, and counts the requests that had any.
func cookieSite(t *testing.T) (url string, withCookie *atomic.Int64) {
	withCookie = new(atomic.Int64)
	return serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) > 0 {
			withCookie.Add(1)
		}
		fmt.Fprintf(w, "<p>Got (%s)", r.Header.Get("Cookie"))
	})), withCookie
}

func (p *instance) logIn(spaceName string) {
	login := identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "1", Domain: "127.0.0.1", Path: "/"}}}
	require.NoError(p.t, p.process.config.Spaces.SaveLogin(p.t.Context(), spaceName, login))
}

func (in *installation) monitor(p *instance, a Agent, url string) *watch {
	created, err := p.Monitors.Create(in.t.Context(), a, crawl.Spec{URLs: []string{url}}, 3600, nil)
	require.NoError(in.t, err)
	w := &watch{in: in, url: url, id: created.Monitor}
	w.next(p, a)
	return w
}

func TestWorkBegunInAnEmptySpaceGoesOnWithoutALaterLogin(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve()
	a := p.agent("ada", "work")
	url, withCookie := cookieSite(t)
	w := in.monitor(p, a, url)
	p.logIn("work")
	changes, _ := w.next(p, a)
	assert.Empty(t, changes)
	assert.Zero(t, withCookie.Load())

	p.set(`{"standing_grants": {"saved_login": ["work"]}}`)
	changes, _ = w.next(p, a)
	assert.Len(t, changes, 1)
}

func TestWorkThatCarriedALoginDoesNotGoOnLoggedOut(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve()
	a := p.agent("ada", "work")
	p.logIn("work")
	url, _ := cookieSite(t)
	w := in.monitor(p, a, url)
	job := p.submit(a, openShop(t, 30, 5).spec())
	p.must(p.Jobs.Pause(t.Context(), a, job))
	require.NoError(t, p.process.config.Spaces.SaveLogin(t.Context(), "work", identity.Login{}))

	changes, _ := w.next(p, a)
	assert.Empty(t, changes)
	page, err := p.Monitors.Changes(t.Context(), a, w.id, 0, 0)
	require.NoError(t, err)
	assert.Contains(t, page.Note, "no longer holds its login")
	p.must(p.Jobs.Resume(t.Context(), a, job))
	p.await(a, job, ledger.Paused, "denied")
}

func TestAQueuedJobThatLosesItsOriginPauses(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve(workers(0))
	a := p.agent("ada", "work")
	job := p.submit(a, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{openShop(t, 3, noBarrier).url}})
	p.set(`{"gates": {"allow_local": "deny"}}`)
	in.worker()
	assert.Zero(t, p.await(a, job, ledger.Paused, "denied").RowCount)
}

func TestAConsoleCrawlOfAnEarlierReleaseVisitsAsNobody(t *testing.T) {
	t.Parallel()
	p := install(t).serve()
	a := p.agent("console", space.Console)
	p.logIn(space.Console)
	url, withCookie := cookieSite(t)
	spec := crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{url}}
	job := p.Jobs.newJob(a, spec)
	job.Detached, job.State = true, ledger.Paused
	require.NoError(t, p.Jobs.create(t.Context(), a, job, spec))
	p.must(p.Jobs.Resume(t.Context(), a, job.ID))
	assert.Equal(t, 1, p.await(a, job.ID, ledger.Done, "exhausted").Complete)
	assert.Zero(t, withCookie.Load())
}
