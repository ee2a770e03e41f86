package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

const (
	// heapGrowthPercent uses more memory for fewer collections, since a crawl makes much garbage and keeps little.
	heapGrowthPercent = 300
	// memoryBudgetBytes caps that growth. With the program's own code, the process stays under 150 MB.
	memoryBudgetBytes = 88 << 20
	// busyBytes is the allocation per tick above which the process counts as busy.
	busyBytes  = 1 << 20
	memoryTick = 500 * time.Millisecond
	// quietTicks is how long after work ends its memory is returned to the system. Go alone would take minutes.
	quietTicks = 4
	// lastingTicks is how long memory must stay live to raise the limit. One large page should not.
	lastingTicks = 4
)

// governMemory tunes the collector until ctx ends, unless GOGC or GOMEMLIMIT is set. The limit follows the live heap,
// because a fixed one would make a server that needs more memory collect continuously.
func governMemory(ctx context.Context) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(heapGrowthPercent)
	figures := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	var allocatedBefore uint64
	needs := make([]uint64, lastingTicks)
	for quiet := 0; ctx.Err() == nil; time.Sleep(memoryTick) {
		metrics.Read(figures)
		live, stacks, allocated := figures[0].Value.Uint64(), figures[1].Value.Uint64(), figures[2].Value.Uint64()
		needs = append(needs[1:], live+live/2+stacks)
		debug.SetMemoryLimit(max(memoryBudgetBytes, int64(slices.Min(needs))))
		if quiet++; allocated-allocatedBefore > busyBytes {
			quiet = 0
		}
		allocatedBefore = allocated
		if quiet == quietTicks {
			runtime.GC() // pooled buffers survive one collection
			debug.FreeOSMemory()
		}
	}
}
