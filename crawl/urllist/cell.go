package urllist

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

// kind is how much a cell looks like a URL.
type kind int

const (
	other kind = iota
	// bare has a host and no scheme, as in example.com/a.
	bare
	full
)

var (
	// hostName has a last label that begins with a letter, unlike a price or a date.
	hostName = regexp.MustCompile(`^([\pL\pM\pN_-]+\.)+\pL[\pL\pM\pN-]+\.?$`)
	port     = regexp.MustCompile(`:\d+$`)
	// privateEndings are top-level names that no registry lists (RFC 6761, RFC 6762, and ICANN's .internal).
	privateEndings = []string{"example", "test", "localhost", "invalid", "local", "internal"}
)

// kindOf asks a bare host for a known ending, which tells it from a file's name such as lamp.jpg.
func kindOf(cell string) kind {
	if scheme, _, found := strings.Cut(cell, "://"); found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")) {
		return full
	}
	host := hostOf(cell)
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil || host == "localhost" {
		return bare
	}
	if !mayBeHost(cell) {
		return other
	}
	labels := strings.Split(strings.TrimSuffix(host, "."), ".")
	ending := labels[len(labels)-1]
	if _, listed := publicsuffix.PublicSuffix("a." + ending); listed || labels[0] == "www" || slices.Contains(privateEndings, ending) {
		return bare
	}
	return other
}

func hostOf(address string) string {
	return port.ReplaceAllString(strings.ToLower(address[:strings.IndexAny(address+"/", "/?#")]), "")
}

func mayBeHost(cell string) bool {
	return strings.Contains(cell, ".") && hostName.MatchString(hostOf(cell))
}

func hasSpace(text string) bool { return strings.ContainsFunc(text, unicode.IsSpace) }

// trim also takes off the invisible characters that come with pasting, or with joining files.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(char rune) bool { return unicode.IsSpace(char) || unicode.Is(unicode.Cf, char) })
}
