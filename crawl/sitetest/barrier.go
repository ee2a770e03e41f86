package sitetest

import (
	"math"
	"net/http"
	"sync"
)

// Barrier blocks the requests for a shop's products from a given number on, so that a test can stop a crawl at a known
// place. The zero value blocks none.
type Barrier struct {
	mu          sync.Mutex
	first, last int
	moved       chan struct{} // nil until something is held
}

// HoldFrom blocks that product and all later ones. Waiting requests for earlier products are released.
func (b *Barrier) HoldFrom(product int) { b.hold(product, math.MaxInt) }

// HoldOnly blocks one product. Use it where processes divide the host's slots, since blocked requests for later
// products could fill a process's part while an earlier one waits.
func (b *Barrier) HoldOnly(product int) { b.hold(product, product) }

func (b *Barrier) hold(first, last int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.moved != nil {
		close(b.moved)
	}
	b.first, b.last, b.moved = first, last, make(chan struct{})
}

// Lift lets every request through.
func (b *Barrier) Lift() { b.HoldFrom(math.MaxInt) }

// Pass waits until r may be answered. It reports false if the client left first.
func (b *Barrier) Pass(r *http.Request) bool {
	product, isProduct := numberAfter(r.URL.Path, productPrefix, math.MaxInt)
	for {
		b.mu.Lock()
		first, last, moved := b.first, b.last, b.moved
		b.mu.Unlock()
		if !isProduct || moved == nil || product < first || product > last {
			return true
		}
		select {
		case <-moved:
		case <-r.Context().Done():
			return false
		}
	}
}
