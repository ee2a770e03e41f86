package pace

import (
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// ClosedError refuses a request to a host that has asked for a pause too long to wait for.
type ClosedError struct {
	Host  string
	Until time.Time
}

func (e *ClosedError) Error() string {
	return fmt.Sprintf("%s asked for no requests until %s (Retry-After), so none was sent", e.Host, e.Until.Format(time.RFC3339))
}

// ErrorCode implements errcode.Coded.
func (*ClosedError) ErrorCode() errcode.Code { return errcode.Network }

// CloseHost refuses the host's waiting requests, and every new one until that time.
func (hs *Hosts) CloseHost(name string, until time.Time) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.host(name)
	if until.After(h.closedUntil) {
		h.closedUntil = until
	}
	for _, w := range h.waiting {
		w.refused <- h.closure()
	}
	h.waiting = nil
}

// ReopenHost ends a closure early.
func (hs *Hosts) ReopenHost(name string) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.host(name).closedUntil = time.Time{}
}

func (h *host) closure() error {
	if time.Now().Before(h.closedUntil) {
		return &ClosedError{Host: h.name, Until: h.closedUntil}
	}
	return nil
}
