package load

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/fair"
	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// These tests never give back what the busy party holds. So a page that loads at all has not waited behind it.

// patience is used up only by a failing test.
const patience = 90 * time.Second

const smallPDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>>>>>> endobj
4 0 obj <</Length 36>> stream
BT /F1 12 Tf 72 720 Td (Sales) Tj ET
endstream endobj
5 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj
trailer <</Root 1 0 R>>`

// process is the loaders of one process, and a site for them.
type process struct {
	t      *testing.T
	shared *Shared
	route  *egress.Route
	site   string
	// stalled gets a value for each request that the site has begun to answer and will never finish.
	stalled chan struct{}
}

func newProcess(t *testing.T) *process {
	route, err := egress.NewGuard().Route(func() egress.Grants { return egress.Grants{Loopback: true} }, "")
	require.NoError(t, err)
	p := &process{t: t, shared: NewShared(SharedConfig{}), route: route, stalled: make(chan struct{}, 100)}
	t.Cleanup(route.Close)
	t.Cleanup(p.shared.Close)
	p.site = p.newSite()
	return p
}

func (p *process) newSite() string {
	filler := strings.Repeat("a", 9<<20)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		send := func(contentType, body string) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		}
		switch r.URL.Path {
		case "/small":
			send("text/html", "<p>Small")
		case "/large":
			send("text/html", "<p>"+filler[:3<<20])
		case "/pdf":
			send("application/pdf", smallPDF)
		case "/text":
			send("text/plain", filler)
		case "/stall":
			p.stalled <- struct{}{}
			send("text/plain", filler)
			<-r.Context().Done()
		}
	}))
	p.t.Cleanup(site.Close)
	return site.URL
}

func (p *process) loader(env Env, options Options) *Loader {
	env.Route, env.Shared = p.route, p.shared
	options.MaxBodyBytes, options.Concurrency, options.Render = 32<<20, 16, RenderNever
	return New(env, options)
}

func (p *process) job(owner string, timeout time.Duration) *Loader {
	return p.loader(Env{Owner: owner}, Options{Timeout: timeout})
}

func (p *process) scrape(owner string, timeout time.Duration) *Loader {
	return p.loader(Env{Owner: owner}, Options{Timeout: timeout, Awaited: true})
}

func requestOf(address string) Request {
	u, _ := scope.Split(address)
	return Request{URL: u, Address: address, Wants: TextBody}
}

func (p *process) load(l *Loader, address string) error {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	c, err := l.Load(ctx, requestOf(address))
	c.Release()
	return err
}

// fill takes all of a pool that the claimants can get.
func fill(pool *fair.Pool, claimants ...fair.Claimant) (release func()) {
	impatient, cancel := context.WithCancel(context.Background())
	cancel()
	var releases []func()
	for _, who := range claimants {
		for {
			release, _, err := pool.Acquire(impatient, who, 1)
			if err != nil {
				break
			}
			releases = append(releases, release)
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

func crowd(call bool) (claimants []fair.Claimant) {
	for i := range 10 {
		claimants = append(claimants, fair.Claimant{Call: call, Owner: fmt.Sprint("busy", i)})
	}
	return claimants
}

// stall starts large downloads that never end.
func (p *process) stall(l *Loader, count int) {
	var loads sync.WaitGroup
	p.t.Cleanup(loads.Wait)
	for range count {
		loads.Go(func() {
			c, _ := l.Load(p.t.Context(), requestOf(p.site+"/stall"))
			c.Release()
		})
		<-p.stalled
	}
}

func TestLargePagesHoldUpNoSmallOne(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	job := p.job("ann", patience)
	large := Page{Response: fetch.Response{Status: http.StatusOK, Kind: fetch.HTML, Body: []byte(strings.Repeat("a", 3<<20))}}
	large.URL = requestOf(p.site).URL
	for slots := 0; slots < runtime.GOMAXPROCS(0); slots += 3 {
		c, err := job.Reopen(t.Context(), large)
		require.NoError(t, err)
		defer c.Release()
	}
	assert.Equal(t, errcode.Timeout, errcode.Of(p.load(p.scrape("bob", time.Second), p.site+"/large")), "no more large trees fit")
	assert.NoError(t, p.load(p.scrape("bob", patience), p.site+"/small"))
	assert.NoError(t, p.load(p.job("bob", patience), p.site+"/small"))
	assert.NoError(t, p.load(job, p.site+"/small"))
}

func TestOneOwnersJobsLeaveAParserForAnothers(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	fill(p.shared.parsers, fair.Claimant{Owner: "ann", Host: "a"}, fair.Claimant{Owner: "ann", Host: "b"})
	assert.NoError(t, p.load(p.job("bob", patience), p.site+"/small"))
}

func TestJobsLeaveAParserForCalls(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	fill(p.shared.parsers, crowd(false)...)
	scrape, siteMap := p.scrape("busy0", patience), p.loader(Env{Owner: "busy0", Call: true}, Options{Timeout: patience})
	assert.NoError(t, p.load(scrape, p.site+"/small"))
	assert.NoError(t, p.load(siteMap, p.site+"/small"))
}

func TestACallersWaitEndsWithItsTimeoutAndAJobsDoesNot(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	p := newProcess(t)
	everyone := append(crowd(false), crowd(true)...)
	var checks sync.WaitGroup
	for path, pool := range map[string]*fair.Pool{"/small": p.shared.parsers, "/pdf": p.shared.pdfTurns} {
		release := fill(pool, everyone...)
		checks.Go(func() {
			// Only the wait is under test, so the job has no request that could time out.
			queued := make(chan error, 1)
			go func() {
				_, err := p.job("ann", time.Nanosecond).awaitRoom(t.Context(), &Content{}, pool, 1, "it")
				queued <- err
			}()

			err := p.load(p.scrape("bob", timeout), p.site+path)
			assert.Equal(t, errcode.Timeout, errcode.Of(err), path)
			assert.ErrorContains(t, err, "page_seconds")
			c, err := p.scrape("bob", timeout).Fetch(t.Context(), requestOf(p.site+path))
			c.Release()
			assert.Equal(t, errcode.Timeout, errcode.Of(err), path)

			assert.Empty(t, queued, "the job's page is still waiting")
			release()
			assert.NoError(t, <-queued)
		})
	}
	checks.Wait()
}

func TestACallersWaitForItsHostEndsWithItsTimeout(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	p.stall(p.scrape("ann", patience), 16)
	err := p.load(p.scrape("bob", 50*time.Millisecond), p.site+"/small")
	assert.Equal(t, errcode.Timeout, errcode.Of(err))
	assert.ErrorContains(t, err, "connections to the site")
}

func TestOneHostsStalledDownloadsLeaveRoomForAnothers(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	job := p.job("ann", time.Hour)
	p.stall(job, 16)
	other := p.newSite()
	for range 3 { // by the last, the stalled downloads have taken all that they can
		assert.NoError(t, p.load(job, other+"/text"))
		assert.NoError(t, p.load(p.job("bob", patience), other+"/text"))
	}
}
