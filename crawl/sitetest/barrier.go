package sitetest

import (
	"math"
	"net/http"
	"sync"
	"time"
)

// requeueAfter is how long a request may keep its slot before the barrier makes it queue again.
const requeueAfter = time.Second

// Barrier blocks the requests for a shop's products from a given number on, so that a test can stop a crawl at a known
// place. The zero value blocks none.
//
// A crawl's requests race for the host's slots, so blocked ones can take them all while an earlier product still waits.
// Each request beyond the first blocked product is therefore redirected to itself once, which frees its slot.
type Barrier struct {
	mu    sync.Mutex
	from  int
	moved chan struct{} // nil until the first HoldFrom

	requeued sync.Map // the products whose next request follows a redirect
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

// Pass waits until r may be answered. It reports false if the client left first, or was redirected.
func (b *Barrier) Pass(w http.ResponseWriter, r *http.Request) bool {
	product, isProduct := numberAfter(r.URL.Path, productPrefix, math.MaxInt)
	if !isProduct {
		return true
	}
	_, requeued := b.requeued.LoadAndDelete(product)
	for {
		b.mu.Lock()
		from, moved := b.from, b.moved
		b.mu.Unlock()
		if moved == nil || product < from {
			return true
		}
		var requeue <-chan time.Time
		if product > from && !requeued {
			requeue = time.After(requeueAfter)
		}
		select {
		case <-moved:
		case <-requeue:
			b.requeued.Store(product, true)
			http.Redirect(w, r, r.URL.RequestURI(), http.StatusTemporaryRedirect)
			return false
		case <-r.Context().Done():
			return false
		}
	}
}
