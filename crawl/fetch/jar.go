package fetch

import (
	"cmp"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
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

// Jar holds a job's cookies. The standard jar decides what is sent where, but
// gives back only names and values, so the attributes that a browser needs are kept beside it.
type Jar struct {
	jar *cookiejar.Jar

	mu    sync.Mutex
	whole map[string]identity.Cookie // by domain, path and name
	// received holds the keys that have changed since the login's cookies went in.
	received map[string]bool
	changed  bool
}

// NewJar starts with a login's cookies.
func NewJar(login []identity.Cookie) *Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	j := &Jar{jar: jar, whole: map[string]identity.Cookie{}, received: map[string]bool{}}
	j.Import(login)
	j.received, j.changed = map[string]bool{}, false
	return j
}

// send and receive pass names and values as they are, as a browser does.
// net/http would strip the quotes from the JSON that many sites keep in cookies.
func (j *Jar) send(req *http.Request) {
	pairs := req.Header["Cookie"]
	for _, cookie := range j.jar.Cookies(req.URL) {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		req.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

func (j *Jar) receive(u *url.URL, header http.Header) {
	for _, line := range header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		if cookie, err := http.ParseSetCookie("name=value;" + attributes); err == nil && named {
			cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
			j.set(u, cookie)
		}
	}
}

func (j *Jar) set(u *url.URL, cookie *http.Cookie) {
	if pair := cookie.Name + cookie.Value; len(pair) > maxCookieBytes || !httpguts.ValidHeaderFieldValue(pair) {
		return
	}
	whole := describe(u, cookie)
	key := strings.TrimPrefix(whole.Domain, ".") + ";" + whole.Path + ";" + whole.Name
	j.mu.Lock()
	defer j.mu.Unlock()
	before, known := j.whole[key]
	if !known && len(j.whole) >= maxCookies {
		return
	}
	if !known || before.Value != whole.Value {
		j.received[key], j.changed = true, true
	}
	j.whole[key] = whole
	j.jar.SetCookies(u, []*http.Cookie{cookie})
}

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

// Import adds a browser's cookies.
func (j *Jar) Import(cookies []identity.Cookie) {
	for _, from := range cookies {
		host, shared := strings.CutPrefix(from.Domain, ".")
		cookie := &http.Cookie{Name: from.Name, Value: from.Value, Path: cmp.Or(from.Path, "/"), Secure: from.Secure, HttpOnly: from.HTTPOnly}
		if shared {
			cookie.Domain = host
		}
		if from.Expires > 0 {
			cookie.Expires = time.Unix(int64(from.Expires), 0)
		}
		j.set(&url.URL{Scheme: "https", Host: host}, cookie)
	}
}

// Export gives the cookies that a request for rawURL would carry, for a browser.
func (j *Jar) Export(rawURL string) []identity.Cookie {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil
	}
	sent := map[[2]string]bool{}
	for _, cookie := range j.jar.Cookies(u) {
		sent[[2]string{cookie.Name, cookie.Value}] = true
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var cookies []identity.Cookie
	for _, key := range slices.Sorted(maps.Keys(j.whole)) {
		cookie := j.whole[key]
		if sent[[2]string{cookie.Name, cookie.Value}] && strings.HasSuffix("."+u.Hostname(), "."+strings.TrimPrefix(cookie.Domain, ".")) {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

func describe(u *url.URL, cookie *http.Cookie) identity.Cookie {
	whole := identity.Cookie{
		Name: cookie.Name, Value: cookie.Value, Domain: u.Hostname(), Path: cookie.Path,
		Secure: cookie.Secure, HTTPOnly: cookie.HttpOnly,
	}
	if cookie.Domain != "" {
		whole.Domain = "." + strings.ToLower(strings.TrimPrefix(cookie.Domain, "."))
	}
	if !strings.HasPrefix(whole.Path, "/") {
		whole.Path = path.Dir(cmp.Or(u.Path, "/"))
	}
	if cookie.MaxAge != 0 {
		whole.Expires = float64(time.Now().Unix() + int64(cookie.MaxAge))
	} else if !cookie.Expires.IsZero() {
		whole.Expires = float64(max(1, cookie.Expires.Unix())) // zero would mean a session cookie
	}
	return whole
}
