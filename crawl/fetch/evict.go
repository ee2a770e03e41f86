package fetch

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// evictedAtOnce makes the search for the oldest cookies rare.
const evictedAtOnce = maxCookies / 10

// evictFor makes room in a full jar by dropping the oldest cookies of other sites, which a long batch has left behind. It
// keeps the login's. The caller holds the lock.
func (j *Jar) evictFor(domain string) {
	site := siteOf(domain)
	if j.filledBy == site {
		return
	}
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(j.whole)), func(key string) bool {
		return j.login[key] || siteOf(j.whole[key].Domain) == site
	})
	if j.filledBy = ""; len(keys) == 0 {
		j.filledBy = site
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(j.serials[a], j.serials[b]) })
	for _, key := range keys[:min(len(keys), evictedAtOnce)] {
		cookie := j.whole[key]
		cookie.Expires = longAgo
		j.jar.SetCookies(&url.URL{Scheme: "https", Host: strings.TrimPrefix(cookie.Domain, ".")}, []*http.Cookie{standard(cookie)})
		j.forget(key)
	}
}

func (j *Jar) forget(key string) {
	_, received := j.received[key]
	j.changed = j.changed || received
	delete(j.whole, key)
	delete(j.received, key)
	delete(j.serials, key)
}

// siteOf is the registered domain of a cookie's, or else that itself.
func siteOf(domain string) string {
	domain = strings.TrimPrefix(domain, ".")
	site, _ := publicsuffix.EffectiveTLDPlusOne(domain)
	return cmp.Or(site, domain)
}
