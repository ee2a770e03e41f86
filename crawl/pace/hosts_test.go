package pace

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gauge records the most requests that were open at once.
type gauge struct {
	mu         sync.Mutex
	open, peak int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open += n
	g.peak = max(g.peak, g.open)
}

// load keeps a host busy with 100 ms requests until ctx ends, and counts them.
func load(ctx context.Context, hs *Hosts, want Want, g *gauge) int {
	var done atomic.Int32
	var workers sync.WaitGroup
	for range want.Concurrency + 2 {
		workers.Go(func() {
			for ctx.Err() == nil {
				if release, err := hs.Acquire(ctx, "host", want); err == nil {
					g.add(1)
					time.Sleep(100 * time.Millisecond)
					g.add(-1)
					release()
					done.Add(1)
				}
			}
		})
	}
	workers.Wait()
	return int(done.Load())
}

// race runs a load on each Hosts for twenty seconds.
func race(t *testing.T, hosts []*Hosts, wants ...Want) (done []int, peak int) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	var g gauge
	var jobs sync.WaitGroup
	done = make([]int, len(wants))
	for i, want := range wants {
		jobs.Go(func() { done[i] = load(ctx, hosts[i%len(hosts)], want, &g) })
	}
	jobs.Wait()
	for _, hs := range hosts {
		hs.Close()
	}
	return done, g.peak
}

func TestNoJobStarvesAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		done, peak := race(t, []*Hosts{NewHosts(nil)}, Want{Concurrency: 8}, Want{Concurrency: 1}, Want{Concurrency: 8, Delay: 5 * time.Second})
		assert.LessOrEqual(t, peak, 8)
		assert.Greater(t, done[0], 200)
		assert.Greater(t, done[1], 20)
		assert.InDelta(t, 4, done[2], 1)
	})
}

func TestRestHoldsEveryoneAndFailsTheImpatient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hs, began := NewHosts(nil), time.Now()
		hs.Rest("host", time.Minute)
		hs.Rest("host", time.Second)

		_, err := hs.Acquire(t.Context(), "host", Want{Concurrency: 1, Patience: 30 * time.Second})
		assert.ErrorContains(t, err, "1m0s")
		_, err = hs.Acquire(t.Context(), "other", Want{Concurrency: 1})
		require.NoError(t, err)
		assert.Zero(t, time.Since(began))

		_, err = hs.Acquire(t.Context(), "host", Want{Concurrency: 1})
		require.NoError(t, err)
		assert.Equal(t, time.Minute, time.Since(began))
	})
}

// table is the database that processes share; member is one process's view of it.
type table struct {
	mu     sync.Mutex
	claims map[*member]Claim
	at     map[*member]time.Time
}

type member struct{ *table }

func (m *member) Share(_ context.Context, _ string, claim Claim) (share Share, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.claims[m], m.at[m] = claim, time.Now()
	for other, theirs := range m.claims {
		if other != m {
			share = Share{share.Others + 1, share.Taken + theirs.Slots, max(share.Rest, theirs.Rest-time.Since(m.at[other]))}
		}
	}
	return share, nil
}

func (m *member) Leave(context.Context, string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.claims, m)
	return nil
}

func processes(count int) (hosts []*Hosts, shared *table) {
	shared = &table{claims: map[*member]Claim{}, at: map[*member]time.Time{}}
	for range count {
		hosts = append(hosts, NewHosts(&member{shared}))
	}
	return hosts, shared
}

func TestMoreProcessesDoNotMultiplyTheLoad(t *testing.T) {
	for _, concurrency := range []int{1, 2, 8} {
		synctest.Test(t, func(t *testing.T) {
			hosts, shared := processes(3)
			want := Want{Concurrency: concurrency}
			done, peak := race(t, hosts, want, want, want)
			assert.LessOrEqual(t, peak, concurrency)
			for _, requests := range done {
				assert.Greater(t, requests, 15*concurrency, "each gets a share of %d: %v", concurrency, done)
			}
			assert.Empty(t, shared.claims)
		})
	}
}

func TestProcessesShareADelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hosts, _ := processes(2)
		want := Want{Concurrency: 8, Delay: time.Second}
		done, _ := race(t, hosts, want, want)
		assert.InDelta(t, 20, done[0]+done[1], 2)
	})
}

func TestProcessesShareARest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hosts, _ := processes(2)
		hosts[0].Rest("host", 15*time.Second)
		done, _ := race(t, hosts, Want{Concurrency: 2}, Want{Concurrency: 2})
		assert.InDelta(t, 50, done[1], 15)
	})
}
