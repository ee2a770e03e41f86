package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/pace"
)

const (
	pulseInterval = 500 * time.Millisecond
	// freezeTime is the shortest gap between beats that counts as a freeze.
	freezeTime = 4 * time.Second
)

// errThawed refuses a checkpoint of pages that were loading during a freeze. Their timeouts expired while the process
// was suspended, so they must not be recorded as failures of the site.
var errThawed = errors.New("the process was frozen")

// pulse notices that this process was stopped, suspended or swapped out.
type pulse struct {
	mu      sync.Mutex
	last    time.Time
	freezes int
}

// beat returns the number of freezes so far, counting one that has just ended.
func (p *pulse) beat() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now().Round(0) // the wall clock, which also runs while a laptop sleeps
	if !p.last.IsZero() && now.Sub(p.last) > freezeTime {
		p.freezes++
	}
	p.last = now
	return p.freezes
}

func (p *pulse) keepBeating(ctx context.Context) {
	for {
		p.beat()
		if pace.Sleep(ctx, pulseInterval) != nil {
			return
		}
	}
}
