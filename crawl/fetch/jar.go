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

	"golang.org/x/net/publicsuffix"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// maxCookies is the number that a browser keeps in all (RFC 6265, 6.1).
const maxCookies = 3000

// Jar holds a job's cookies. The standard jar decides what is sent where, but
// gives back only names and values, so the attributes that a browser needs are kept beside it.
type Jar struct {
	jar *cookiejar.Jar

	mu    sync.Mutex
	whole map[string]identity.Cookie // by domain, path and name
}

// NewJar starts with a login's cookies.
func NewJar(login []identity.Cookie) *Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	j := &Jar{jar: jar, whole: map[string]identity.Cookie{}}
	j.Import(login)
	return j
}

// Cookies implements http.CookieJar.
func (j *Jar) Cookies(u *url.URL) []*http.Cookie { return j.jar.Cookies(u) }

// SetCookies implements http.CookieJar.
func (j *Jar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, cookie := range cookies {
		whole := describe(u, cookie)
		key := strings.TrimPrefix(whole.Domain, ".") + ";" + whole.Path + ";" + whole.Name
		if _, known := j.whole[key]; known || len(j.whole) < maxCookies {
			j.whole[key] = whole
			j.jar.SetCookies(u, []*http.Cookie{cookie})
		}
	}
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
		j.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{cookie})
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
	if cookie.MaxAge > 0 {
		whole.Expires = float64(time.Now().Unix() + int64(cookie.MaxAge))
	} else if !cookie.Expires.IsZero() {
		whole.Expires = float64(cookie.Expires.Unix())
	}
	return whole
}
