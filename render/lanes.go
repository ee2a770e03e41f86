package render

import (
	"context"
	"slices"
	"sync"
	"time"
)

// laneIdleTimeout frees the tabs of a job that has gone on to pages that need no browser.
const laneIdleTimeout = 20 * time.Second

// lanes keeps the tabs of all jobs between their pages.
type lanes struct {
	mu sync.Mutex
	// idle is in the order of return.
	idle []*lane
	busy int
}

// takeLane reuses one of the job's lanes or opens one, closing another job's to stay within the bound.
func (r *JobRenderer) takeLane(ctx context.Context, use use) (*lane, error) {
	reused, evicted := r.pool.lanes.take(r, use)
	if reused != nil {
		return reused, nil
	}
	if evicted != nil {
		evicted.context.Close()
	}
	l, err := openLane(ctx, r, use)
	if err != nil {
		r.pool.lanes.put(nil)
	}
	return l, err
}

func (r *JobRenderer) returnLane(l *lane, reusable bool) {
	if reusable {
		r.pool.lanes.put(l)
		return
	}
	l.context.Close()
	r.pool.lanes.put(nil)
}

func (ls *lanes) take(job *JobRenderer, use use) (reused, evicted *lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.busy++
	for i, l := range slices.Backward(ls.idle) {
		if l.job == job && l.context.use == use && l.tab.Err() == nil {
			return ls.remove(i), nil
		}
	}
	if len(ls.idle) > 0 && ls.busy+len(ls.idle) > job.pool.config.JobTabs {
		return nil, ls.remove(0)
	}
	return nil, nil
}

// put ends a take, and keeps l unless it is nil.
func (ls *lanes) put(l *lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.busy--
	if l == nil {
		return
	}
	ls.idle = append(ls.idle, l)
	l.expiry = time.AfterFunc(laneIdleTimeout, func() {
		for _, expired := range ls.removeIf(func(other *lane) bool { return other == l }) {
			expired.context.Close()
		}
	})
}

func (ls *lanes) removeIf(match func(*lane) bool) (removed []*lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for i := len(ls.idle) - 1; i >= 0; i-- {
		if match(ls.idle[i]) {
			removed = append(removed, ls.remove(i))
		}
	}
	return removed
}

func (ls *lanes) remove(i int) *lane {
	l := ls.idle[i]
	ls.idle = slices.Delete(ls.idle, i, i+1)
	l.expiry.Stop()
	return l
}
