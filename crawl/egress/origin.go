package egress

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Grants are the loopback and private origins that an identity may reach. The
// zero value denies them all.
type Grants struct {
	AllLocal bool `json:"all_local,omitempty"`
	// Loopback grants every origin on this machine's loopback, and no private one.
	Loopback bool     `json:"loopback,omitempty"`
	Origins  []string `json:"origins,omitempty"`

	// The rest is stored with a job's grants, and a Route ignores it.
	Login LoginUse `json:"login,omitempty"`
	// NeedsLogin says that the work was started or resumed with its space's login, and must not go on without it.
	NeedsLogin bool `json:"needs_login,omitempty"`
	// AsOf is the revision of the owner's settings at which the grants were known to hold.
	AsOf int64 `json:"as_of,omitempty"`
}

// LoginUse says on what terms the holder of some grants uses its space's login.
type LoginUse string

const (
	// LoginGranted is a grant to this holder. It is empty because earlier releases stored no terms.
	LoginGranted LoginUse = ""
	// LoginWhileOpen lasts while the login is open to every agent.
	LoginWhileOpen LoginUse = "while_open"
	// LoginNone uses neither the login nor the space's proxy, headers and extensions.
	LoginNone LoginUse = "none"
)

// Allows reports whether the grants cover the origin of rawURL.
func (g Grants) Allows(rawURL string) bool {
	to, err := parseTarget(rawURL)
	return err == nil && g.cover(to)
}

func (g Grants) cover(to target) bool {
	if to.scheme != "" && slices.Contains(g.Origins, to.origin()) { // spares parsing thousands of origins
		return true
	}
	return g.AllLocal || g.Loopback && isLoopback(to.host) || slices.ContainsFunc(g.Origins, func(origin string) bool {
		granted, err := parseTarget(origin)
		return err == nil && granted.port == to.port && oneHost(granted.host) == oneHost(to.host) &&
			(to.scheme == "" || to.scheme == granted.scheme)
	})
}

// Origin gives the canonical origin of an http or https URL. The names
// localhost and ::1 come out as 127.0.0.1.
func Origin(rawURL string) (string, error) {
	to, err := parseTarget(rawURL)
	if err != nil {
		return "", err
	}
	return to.origin(), nil
}

// target is where a connection is meant to go.
type target struct {
	scheme string // empty for a tunnel, which does not say what it carries
	host   string
	port   int
}

// parseTarget reads a URL as a browser does, so that 0x7f.1 is recognised as 127.0.0.1.
func parseTarget(rawURL string) (target, error) {
	u, err := whatwg.Parse(rawURL)
	if err != nil {
		return target{}, &URLError{URL: rawURL}
	}
	if u.Scheme() != "http" && u.Scheme() != "https" {
		return target{}, &DeniedError{Origin: u.Protocol(), Reason: "only http and https URLs can be opened"}
	}
	to := target{scheme: u.Scheme(), host: strings.Trim(u.Hostname(), "[]"), port: defaultPort(u.Scheme())}
	if u.Port() != "" {
		to.port, _ = strconv.Atoi(u.Port()) // the parser has checked it
	}
	return to, nil
}

func defaultPort(scheme string) int {
	if scheme == "https" {
		return 443
	}
	return 80
}

func oneHost(host string) string {
	host = strings.TrimSuffix(host, ".")
	if host == "localhost" || host == "::1" {
		return "127.0.0.1"
	}
	return host
}

// isLoopback looks only at how the host is written. Another name that resolves to loopback needs its own grant.
func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.Unmap().IsLoopback() || isLocalhost(host)
}

func isLocalhost(host string) bool {
	host = strings.TrimSuffix(host, ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func (t target) hostPort() string { return net.JoinHostPort(t.host, strconv.Itoa(t.port)) }

func (t target) origin() string {
	if t.scheme == "" {
		t.scheme = "http"
		if t.port == defaultPort("https") {
			t.scheme = "https"
		}
	}
	t.host = oneHost(t.host)
	return t.scheme + "://" + strings.TrimSuffix(t.hostPort(), ":"+strconv.Itoa(defaultPort(t.scheme)))
}

// DeniedError is the guard's refusal of a destination.
type DeniedError struct {
	Origin string
	Reason string
	// Grantable is true when an allow_local grant for Origin would lift the refusal.
	Grantable bool
}

func (e *DeniedError) Error() string { return fmt.Sprintf("%s is refused: %s", e.Origin, e.Reason) }

// ErrorCode implements errcode.Coded.
func (*DeniedError) ErrorCode() errcode.Code { return errcode.Denied }

// URLError reports text that is not an absolute URL.
type URLError struct{ URL string }

func (e *URLError) Error() string {
	return fmt.Sprintf("url: %.200q is not an absolute URL; write it as https://host/path", e.URL)
}

// ErrorCode implements errcode.Coded.
func (*URLError) ErrorCode() errcode.Code { return errcode.InvalidArguments }
