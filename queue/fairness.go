package queue

import (
	"cmp"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

// ranks returns, for each active job, how many older ones its owner has. active must be newest first. Every owner's
// first job thus goes before anyone's second.
func ranks(active []ledger.Job) map[string]int {
	rank, older := map[string]int{}, map[string]int{}
	for _, job := range slices.Backward(active) {
		rank[job.ID] = min(older[job.Owner], dispatch.Ranks-1)
		older[job.Owner]++
	}
	return rank
}

// takeTurns requeues runs when a lane is full: one for each waiting job with a better rank, or with the same rank once
// the run has had a turn. A run keeps its slot until it has made progress, since requeueing loses its unfinished pages.
func (r *runner) takeTurns(lane *dispatch.Lane, active []ledger.Job, tickets map[dispatch.Ticket]dispatch.Standing) {
	rank, turn := ranks(active), r.process.config.Lease
	running := slices.DeleteFunc(r.process.runs.list(), func(run *run) bool { _, inLane := rank[run.ID]; return !inLane })
	if len(running) < lane.Slots {
		return
	}
	var waiting []int
	for _, job := range active {
		if tickets[ticketOf(job)].Waiting > r.process.sweepInterval()/2 {
			waiting = append(waiting, rank[job.ID])
		}
	}
	slices.Sort(waiting)
	running = slices.DeleteFunc(running, func(run *run) bool { return !run.progressed.Load() })
	slices.SortFunc(running, func(a, b *run) int { return cmp.Or(rank[b.ID]-rank[a.ID], a.began.Compare(b.began)) })
	for i, run := range running[:min(len(running), len(waiting))] {
		if waiting[i] < rank[run.ID] || waiting[i] == rank[run.ID] && time.Since(run.began) > turn {
			run.interrupt()
		}
	}
}
