package identity

import (
	"net/http"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Header is an extra request header and the only hosts that may receive it.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Hosts are exact host names, or "*.example.com" for a domain's subdomains, as the owner spelt them.
	Hosts []string `json:"hosts"`
}

// Headers puts an identity's headers on requests, for the HTTP client and the browser alike. The zero value has none.
type Headers struct {
	// list has its hosts in canonical form.
	list []Header
}

// NewHeaders reads each header's hosts once.
func NewHeaders(headers []Header) Headers {
	list := make([]Header, len(headers))
	for i, header := range headers {
		list[i] = Header{Name: header.Name, Value: header.Value}
		for _, named := range header.Hosts {
			if host, ok := HostPattern(named); ok {
				list[i].Hosts = append(list[i].Hosts, host)
			}
		}
	}
	return Headers{list}
}

// HostPattern returns the canonical form of one of a Header's Hosts. It fails for one that no address can match.
func HostPattern(named string) (pattern string, ok bool) {
	domain, wildcard := strings.CutPrefix(named, "*.")
	host := canonicalHost(domain)
	if wildcard {
		return "*." + host, host != ""
	}
	return host, host != ""
}

// GoTo reports whether any header is meant for hostname.
func (h Headers) GoTo(hostname string) bool { return len(h.meantFor(hostname)) > 0 }

// AddTo sets the headers that are meant for the request's host, each in place of the request's own. A Cookie header
// instead joins the request's cookies, and replaces only those whose names it has.
func (h Headers) AddTo(req *http.Request) {
	for _, header := range h.meantFor(req.URL.Hostname()) {
		if strings.EqualFold(header.Name, "Cookie") {
			header.Value = joinCookies(header.Value, strings.Join(req.Header["Cookie"], ";"))
		}
		req.Header.Set(header.Name, header.Value)
	}
}

func (h Headers) meantFor(hostname string) (meant []Header) {
	if len(h.list) == 0 {
		return nil
	}
	host := canonicalHost(hostname)
	for _, header := range h.list {
		if slices.ContainsFunc(header.Hosts, func(named string) bool {
			suffix, wildcard := strings.CutPrefix(named, "*")
			return host == named || wildcard && strings.HasSuffix(host, suffix)
		}) {
			meant = append(meant, header)
		}
	}
	return meant
}

// canonicalHost spells a host as a browser does, in lower case and punycode, and without a final dot or brackets. It is
// empty for what is not a host.
func canonicalHost(host string) string {
	if strings.ContainsAny(host, `/\?#@*`) {
		return ""
	}
	if strings.Contains(host, ":") {
		host = "[" + strings.Trim(host, "[]") + "]"
	}
	u, err := whatwg.Parse("http://" + host + "/")
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.Trim(u.Hostname(), "[]"), ".")
}

// joinCookies returns the cookies of first, and then those of second that have other names.
func joinCookies(first, second string) string {
	pairs := cookiePairs(first)
	taken := map[string]bool{}
	for _, pair := range pairs {
		taken[cookieName(pair)] = true
	}
	others := slices.DeleteFunc(cookiePairs(second), func(pair string) bool { return taken[cookieName(pair)] })
	return strings.Join(append(pairs, others...), "; ")
}

func cookiePairs(header string) (pairs []string) {
	for pair := range strings.SplitSeq(header, ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func cookieName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return strings.TrimSpace(name)
}
