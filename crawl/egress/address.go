package egress

import (
	"net"
	"net/netip"
	"slices"

	"code.dny.dev/ssrf"
)

// reach classifies an address by the permission needed to connect to it. Larger is stricter.
type reach int

const (
	public reach = iota
	local        // needs a grant
	never        // no grant opens it
)

// Cloud metadata services that sit outside the link-local ranges.
var metadataAddrs = []netip.Addr{
	netip.MustParseAddr("fd00:ec2::254"),
	netip.MustParseAddr("100.100.100.200"),
}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// classify judges an address by its range alone.
func classify(addr netip.Addr) reach {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		raw := addr.As16()
		addr = netip.AddrFrom4([4]byte(raw[12:]))
	}
	if addr.IsLinkLocalUnicast() || addr.IsMulticast() || slices.Contains(metadataAddrs, addr) {
		return never
	}
	network := "tcp6"
	if addr.Is4() {
		network = "tcp4"
	}
	if ssrf.New(ssrf.WithAnyPort()).Safe(network, netip.AddrPortFrom(addr, 1).String(), nil) != nil {
		return local
	}
	return public
}

// onThisMachine reports whether a connection to addr would come back to us.
func onThisMachine(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if addr.IsLoopback() || addr.IsUnspecified() {
		return true
	}
	assigned, err := net.InterfaceAddrs()
	if err != nil {
		return true
	}
	return slices.ContainsFunc(assigned, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr().Unmap() == addr
	})
}
