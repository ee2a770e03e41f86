package space

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/egress"
)

const (
	// hiddenPassword is what url.URL.Redacted puts in a password's place.
	hiddenPassword = "xxxxx"
	maxPort        = 65535
	maxHostBytes   = 255
	// maxCredentialBytes bounds a user name or a password. SOCKS5 has one byte for the length of each.
	maxCredentialBytes, maxSOCKSCredentialBytes = 2048, 255
)

// Proxy is a proxy's URL in parts, none of which is escaped.
type Proxy struct {
	Kind string `json:"kind"`
	Host string `json:"host"`
	// Port is zero for the usual one of its kind.
	Port     int    `json:"port"`
	User     string `json:"user"`
	Password string `json:"password,omitempty"`
	// HasPassword stands in for Password in a Form.
	HasPassword bool `json:"has_password"`
}

// proxyOf splits a URL. One that is not a proxy's gives no parts.
func proxyOf(address string) Proxy {
	u, err := egress.ParseProxy(address)
	if err != nil {
		return Proxy{}
	}
	port, _ := strconv.Atoi(u.Port())
	password, _ := u.User.Password()
	return Proxy{Kind: u.Scheme, Host: u.Hostname(), Port: port, User: u.User.Username(), Password: password}
}

func (p Proxy) address() string {
	u := url.URL{Scheme: p.Kind, Host: strings.TrimSuffix(net.JoinHostPort(p.Host, strconv.Itoa(p.Port)), ":0")}
	if p.Password != "" {
		u.User = url.UserPassword(p.User, p.Password)
	} else if p.User != "" {
		u.User = url.User(p.User)
	}
	return u.String()
}

// check quotes nothing in its errors, since a password may have been pasted into any part.
func (p Proxy) check() error {
	socks, most := strings.HasPrefix(p.Kind, "socks"), maxCredentialBytes
	if socks {
		most = maxSOCKSCredentialBytes
	}
	_, notIP := netip.ParseAddr(p.Host)
	switch {
	case !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, p.Kind):
		return invalid("proxy: the kind must be http, https or socks5")
	case p.Port < 0 || p.Port > maxPort:
		return invalid("proxy: the port must be from 1 to %d", maxPort)
	case p.Host == "" || len(p.Host) > maxHostBytes || notIP != nil && strings.ContainsAny(p.Host, ":/@[]") || proxyOf(p.address()).Host != p.Host:
		return invalid("proxy: the host must be a name or an IP address alone, such as proxy.example, with no scheme, user or port")
	case len(p.User) > most || len(p.Password) > most:
		return invalid("proxy: the user and the password may each have at most %d bytes", most)
	case !socks && strings.Contains(p.User, ":"):
		return invalid("proxy: the user of an HTTP proxy cannot hold a colon")
	}
	return nil
}

// escapeCredentials escapes the user and password of a URL that has them as they were typed. A parser would end the host
// at a "/", "?" or "#" among them, and take the rest of the password for a path. A well-formed URL stays as it is.
func escapeCredentials(address string) string {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	at := strings.LastIndex(rest, "@")
	if at < 0 {
		return address
	}
	if _, err := egress.ParseProxy(address); err == nil && !strings.ContainsAny(rest[:at], "/?#") {
		return address
	}
	user, password, _ := strings.Cut(rest[:at], ":")
	return scheme + "://" + url.UserPassword(user, password).String() + rest[at:]
}

// withPasswordOf gives a URL that has the stand-in for a password the stored URL's password.
func withPasswordOf(stored, address string) (string, error) {
	given := proxyOf(address)
	if given.Password != hiddenPassword {
		return address, nil
	}
	u, err := egress.ParseProxy(stored)
	if err == nil && u.Redacted() == address {
		return stored, nil
	}
	if given.Password = proxyOf(stored).Password; given.Password == "" {
		return "", invalid("proxy: %s stands for the stored password, and this space has none; give the password itself", hiddenPassword)
	}
	return given.address(), nil
}
