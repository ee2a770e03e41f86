package fair

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func oneAtATime() *Pool { return NewPool(Limits{1, 1, 1, 1}) }

// turns runs work on a pool, and records the order in which it begins.
type turns struct {
	*Pool
	t     *testing.T
	work  sync.WaitGroup
	mu    sync.Mutex
	order string
}

func (s *turns) take(mark string, who Claimant, lasts time.Duration) {
	release, _, err := s.Acquire(s.t.Context(), who, 1)
	if assert.NoError(s.t, err) {
		defer release()
		s.mu.Lock()
		s.order += mark
		s.mu.Unlock()
		time.Sleep(lasts)
	}
}

// queue adds one claim for each mark, in order.
func (s *turns) queue(marks string, who Claimant, lasts time.Duration) {
	for _, mark := range marks {
		s.work.Go(func() { s.take(string(mark), who, lasts) })
		synctest.Wait()
	}
}

func orderOf(t *testing.T, queue func(*turns)) (order string) {
	synctest.Test(t, func(t *testing.T) {
		s := &turns{Pool: oneAtATime(), t: t}
		queue(s)
		s.work.Wait()
		order = s.order
	})
	return order
}

func TestOneHostsPagesGoInOrderOfArrival(t *testing.T) {
	assert.Equal(t, "12345", orderOf(t, func(s *turns) { s.queue("12345", Claimant{}, time.Second) }))
}

func TestOwnersTakeTurnsHoweverManyHostsTheyUse(t *testing.T) {
	assert.Equal(t, "aXbXaXb", orderOf(t, func(s *turns) {
		s.queue("aa", Claimant{Owner: "ann", Host: "a"}, time.Second)
		s.queue("bb", Claimant{Owner: "ann", Host: "b"}, time.Second)
		s.queue("XXX", Claimant{Owner: "bob", Host: "a"}, time.Second)
	}))
}

func TestCallsGetEveryOtherTurnHoweverManyOwnersHaveJobs(t *testing.T) {
	assert.Equal(t, "a!b!c!", orderOf(t, func(s *turns) {
		for _, owner := range []string{"a", "b", "c"} {
			s.queue(owner, Claimant{Owner: owner}, time.Second)
		}
		s.queue("!!!", Claimant{Call: true, Owner: "a"}, time.Second)
	}))
}

func TestSlowWorkGetsFewerTurns(t *testing.T) {
	assert.Equal(t, "SqqqqSqqqqS", orderOf(t, func(s *turns) {
		s.queue("SSS", Claimant{Owner: "slow"}, 4*time.Second)
		s.queue("qqqqqqqq", Claimant{Owner: "quick"}, time.Second)
	}))
}

func TestTimeThatNobodyElseWantedIsFree(t *testing.T) {
	assert.Equal(t, "aaaababab", orderOf(t, func(s *turns) {
		s.queue("aaaaaa", Claimant{Owner: "ann"}, time.Second)
		time.Sleep(3500 * time.Millisecond)
		s.queue("bbb", Claimant{Owner: "bob"}, time.Second)
	}))
}

func TestAStreamOfNewcomersKeepsNobodyWaitingForEver(t *testing.T) {
	order := orderOf(t, func(s *turns) {
		s.queue("SS", Claimant{Owner: "slow"}, 4*time.Second)
		for stream := range 2 {
			s.work.Go(func() {
				for i := range 20 {
					s.take("n", Claimant{Owner: fmt.Sprint(stream, "/", i)}, time.Second)
				}
			})
		}
	})
	assert.Less(t, strings.LastIndex(order, "S"), 15, order)
}

func TestRoomIsKeptForEachKindOfNewcomer(t *testing.T) {
	pool := NewPool(Limits{Anyone: 2, NewHost: 3, NewOwner: 4, NewKind: 5})
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	for i, step := range []struct {
		who  Claimant
		fits bool
	}{
		{Claimant{Owner: "ann", Host: "a"}, true},
		{Claimant{Owner: "ann", Host: "a"}, true},
		{Claimant{Owner: "ann", Host: "a"}, false},
		{Claimant{Owner: "ann", Host: "b"}, true},
		{Claimant{Owner: "ann", Host: "c"}, false},
		{Claimant{Owner: "bob", Host: "a"}, true},
		{Claimant{Owner: "cat", Host: "a"}, false},
		{Claimant{Owner: "ann", Host: "a", Call: true}, true},
		{Claimant{Owner: "bob", Host: "a", Call: true}, false},
	} {
		_, waited, err := pool.Acquire(impatient, step.who, 1)
		assert.Equal(t, step.fits, err == nil, "step %d", i)
		assert.Equal(t, step.fits, !waited, "step %d", i)
	}
}

func TestAnyWorkEndsWithinTheLimitsAndLeavesNothingBehind(t *testing.T) {
	const mostUnits = 3
	limits := Limits{2, 3, 4, 6}
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			pool, seconds := NewPool(limits), rapid.Map(rapid.IntRange(0, 9), func(n int) time.Duration { return time.Duration(n) * time.Second })
			name := rapid.SampledFrom([]string{"a", "b", "c"})
			var work sync.WaitGroup
			var mu sync.Mutex
			inUse, peak := 0, 0
			use := func(units int) {
				mu.Lock()
				defer mu.Unlock()
				inUse += units
				peak = max(peak, inUse)
			}
			for range rapid.IntRange(1, 40).Draw(rt, "claims") {
				who := Claimant{rapid.Bool().Draw(rt, "call"), name.Draw(rt, "owner"), name.Draw(rt, "host")}
				units, arrives, lasts, patience := rapid.IntRange(1, mostUnits).Draw(rt, "units"), seconds.Draw(rt, "arrives"), seconds.Draw(rt, "lasts"), seconds.Draw(rt, "patience")
				work.Go(func() {
					time.Sleep(arrives)
					ctx := context.Background()
					if who.Call {
						var cancel func()
						ctx, cancel = context.WithTimeout(ctx, patience)
						defer cancel()
					}
					if release, _, err := pool.Acquire(ctx, who, units); err == nil {
						use(units)
						time.Sleep(lasts)
						use(-units)
						release()
						release()
					}
				})
			}
			work.Wait()
			require.Less(rt, peak, limits.NewKind+mostUnits)
			require.Zero(rt, pool.everyone.held)
			require.Empty(rt, pool.everyone.members)
			require.Empty(rt, pool.waiting)
		})
	})
}
