package sitetest

import (
	"math"
	"net/http"
	"sync"
)

// Barrier blocks the requests for a shop's products from a given number on, so that a test can stop a crawl at a known
// place. The zero value blocks none.
type Barrier struct {
	mu    sync.Mutex
	from  int
	moved chan struct{} // nil until the first HoldFrom
}

// HoldFrom blocks that product and all later ones. Waiting requests for earlier products are released.
func (b *Barrier) HoldFrom(product int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.moved != nil {
		close(b.moved)
	}
	b.from, b.moved = product, make(chan struct{})
}

// Lift lets every request through.
func (b *Barrier) Lift() { b.HoldFrom(math.MaxInt) }

// Pass waits until r may be answered. It reports false if the client left first.
func (b *Barrier) Pass(r *http.Request) bool {
	product, isProduct := numberAfter(r.URL.Path, productPrefix, math.MaxInt)
	for {
		b.mu.Lock()
		from, moved := b.from, b.moved
		b.mu.Unlock()
		if !isProduct || moved == nil || product < from {
			return true
		}
		select {
		case <-moved:
		case <-r.Context().Done():
			return false
		}
	}
}
