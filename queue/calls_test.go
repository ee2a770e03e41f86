package queue

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestCallsRunOnRiverAndNeverBehindCrawls(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 10, noBarrier)
	p := in.serve(workers(1))
	a := p.agent("ada", "work")
	p.awaitRows(a, p.submit(a, openShop(t, 30, 0).spec()), 1) // takes the only slot for good

	row, err := p.Calls.Scrape(t.Context(), a, crawl.Spec{URLs: []string{shop.url + shop.Product(1).Path}})
	require.NoError(t, err)
	assert.Contains(t, row.Text, shop.Product(1).SKU)

	_, err = p.Calls.Search(t.Context(), a, "lamps", 5)
	queuetest.RequireCode(t, errcode.NotConfigured, err)
	p.set(fmt.Sprintf(`{"search": {"provider": "brave", "key": "k", "base_url": %q}}`, serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"type": "search", "web": {"results": [{"url": "https://example.com/", "title": "Lamps", "description": "Brass"}]}}`)
	}))))
	found, err := p.Calls.Search(t.Context(), a, "lamps", 5)
	require.NoError(t, err)
	require.Len(t, found.Results, 1)
	assert.Equal(t, "Lamps", found.Results[0].Title)

	assert.Equal(t, 3, callsOnRiver(t, in))
}

func callsOnRiver(t *testing.T, in *installation) (calls int) {
	for _, ticket := range queuetest.RiverOf(t, in.db).Jobs() {
		if strings.HasPrefix(ticket.Queue, "calls") {
			calls++
		}
	}
	return calls
}

func TestEveryCallMayUseTheRoomThatIsKeptForCalls(t *testing.T) {
	t.Parallel()
	p := install(t).serve()
	env, closeEnv, err := p.Calls.callEnv(t.Context(), p.agent("ada", ""))
	require.NoError(t, err)
	defer closeEnv()
	assert.True(t, env.Call)
}

func TestACallEndsWithItsCaller(t *testing.T) {
	t.Parallel()
	p := install(t).serve()
	ctx, cancel := context.WithCancel(t.Context())
	url := serveSite(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, err := p.Calls.Scrape(ctx, p.agent("ada", ""), crawl.Spec{URLs: []string{url}})
	require.ErrorIs(t, err, context.Canceled)
}

func TestAKeptConnectionDoesNotOutliveItsGrant(t *testing.T) {
	t.Parallel()
	p, shop := install(t).serve(), openShop(t, 3, noBarrier)
	a := p.agent("ada", "")
	fetched, err := p.Calls.Fetch(t.Context(), a, shop.url, nil)
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, fetched.Status)
	a.Grants.Loopback = false
	_, err = p.Calls.Fetch(t.Context(), a, shop.url, nil)
	queuetest.RequireCode(t, errcode.Denied, err)
}

// BenchmarkCall shows what River adds: a scrape beside a fetch of the same page.
func BenchmarkCall(b *testing.B) {
	p, shop := install(b).serve(), openShop(b, 3, noBarrier)
	a, url := p.agent("ada", ""), shop.url+shop.Product(0).Path
	for name, call := range map[string]func() (any, error){
		"fetch":  func() (any, error) { return p.Calls.Fetch(b.Context(), a, url, nil) },
		"scrape": func() (any, error) { return p.Calls.Scrape(b.Context(), a, crawl.Spec{URLs: []string{url}}) },
	} {
		b.Run(name, func(b *testing.B) {
			var times []float64
			for b.Loop() {
				began := time.Now()
				_, err := call()
				require.NoError(b, err)
				times = append(times, time.Since(began).Seconds()*1000)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "p50-ms")
			b.ReportMetric(times[len(times)*99/100], "p99-ms")
		})
	}
}

// BenchmarkStart times a start on a database that has been used before.
func BenchmarkStart(b *testing.B) {
	in := install(b)
	for b.Loop() {
		p := in.serve()
		b.StopTimer()
		require.NoError(b, p.Stop(b.Context()))
		p.link.sever()
		b.StartTimer()
	}
}
