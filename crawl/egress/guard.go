// Package egress opens every connection that Swarmtab makes to the web. It
// judges the address that is dialled, not the name, so neither a redirect nor a
// DNS answer can lead to a loopback or private origin that was not granted.
package egress

import (
	"context"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/sync/errgroup"
)

const lookupsAtOnce = 32

// Guard blocks the destinations that no identity may reach. A process has one.
type Guard struct {
	mu       sync.Mutex
	ownPorts map[int]int // port → how many callers forbade it
}

// NewGuard returns a guard with no ports of its own yet.
func NewGuard() *Guard { return &Guard{ownPorts: map[int]int{}} }

// Forbid marks a port of this machine as Swarmtab's own until undo is called.
func (g *Guard) Forbid(port int) (undo func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ownPorts[port]++
	return sync.OnceFunc(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.ownPorts[port]--; g.ownPorts[port] == 0 {
			delete(g.ownPorts, port)
		}
	})
}

// Judge tells whether rawURL needs an allow_local grant for its origin. It fails
// for a URL that no grant can open. A name that does not resolve passes: the
// request that follows reports it.
func (g *Guard) Judge(ctx context.Context, rawURL string) (origin string, isLocal bool, err error) {
	to, err := parseTarget(rawURL)
	if err != nil {
		return "", false, err
	}
	addrs, _ := resolve(ctx, to.host)
	isLocal, err = g.judge(to, addrs)
	return to.origin(), isLocal, err
}

// Verdict is what Judge says of a URL.
type Verdict struct {
	Origin string
	Local  bool
	Err    error
}

// JudgeAll returns a verdict for each URL. It looks each origin up once, and several at a time.
func (g *Guard) JudgeAll(ctx context.Context, urls []string) []Verdict {
	verdicts, byOrigin := make([]Verdict, len(urls)), map[string]*Verdict{}
	shared := make([]*Verdict, len(urls))
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i, url := range urls {
		origin, _ := Origin(url) // Judge gives the same error
		if byOrigin[origin] == nil {
			v := new(Verdict)
			byOrigin[origin] = v
			lookups.Go(func() error {
				v.Origin, v.Local, v.Err = g.Judge(ctx, url)
				return nil
			})
		}
		shared[i] = byOrigin[origin]
	}
	_ = lookups.Wait() // each verdict has its own error
	for i, v := range shared {
		verdicts[i] = *v
	}
	return verdicts
}

// judge applies the strictest verdict among a name's addresses.
func (g *Guard) judge(to target, addrs []netip.Addr) (isLocal bool, err error) {
	g.mu.Lock()
	ownPort := g.ownPorts[to.port] > 0
	g.mu.Unlock()
	for _, addr := range addrs {
		if ownPort && onThisMachine(addr) {
			return false, &DeniedError{Origin: to.origin(), Reason: "it is one of Swarmtab's own ports"}
		}
		switch classify(addr) {
		case never:
			return false, &DeniedError{Origin: to.origin(), Reason: "link-local, multicast and metadata addresses are never reachable"}
		case local:
			isLocal = true
		}
	}
	return isLocal, nil
}

// resolve answers for localhost and its subdomains itself, as browsers do (RFC 6761).
func resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if isLocalhost(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}
