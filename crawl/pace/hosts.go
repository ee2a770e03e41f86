// Package pace limits a process's load on each host, across all its jobs: it bounds the open requests, spaces them out,
// and pauses when a host asks for that.
package pace

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// urgentSlots is how many requests with Patience may be open on a host whose ordinary slots are all taken.
	urgentSlots = 2
	// sweepAbove is the number of hosts past which idle ones are forgotten.
	sweepAbove = 1024
)

// Want holds the limits that apply to one request.
type Want struct {
	// Concurrency is the most requests, of any job, that may be open once this one is.
	Concurrency int
	// Delay is the least time since the last request that had a delay.
	Delay time.Duration
	// Patience marks a request that a caller is waiting for. It goes ahead of the others, and fails at once if the host
	// has asked for a pause longer than Patience.
	Patience time.Duration
}

func (w Want) urgent() bool { return w.Patience > 0 }

// RestingError reports that the host has asked for a pause longer than the request's Patience.
type RestingError struct {
	Host string
	For  time.Duration
}

func (e *RestingError) Error() string {
	return fmt.Sprintf("%s asked for a pause in requests; try again in %s", e.Host, e.For.Round(time.Second))
}

// ErrorCode implements errcode.Coded.
func (*RestingError) ErrorCode() errcode.Code { return errcode.Network }

// Hosts hands out turns. A process has one.
type Hosts struct {
	peers   Peers
	closed  chan struct{}
	sharers sync.WaitGroup

	mu    sync.Mutex
	hosts map[string]*host
	// leftBySweep must double before the next sweep, or each new host of a long batch would cost a look at all the others.
	leftBySweep int
}

type host struct {
	name             string
	open, openUrgent int
	waiting          []*waiter
	closedUntil      time.Time
	restUntil        time.Time
	lastDelayed      time.Time
	forgetAfter      time.Time
	timer            *time.Timer
	share            *share // nil unless the host is being divided with other processes
}

type waiter struct {
	Want
	turn    chan struct{}
	refused chan error
}

// NewHosts takes nil peers when this is the only process.
func NewHosts(peers Peers) *Hosts {
	return &Hosts{peers: peers, closed: make(chan struct{}), hosts: map[string]*host{}}
}

// Close gives up this process's claims. A job that outlasts its process's stop may still ask for a turn, but makes no new claim.
func (hs *Hosts) Close() {
	hs.mu.Lock()
	close(hs.closed)
	hs.mu.Unlock()
	hs.sharers.Wait()
}

// Acquire waits for a turn at the host. Turns go in order of arrival.
func (hs *Hosts) Acquire(ctx context.Context, name string, want Want) (release func(), err error) {
	w := &waiter{Want: want, turn: make(chan struct{}), refused: make(chan error, 1)}
	h, err := hs.enqueue(name, w)
	if err != nil {
		return nil, err
	}
	release = func() { hs.leave(h, w) }
	select {
	case <-w.turn:
		return release, nil
	case err := <-w.refused:
		return nil, err
	case <-ctx.Done():
		release()
		return nil, ctx.Err()
	}
}

// Rest delays every new request to the host for the given time.
func (hs *Hosts) Rest(name string, rest time.Duration) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.host(name).rest(rest)
}

func (h *host) rest(rest time.Duration) {
	if until := time.Now().Add(rest); until.After(h.restUntil) {
		h.restUntil = until
	}
}

func (hs *Hosts) enqueue(name string, w *waiter) (*host, error) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.host(name)
	if err := h.closure(); err != nil {
		return nil, err
	}
	at := len(h.waiting)
	if w.urgent() {
		if rest := time.Until(h.restUntil); rest > w.Patience {
			return nil, &RestingError{Host: name, For: rest}
		}
		for at > 0 && !h.waiting[at-1].urgent() {
			at--
		}
	} else if hs.peers != nil {
		hs.claim(h, w.Concurrency)
	}
	h.waiting = slices.Insert(h.waiting, at, w)
	hs.admit(h)
	return h, nil
}

func (hs *Hosts) leave(h *host, w *waiter) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	select {
	case <-w.turn:
		h.open--
		if w.urgent() {
			h.openUrgent--
		}
	default:
		h.waiting = slices.DeleteFunc(h.waiting, func(other *waiter) bool { return other == w })
	}
	hs.admit(h)
}

func (hs *Hosts) host(name string) *host {
	if h := hs.hosts[name]; h != nil {
		return h
	}
	if len(hs.hosts) >= max(sweepAbove, 2*hs.leftBySweep) {
		now := time.Now()
		for name, h := range hs.hosts {
			if h.open == 0 && len(h.waiting) == 0 && h.share == nil && now.After(h.restUntil) && now.After(h.closedUntil) && now.After(h.forgetAfter) {
				delete(hs.hosts, name)
			}
		}
		hs.leftBySweep = len(hs.hosts)
	}
	hs.hosts[name] = &host{name: name}
	return hs.hosts[name]
}

// admit starts every waiter whose turn has come. A waiter that lacks a slot blocks those behind it, or a job with a low
// concurrency would never run. A waiter that is only waiting for its delay blocks nobody.
func (hs *Hosts) admit(h *host) {
	now := time.Now()
	var soonest time.Duration
	for i := 0; i < len(h.waiting); {
		w := h.waiting[i]
		if wait := h.readyAt(w).Sub(now); wait > 0 {
			if soonest == 0 || wait < soonest {
				soonest = wait
			}
			i++
			continue
		}
		if !h.hasSlot(w) {
			break
		}
		h.start(w, now)
		h.waiting = slices.Delete(h.waiting, i, i+1)
	}
	if h.timer != nil {
		h.timer.Stop()
	}
	if soonest > 0 {
		h.timer = time.AfterFunc(soonest, func() {
			hs.mu.Lock()
			defer hs.mu.Unlock()
			hs.admit(h)
		})
	}
}

func (h *host) readyAt(w *waiter) time.Time {
	delay := w.Delay
	if h.share != nil {
		delay *= time.Duration(1 + h.share.others)
	}
	if next := h.lastDelayed.Add(delay); next.After(h.restUntil) {
		return next
	}
	return h.restUntil
}

func (h *host) hasSlot(w *waiter) bool {
	if w.urgent() {
		return h.open < w.Concurrency || h.openUrgent < urgentSlots
	}
	return h.open < w.Concurrency && (h.share == nil || h.open-h.openUrgent < h.share.slots)
}

func (h *host) start(w *waiter, now time.Time) {
	h.open++
	if w.urgent() {
		h.openUrgent++
	}
	if w.Delay > 0 {
		h.lastDelayed, h.forgetAfter = now, now.Add(w.Delay)
	}
	close(w.turn)
}
