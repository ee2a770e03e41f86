package fetch

import (
	"context"

	"github.com/swarmtab/swarmtab/crawl/fair"
)

// LargeBytes is the size above which a body counts as large.
const LargeBytes = 2 << 20

// Bulk bounds how many large bodies are in memory at once, however many requests are open. Each size threshold has a
// fixed number of places, and a body that passes the threshold waits for one.
type Bulk struct{ sizes []size }

type size struct {
	overBytes int64
	places    *fair.Pool
}

// NewBulk has room for 16 bodies over 2 MiB, of which 4 may be over 8 MiB. A stalled download keeps its place until it
// times out, so neither one host nor one agent gets the last places.
func NewBulk() *Bulk {
	return &Bulk{[]size{
		{LargeBytes, fair.NewPool(fair.Limits{Anyone: 12, NewHost: 14, NewOwner: 16, NewKind: 16})},
		{8 << 20, fair.NewPool(fair.Limits{Anyone: 2, NewHost: 3, NewOwner: 4, NewKind: 4})},
	}}
}

// Hold is the places that one body has in a Bulk. They are taken smallest threshold first, so two bodies cannot
// deadlock. The zero value never waits.
type Hold struct {
	Bulk *Bulk
	For  fair.Claimant

	releases []func()
}

func (h *Hold) outgrown(bytes int64) bool {
	return h != nil && h.Bulk != nil && len(h.releases) < len(h.Bulk.sizes) && bytes > h.Bulk.sizes[len(h.releases)].overBytes
}

func (h *Hold) grow(ctx context.Context) (waited bool, err error) {
	release, waited, err := h.Bulk.sizes[len(h.releases)].places.Acquire(ctx, h.For, 1)
	if err == nil {
		h.releases = append(h.releases, release)
	}
	return waited, err
}

// Release gives the places back. The Hold may then be used again.
func (h *Hold) Release() {
	for _, release := range h.releases {
		release()
	}
	h.releases = nil
}
