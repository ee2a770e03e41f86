package queue

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// run is a job, or a monitor's check, at work in this process.
type run struct {
	dispatch.Ticket
	began     time.Time
	ctx       context.Context
	interrupt context.CancelFunc

	progressed, outOfDisk atomic.Bool
}

type runs struct {
	mu  sync.Mutex
	all map[*run]struct{}
}

func (rs *runs) begin(ctx context.Context, ticket dispatch.Ticket) (context.Context, *run) {
	r := &run{Ticket: ticket, began: time.Now()}
	r.ctx, r.interrupt = context.WithCancel(ctx)
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.all == nil {
		rs.all = map[*run]struct{}{}
	}
	rs.all[r] = struct{}{}
	return r.ctx, r
}

func (rs *runs) end(r *run) {
	r.interrupt()
	rs.mu.Lock()
	defer rs.mu.Unlock()
	delete(rs.all, r)
}

func (rs *runs) list() []*run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Collect(maps.Keys(rs.all))
}

// supersede stops the job's runs whose epoch is older than the change's.
func (rs *runs) supersede(change ledger.Change) {
	for _, r := range rs.list() {
		if r.ID == change.ID && r.Epoch < change.Epoch {
			r.interrupt()
		}
	}
}

func (rs *runs) outOfDisk(id string) bool {
	return slices.ContainsFunc(rs.list(), func(r *run) bool { return r.ID == id && r.outOfDisk.Load() })
}
