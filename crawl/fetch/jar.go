package fetch

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// The number and size of cookies that a browser keeps (RFC 6265, 6.1).
const maxCookies, maxCookieBytes = 3000, 4096

// longAgo is the expiry of a deleted cookie. Zero would mean a session cookie.
const longAgo = 1

// Jar holds a job's cookies. The standard jar decides what is sent where, but gives back only names and values, so
// whole cookies are kept beside it. Both are filled from the same accepted cookie, so a jar that imports what another
// received sends the same.
type Jar struct {
	jar *cookiejar.Jar

	mu    sync.Mutex
	whole map[string]identity.Cookie // by domain, path and name
	// login holds the keys of the login's cookies.
	login map[string]bool
	// received holds each cookie that a site has set, as it was when it last counted as changed.
	received map[string]identity.Cookie
	changed  bool
	// serials tell the order in which the cookies were last set. filledBy is a site that found none to evict.
	serials  map[string]int
	serial   int
	filledBy string
}

// NewJar starts with a login's cookies.
func NewJar(login []identity.Cookie) *Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	j := &Jar{jar: jar, whole: map[string]identity.Cookie{}, login: map[string]bool{}, received: map[string]identity.Cookie{}, serials: map[string]int{}}
	j.Import(login)
	for key := range j.whole {
		j.login[key] = true
	}
	clear(j.received)
	j.changed = false
	return j
}

// send passes names and values as they are, as a browser does.
func (j *Jar) send(req *http.Request) {
	var pairs []string
	for _, cookie := range j.jar.Cookies(req.URL) {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		req.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

func (j *Jar) receive(u *url.URL, header http.Header) {
	for _, line := range header["Set-Cookie"] {
		if cookie, ok := parseSetCookie(u, line, time.Now()); ok {
			j.set(u, cookie)
		}
	}
}

// Import adds the cookies of a browser or a checkpoint.
func (j *Jar) Import(cookies []identity.Cookie) {
	for _, cookie := range cookies {
		j.set(&url.URL{Scheme: "https", Host: strings.TrimPrefix(cookie.Domain, ".")}, cookie)
	}
}

// set stores a cookie that from may set.
func (j *Jar) set(from *url.URL, cookie identity.Cookie) {
	if pair := cookie.Name + cookie.Value; len(pair) > maxCookieBytes || !httpguts.ValidHeaderFieldValue(pair) {
		return
	}
	cookie.Path, cookie.Expires = cmp.Or(cookie.Path, "/"), max(cookie.Expires, 0)
	key := strings.TrimPrefix(cookie.Domain, ".") + ";" + cookie.Path + ";" + cookie.Name
	now := unixSeconds(time.Now())
	j.mu.Lock()
	defer j.mu.Unlock()
	before, known := j.whole[key]
	if !known && len(j.whole) >= maxCookies {
		if j.evictFor(cookie.Domain); len(j.whole) >= maxCookies {
			return
		}
	}
	j.jar.SetCookies(from, []*http.Cookie{standard(cookie)})
	noted, received := j.received[key]
	if !received {
		noted = before
	}
	if cookie.Expires != 0 && cookie.Expires <= now {
		if !j.login[key] { // the deletion of a login's cookie is kept, to be repeated after a resume
			j.forget(key)
			return
		}
		cookie.Expires = longAgo
	}
	j.serial++
	j.whole[key], j.serials[key] = cookie, j.serial
	if !known || differs(noted, cookie, now) {
		j.received[key], j.changed = cookie, true
	} else if !received && before != cookie {
		j.whole[key] = before // so that small renewals add up
	}
}

// differs ignores a small move of the expiry, since many sites renew a cookie with every page.
func differs(before, after identity.Cookie, now float64) bool {
	moved := math.Abs(after.Expires - before.Expires)
	before.Expires = after.Expires
	return before != after || moved > max(0, after.Expires-now)/10
}

func standard(cookie identity.Cookie) *http.Cookie {
	plain := &http.Cookie{Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Secure: cookie.Secure}
	if domain, shared := strings.CutPrefix(cookie.Domain, "."); shared {
		plain.Domain = domain
	}
	if cookie.Expires > 0 {
		plain.Expires = time.UnixMilli(int64(cookie.Expires * 1000))
	}
	return plain
}

func unixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// TakeReceived gives every cookie that is not the login's, if any has changed since the last call.
func (j *Jar) TakeReceived() (cookies []identity.Cookie, changed bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.changed {
		return nil, false
	}
	j.changed = false
	for _, key := range slices.Sorted(maps.Keys(j.received)) {
		cookies = append(cookies, j.whole[key])
	}
	return cookies, true
}

// Export gives the cookies that a request for rawURL would carry, for a browser.
func (j *Jar) Export(rawURL string) []identity.Cookie {
	u, err := url.Parse(rawURL)
	if err != nil { // a browser accepts a bare "%"
		if u, err = url.Parse(strings.ReplaceAll(rawURL, "%", "%25")); err != nil {
			return nil
		}
	}
	sent := map[[2]string]bool{}
	for _, cookie := range j.jar.Cookies(u) {
		sent[[2]string{cookie.Name, cookie.Value}] = true
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var keys []string
	host := "." + u.Hostname()
	for key, cookie := range j.whole {
		domain := strings.TrimPrefix(cookie.Domain, ".")
		if rest, within := strings.CutSuffix(host, domain); within && strings.HasSuffix(rest, ".") && sent[[2]string{cookie.Name, cookie.Value}] {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	var cookies []identity.Cookie
	for _, key := range keys {
		cookies = append(cookies, j.whole[key])
	}
	return cookies
}
