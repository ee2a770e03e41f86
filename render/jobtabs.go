package render

import (
	"context"
	"slices"
	"sync"
	"time"
)

// jobTabIdleTimeout frees the tabs of a job that has gone on to pages that need no browser.
const jobTabIdleTimeout = 20 * time.Second

// jobTabs keeps the tabs of all jobs between their pages.
type jobTabs struct {
	mu sync.Mutex
	// idle is ordered by when each tab was returned, oldest first.
	idle []*jobTab
	busy int
}

// takeTab reuses one of the job's tabs or opens one, closing another job's to stay within the bound.
func (r *JobRenderer) takeTab(ctx context.Context, use use) (*jobTab, error) {
	reused, evicted := r.pool.jobTabs.take(r, use)
	if reused != nil {
		return reused, nil
	}
	if evicted != nil {
		evicted.context.Close()
	}
	jt, err := openJobTab(ctx, r, use)
	if err != nil {
		r.pool.jobTabs.put(nil)
	}
	return jt, err
}

func (r *JobRenderer) returnTab(jt *jobTab, reusable bool) {
	if reusable {
		r.pool.jobTabs.put(jt)
		return
	}
	jt.context.Close()
	r.pool.jobTabs.put(nil)
}

func (ts *jobTabs) take(job *JobRenderer, use use) (reused, evicted *jobTab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.busy++
	for i, jt := range slices.Backward(ts.idle) {
		// A lost browser reports its error before its tabs do.
		if jt.job == job && jt.context.use == use && jt.context.Err() == nil && jt.tab.Err() == nil {
			return ts.remove(i), nil
		}
	}
	if len(ts.idle) > 0 && ts.busy+len(ts.idle) > job.pool.config.JobTabs {
		return nil, ts.remove(0)
	}
	return nil, nil
}

// put ends a take, and keeps jt unless it is nil.
func (ts *jobTabs) put(jt *jobTab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.busy--
	if jt == nil {
		return
	}
	ts.idle = append(ts.idle, jt)
	jt.expiry = time.AfterFunc(jobTabIdleTimeout, func() {
		for _, expired := range ts.removeIf(func(other *jobTab) bool { return other == jt }) {
			expired.context.Close()
		}
	})
}

func (ts *jobTabs) removeIf(match func(*jobTab) bool) (removed []*jobTab) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for i := len(ts.idle) - 1; i >= 0; i-- {
		if match(ts.idle[i]) {
			removed = append(removed, ts.remove(i))
		}
	}
	return removed
}

func (ts *jobTabs) remove(i int) *jobTab {
	jt := ts.idle[i]
	ts.idle = slices.Delete(ts.idle, i, i+1)
	jt.expiry.Stop()
	return jt
}
