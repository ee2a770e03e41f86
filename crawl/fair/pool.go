// Package fair shares out something scarce, such as parsers: between calls and jobs, within each between owners, and
// within an owner between hosts. However much one of them asks for, the others get an equal share of the time.
package fair

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A Claimant says whose work wants room.
type Claimant struct {
	// Call says that a caller waits for the work. Otherwise it is a job's.
	Call bool
	// Owner is an agent or a space.
	Owner, Host string
}

// Limits says how many units in use make a claimant wait. Work that has begun is never interrupted, so a pool keeps
// room for a newcomer by giving it a higher limit. No field may be less than the one before it.
type Limits struct {
	Anyone int
	// NewHost is for a host on which its owner holds nothing.
	NewHost int
	// NewOwner is for a call whose owner's calls hold nothing, and likewise for a job.
	NewOwner int
	// NewKind is for a call while no call holds anything, and likewise for a job.
	NewKind int
}

// A Pool hands out units. It is safe for concurrent use.
type Pool struct {
	limits Limits

	mu       sync.Mutex
	everyone party
	waiting  []*claim // in order of arrival
	clock    uint64   // counts events, for party.since
}

// A claim is one request for units.
type claim struct {
	parties [levels]*party
	units   int
	granted chan struct{}
	began   time.Time
}

// NewPool returns a pool with nothing in use.
func NewPool(limits Limits) *Pool { return &Pool{limits: limits} }

// Acquire waits until fewer units are in use than the claimant's limit, and then takes all that it asks for, so a large
// claim waits no longer than a small one. It looks at ctx only if it has to wait, and reports whether it had to. release
// may be called more than once.
func (p *Pool) Acquire(ctx context.Context, who Claimant, units int) (release func(), waited bool, err error) {
	c := &claim{units: units, granted: make(chan struct{})}
	p.enter(c, who)
	release = sync.OnceFunc(func() { p.leave(c) })
	if c.isGranted() {
		return release, false, nil
	}
	select {
	case <-c.granted:
		return release, true, nil
	case <-ctx.Done():
		release()
		return nil, true, context.Cause(ctx)
	}
}

func (c *claim) isGranted() bool {
	select {
	case <-c.granted:
		return true
	default:
		return false
	}
}

func (p *Pool) enter(c *claim, who Claimant) {
	kind := "job"
	if who.Call {
		kind = "call"
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clock++
	group := &p.everyone
	for level, name := range [levels]string{kind, who.Owner, who.Host} {
		group = group.join(name, p.clock)
		c.parties[level] = group
	}
	p.waiting = append(p.waiting, c)
	p.admit()
}

func (p *Pool) leave(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.isGranted() {
		p.clock++
		p.hold(c, -c.units)
		used := time.Since(c.began) * time.Duration(c.units)
		for _, member := range c.parties {
			member.charge(used, p.clock)
		}
	} else {
		p.stopWaiting(c)
	}
	for _, member := range c.parties {
		member.leave()
	}
	p.admit()
}

func (p *Pool) admit() {
	for next := p.next(); next != nil; next = p.next() {
		p.stopWaiting(next)
		p.hold(next, next.units)
		next.began = time.Now()
		close(next.granted)
	}
}

// next returns the first in turn of the claims that are under their limit, or nil.
func (p *Pool) next() (first *claim) {
	for _, c := range p.waiting {
		if p.everyone.held < p.limitFor(c) && (first == nil || c.goesBefore(first)) {
			first = c
		}
	}
	return first
}

func (p *Pool) limitFor(c *claim) int {
	for level, limit := range [levels]int{p.limits.NewKind, p.limits.NewOwner, p.limits.NewHost} {
		if c.parties[level].held == 0 {
			return limit
		}
	}
	return p.limits.Anyone
}

// goesBefore compares two claims at the level where their parties first differ.
func (c *claim) goesBefore(other *claim) bool {
	for level, mine := range c.parties {
		if theirs := other.parties[level]; mine != theirs {
			return mine.goesBefore(theirs)
		}
	}
	return false
}

func (p *Pool) hold(c *claim, units int) {
	p.everyone.held += units
	for _, member := range c.parties {
		member.held += units
	}
}

func (p *Pool) stopWaiting(c *claim) {
	at := slices.Index(p.waiting, c)
	p.waiting = slices.Delete(p.waiting, at, at+1)
}
