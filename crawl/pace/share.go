package pace

import (
	"context"
	"time"
)

const (
	// peerTimeout bounds one call to Peers.
	peerTimeout = 2 * time.Second
	// With fewer slots than processes, a process keeps its slot for turnRounds renewals. It then yields until the
	// others have had their turns, and for at least leastYieldRounds so that one of them notices the free slot.
	turnRounds, leastYieldRounds = 6, 2
)

// share is this process's part of a host.
type share struct {
	slots  int // requests that may be open here
	others int
	wanted int // the highest concurrency asked for since the last renewal
	held   int // renewals in a row with a slot; negative while yielding
}

// claim starts to divide the host with the other processes, unless that has begun.
func (hs *Hosts) claim(h *host, concurrency int) {
	if h.share == nil {
		h.share = &share{}
		select {
		case <-hs.closed:
		default:
			hs.sharers.Go(func() { hs.keepShare(h, concurrency) })
		}
	}
	h.share.wanted = max(h.share.wanted, concurrency)
}

// keepShare renews the claim until the host has been idle for a whole round.
func (hs *Hosts) keepShare(h *host, total int) {
	defer func() {
		ctx, cancel := context.WithTimeout(context.Background(), peerTimeout)
		defer cancel()
		_ = hs.peers.Leave(ctx, h.name) // on failure, the claim expires by itself
	}()
	for aim := total; total > 0; {
		next := hs.renew(h, aim, total)
		if next != aim {
			next = hs.renew(h, next, total)
		}
		select {
		case <-hs.closed:
			return
		case <-time.After(RenewEvery):
		}
		aim, total = hs.nextRound(h, next, total)
	}
}

// renew claims aim slots, uses those that the others have left free, and
// returns the fair number to claim next.
func (hs *Hosts) renew(h *host, aim, total int) int {
	hs.mu.Lock()
	h.share.slots = min(h.share.slots, aim)
	claim := Claim{Slots: max(aim, h.open-h.openUrgent), Rest: max(0, time.Until(h.restUntil))}
	hs.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), peerTimeout)
	defer cancel()
	told, err := hs.peers.Share(ctx, h.name, claim)

	hs.mu.Lock()
	defer hs.mu.Unlock()
	defer hs.admit(h)
	if err != nil {
		h.share.slots = max(h.share.slots, 1)
		return aim
	}
	free := max(0, total-told.Taken)
	h.share.slots, h.share.others = min(aim, free), told.Others
	if told.Rest > time.Until(h.restUntil)+RenewEvery { // a shorter one is our own, reported back by a peer
		h.rest(told.Rest)
	}
	if h.share.held < 0 {
		return 0
	}
	return min(free, max(1, total/(told.Others+1)))
}

// nextRound returns a total of zero when the host is no longer in use.
func (hs *Hosts) nextRound(h *host, aim, total int) (nextAim, nextTotal int) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	s := h.share
	if s.wanted == 0 && h.open == 0 && len(h.waiting) == 0 {
		h.share = nil
		return 0, 0
	}
	if s.wanted > 0 {
		total, s.wanted = s.wanted, 0
	}
	if s.slots > 0 || s.held < 0 {
		s.held++
	}
	switch without := s.others + 1 - total; {
	case without <= 0:
		s.held = max(s.held, 0)
	case s.held >= turnRounds:
		s.held, aim = -max(leastYieldRounds, turnRounds*without/total), 0
	}
	return aim, total
}
