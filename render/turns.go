package render

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// agentActiveFor is how long an agent counts as active after its last call.
	agentActiveFor = 2 * time.Second
	// busyShare is a render's semaphore weight while an agent is active, so that jobs then use a third of their tabs.
	busyShare = 3
)

// turns admits job renders, first come first served, and fewer of them at once
// while agents are using the browser. Interactive calls never wait here.
type turns struct {
	tabs      int64
	free      *semaphore.Weighted
	agentSeen atomic.Int64 // Unix nanoseconds
}

func newTurns(tabs int) *turns {
	return &turns{tabs: int64(tabs), free: semaphore.NewWeighted(int64(tabs))}
}

func (t *turns) noteAgent() { t.agentSeen.Store(time.Now().UnixNano()) }

func (t *turns) take(ctx context.Context) (release func(), err error) {
	weight := int64(1)
	if time.Since(time.Unix(0, t.agentSeen.Load())) < agentActiveFor {
		weight = min(busyShare, t.tabs)
	}
	if err := t.free.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	return func() { t.free.Release(weight) }, nil
}
