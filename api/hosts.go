package api

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Hosts are the names under which the server may be addressed, besides the
// loopback ones. Checking them stops a web page from reaching the server through
// the owner's browser, whether directly or by rebinding its own name.
type Hosts struct {
	// Listen is the host of the listening address.
	Listen string
	// Proxied are the names of reverse proxies, on any port.
	Proxied []string
}

func (h Hosts) check(host, origin string) error {
	addressed := &url.URL{Host: host}
	if !h.isDirect(addressed) && !h.isProxied(addressed) {
		return errcode.Errorf(errcode.Denied, "The Host %.100q is not one of this server's names. The owner can admit it with --allow-host or --public-url.", host)
	}
	if origin == "" {
		return nil
	}
	// Another port of this machine is another program, so its pages are refused too.
	page, err := url.Parse(origin)
	if err == nil && page.Host != "" && (h.isProxied(page) || h.isDirect(page) && page.Port() == addressed.Port()) {
		return nil
	}
	return errcode.Errorf(errcode.Denied, "Pages from %.100q may not call this server.", origin)
}

func (h Hosts) isDirect(u *url.URL) bool {
	name := u.Hostname()
	if address, err := netip.ParseAddr(name); err == nil && address.IsLoopback() {
		return true
	}
	return strings.EqualFold(name, "localhost") || name != "" && strings.EqualFold(name, h.Listen)
}

func (h Hosts) isProxied(u *url.URL) bool {
	return slices.ContainsFunc(h.Proxied, func(name string) bool {
		return strings.EqualFold(u.Hostname(), cmp.Or((&url.URL{Host: name}).Hostname(), name))
	})
}
