package scope

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// The scopes that a crawl can have.
const (
	Host   = "host"
	Path   = "path"
	Domain = "domain"
)

// Area is the part of the web that a crawl stays in.
type Area struct {
	width  string
	site   string
	folder string
}

// Around gives the area of that width around a start URL. For Path it is the
// URL's folder; a last segment with no dot counts as one.
func Around(start URL, width string) Area {
	area := Area{width: width, site: start.Site()}
	switch width {
	case Domain:
		area.site = domainOf(start)
	case Path:
		area.folder = NormalizeEscapes(start.Path)
		if slash := strings.LastIndexByte(area.folder, '/'); isFileName(area.folder[slash+1:]) {
			area.folder = area.folder[:slash]
		}
		area.folder = strings.TrimSuffix(area.folder, "/") + "/"
	}
	return area
}

// isFileName distinguishes a file, such as index.html, from a folder named after a version, such as 3.11.
func isFileName(segment string) bool {
	dot := strings.LastIndexByte(segment, '.')
	return dot >= 0 && strings.Trim(segment[dot+1:], "0123456789") != ""
}

// Folder is the path that a Path area lies under.
func (a Area) Folder() string { return a.folder }

// Contains reports whether u lies in the area. Another port is another site.
func (a Area) Contains(u URL) bool {
	if a.width == Domain {
		return u.Site() == a.site || strings.HasSuffix(u.Host, "."+a.site)
	}
	return u.Site() == a.site && (a.folder == "" || strings.HasPrefix(NormalizeEscapes(u.Path)+"/", a.folder))
}

// Related reports whether a redirect from one URL to the other stays with the
// same site: within its registered domain, or up to https on any port.
func Related(from, to URL) bool {
	if from.Scheme == "http" && to.Scheme == "https" {
		from.Host, to.Host = withoutPort(from.Host), withoutPort(to.Host)
	}
	return domainOf(from) == domainOf(to)
}

// Hostname is the host without its port.
func (u URL) Hostname() string { return withoutPort(u.Host) }

// SharesDomain reports whether u lies under a host name, or in the same registered domain, on any port.
func (u URL) SharesDomain(hostname string) bool {
	own, other := strings.Trim(u.Hostname(), "[]"), strings.ToLower(strings.Trim(hostname, "[]"))
	return strings.HasSuffix("."+own, "."+other) || domainOf(URL{Host: own}) == domainOf(URL{Host: other})
}

func withoutPort(host string) string {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		return host[:colon]
	}
	return host
}

// domainOf is the registered domain with the port, or the site itself when it has none.
func domainOf(u URL) string {
	site := u.Site()
	name := withoutPort(site)
	domain, err := publicsuffix.EffectiveTLDPlusOne(name)
	if err != nil {
		return site
	}
	return domain + site[len(name):]
}

// Patterns is a list of alternatives.
type Patterns []*regexp.Regexp

// Match tries the patterns on all of a URL but its origin.
func (p Patterns) Match(u URL) bool { return len(p) > 0 && p.MatchText(u.Target()+u.Route) }

// MatchText tries a part of a URL as it is sent and as a person reads it, so that both
// "/caf%C3%A9" and "/café" work as patterns.
func (p Patterns) MatchText(sent string) bool {
	read, err := url.PathUnescape(sent)
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(sent) || err == nil && read != sent && pattern.MatchString(read)
	})
}
