// Package identity describes who Swarmtab is to a site. The HTTP client and the
// browser both take an Identity, so a site sees the same visitor either way.
package identity

import (
	"encoding/json"
	"net/url"
	"strings"
)

// Identity is a login together with the owner's choices for it. The zero value
// is an anonymous visitor.
type Identity struct {
	Login Login `json:"login,omitzero"`
	// Proxy is the URL of an upstream proxy, or empty to connect directly.
	Proxy   string   `json:"proxy,omitempty"`
	Headers []Header `json:"headers,omitempty"`
	// Extensions are folders that hold unpacked Chromium extensions.
	Extensions []string `json:"extensions,omitempty"`
	UserAgent  string   `json:"user_agent,omitempty"`
}

// Hosts lists the hosts and domains that the identity has a login or a header for. It may repeat one.
func (id Identity) Hosts() []string {
	var hosts []string
	for _, cookie := range id.Login.Cookies {
		hosts = append(hosts, strings.TrimPrefix(cookie.Domain, "."))
	}
	for origin := range id.Login.Storage {
		if u, err := url.Parse(origin); err == nil {
			hosts = append(hosts, u.Hostname())
		}
	}
	for _, header := range NewHeaders(id.Headers).list {
		for _, host := range header.Hosts {
			hosts = append(hosts, strings.TrimPrefix(host, "*."))
		}
	}
	return hosts
}

// Login is the browser state that keeps a visitor signed in.
type Login struct {
	Cookies []Cookie `json:"cookies,omitempty"`
	// Storage is keyed by origin.
	Storage map[string]Storage `json:"storage,omitempty"`
}

// Empty reports whether the login holds no state at all.
func (l Login) Empty() bool { return len(l.Cookies) == 0 && len(l.Storage) == 0 }

// Cookie has the shape of an entry in a cookie export file.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot when subdomains receive the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds; zero or less marks a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// Storage is what one origin keeps in the browser.
type Storage struct {
	Local map[string]string `json:"local,omitempty"`
	// IndexedDB is a dump that only the browser side reads.
	IndexedDB json.RawMessage `json:"indexed_db,omitempty"`
}
