package fetch

import "context"

// Bulk bounds how many large bodies are in memory at once, however many requests are open. Each size threshold has a
// fixed number of places, and a body that passes the threshold waits for one.
type Bulk struct{ sizes []size }

type size struct {
	overBytes int64
	places    chan struct{}
}

// NewBulk has room for 16 bodies over 2 MiB, of which 4 may be over 8 MiB.
func NewBulk() *Bulk {
	return &Bulk{[]size{{2 << 20, make(chan struct{}, 16)}, {8 << 20, make(chan struct{}, 4)}}}
}

// Hold is the places that one body has in a Bulk. They are taken smallest threshold first, so two bodies cannot
// deadlock. The zero value never waits.
type Hold struct {
	Bulk  *Bulk
	taken int
}

func (h *Hold) outgrown(bytes int64) bool {
	return h != nil && h.Bulk != nil && h.taken < len(h.Bulk.sizes) && bytes > h.Bulk.sizes[h.taken].overBytes
}

func (h *Hold) grow(ctx context.Context) error {
	select {
	case h.Bulk.sizes[h.taken].places <- struct{}{}:
		h.taken++
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release gives the places back. The Hold may then be used again.
func (h *Hold) Release() {
	for ; h.taken > 0; h.taken-- {
		<-h.Bulk.sizes[h.taken-1].places
	}
}
