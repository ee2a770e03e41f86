// Package scope decides which URLs are the same page, and which pages belong to a crawl.
package scope

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxURLBytes is the longest request line that common servers accept.
const MaxURLBytes = 8192

var errTooLong = fmt.Errorf("is longer than %d bytes", MaxURLBytes)

// URL is an absolute http or https URL in a browser's canonical form, without
// credentials. Its only fragment is a hash route.
type URL struct {
	Scheme string
	Host   string // with its port, unless that is the default
	Path   string
	Query  string // with its "?"
	Route  string // "#/inbox" or "#!inbox"
}

// Parse reads a URL that a person typed: spaces around it are dropped, and a
// missing scheme is https, or http for localhost and IP addresses. It returns
// the canonical text, fragment included. No error repeats a password.
func Parse(typed string) (string, error) {
	typed = strings.Trim(typed, " \t\r\n\u00a0\ufeff")
	if typed == "" {
		return "", errors.New("is empty; give a URL such as https://example.com/")
	}
	if len(typed) > MaxURLBytes { // before parsing, which is slow
		return "", errTooLong
	}
	if strings.ContainsAny(typed, "\r\n") { // parsing would drop them, joining a list into one URL
		return "", errors.New("holds a line break; give each URL by itself")
	}
	u, err := whatwg.Parse(impliedScheme(typed) + typed)
	switch {
	case err != nil && strings.Contains(typed, "@"):
		return "", errors.New("is not a URL; write it as https://host/path")
	case err != nil:
		return "", fmt.Errorf("%.200q is not a URL; write it as https://host/path", typed)
	case u.Scheme() != "http" && u.Scheme() != "https":
		return "", errors.New("must start with http:// or https://")
	case u.Username() != "" || u.Password() != "":
		return "", errors.New("must not hold a user name or password, which would be copied into rows; the owner can give a space an Authorization header instead")
	case len(u.Href(false)) > MaxURLBytes:
		return "", errTooLong
	}
	return u.Href(false), nil
}

// impliedScheme is empty unless the text starts with what can only be a host.
func impliedScheme(typed string) string {
	host := typed[:strings.IndexAny(typed+"/", "/?#")]
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && colon+1 < len(host) && strings.Trim(host[colon+1:], "0123456789") == "" {
		host = host[:colon]
	}
	host = strings.ToLower(host)
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return "http://"
	}
	if strings.Contains(strings.Trim(host, "."), ".") && !strings.Contains(host, ":") {
		return "https://"
	}
	return ""
}

// Resolve reads ref against base, as a browser does.
func Resolve(base, ref string) (URL, bool) {
	u, err := whatwg.ParseRef(base, ref)
	if err != nil {
		return URL{}, false
	}
	return Split(u.Href(false))
}

// Split takes apart a URL that is already canonical. It is false for other schemes.
func Split(canonical string) (URL, bool) {
	scheme, rest, _ := strings.Cut(canonical, "://")
	slash := strings.IndexByte(rest, '/')
	if scheme != "http" && scheme != "https" || slash < 0 {
		return URL{}, false
	}
	u := URL{Scheme: scheme, Host: rest[strings.LastIndexByte(rest[:slash], '@')+1 : slash], Path: rest[slash:]}
	if hash := strings.IndexByte(u.Path, '#'); hash >= 0 {
		if IsRoute(u.Path[hash:]) {
			u.Route = u.Path[hash:]
		}
		u.Path = u.Path[:hash]
	}
	if mark := strings.IndexByte(u.Path, '?'); mark >= 0 {
		u.Path, u.Query = u.Path[:mark], u.Path[mark:]
	}
	return u, true
}

// IsRoute reports whether a fragment, with its "#", names a view of an
// application rather than a place in a page. "#/" is the page itself.
func IsRoute(fragment string) bool {
	return (strings.HasPrefix(fragment, "#/") || strings.HasPrefix(fragment, "#!")) && strings.Trim(fragment, "#/!") != ""
}

func (u URL) String() string { return u.Scheme + "://" + u.Host + u.Path + u.Query + u.Route }

// Origin is the scheme, host and port.
func (u URL) Origin() string { return u.Scheme + "://" + u.Host }

// Target is the path and query, as a server is asked for them.
func (u URL) Target() string { return u.Path + u.Query }

// Segments counts the parts of the path that are not empty.
func (u URL) Segments() int {
	return len(strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' }))
}

// Document is the URL without its hash route.
func (u URL) Document() URL {
	u.Route = ""
	return u
}

// Site is the host and port, with www. and the bare domain as one.
func (u URL) Site() string { return strings.TrimPrefix(u.Host, "www.") }

// Untracked drops the parameters that only say where a visitor came from.
func (u URL) Untracked() URL {
	if u.Query == "" {
		return u
	}
	kept := slices.DeleteFunc(strings.Split(u.Query[1:], "&"), isTracking)
	if u.Query = "?" + strings.Join(kept, "&"); u.Query == "?" {
		u.Query = ""
	}
	return u
}

// Identity is equal for URLs that are one page. It leaves out the scheme, www.,
// tracking and session parameters, the order of parameters, and how characters are escaped.
func (u URL) Identity() string {
	path, _, _ := strings.Cut(u.Path, ";jsessionid=")
	query := ""
	if u.Query != "" {
		params := slices.DeleteFunc(strings.Split(NormalizeEscapes(u.Query[1:]), "&"), func(param string) bool {
			return param == "" || isTracking(param) || isSession(param)
		})
		slices.SortStableFunc(params, func(a, b string) int { return strings.Compare(paramName(a), paramName(b)) })
		query = strings.Join(params, "&")
	}
	return u.Site() + NormalizeEscapes(path) + "?" + query + u.Route
}

func paramName(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

func isTracking(param string) bool {
	switch name := strings.ToLower(paramName(param)); name {
	case "gclid", "dclid", "gbraid", "wbraid", "fbclid", "msclkid", "yclid", "igshid", "mc_cid", "mc_eid", "_ga", "_gl":
		return true
	default:
		return strings.HasPrefix(name, "utm_")
	}
}

func isSession(param string) bool {
	switch strings.ToLower(paramName(param)) {
	case "phpsessid", "jsessionid", "aspsessionid", "sessionid", "cfid", "cftoken":
		return true
	}
	return false
}
