package space

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

const (
	// maxListed bounds a space's headers, its extensions and one header's hosts.
	maxListed = 100
	// maxHeaderBytes is what common servers accept in one header line.
	maxHeaderBytes = 8 << 10
)

// Config is what the owner chooses for a space.
type Config struct {
	Proxy      string            `json:"proxy,omitempty"`
	Headers    []identity.Header `json:"headers,omitempty"`
	Extensions []string          `json:"extensions,omitempty"`
}

// Public returns the config without its proxy password and its header values.
func (c Config) Public() Config {
	if proxy, err := egress.ParseProxy(c.Proxy); err == nil {
		c.Proxy = proxy.Redacted()
	}
	c.Headers = slices.Clone(c.Headers)
	for i := range c.Headers {
		c.Headers[i].Value = ""
	}
	return c
}

// withSecretsOf undoes Public: a proxy with the stand-in for a password, and a header with no value, take what is stored.
func (c Config) withSecretsOf(stored Config) (_ Config, err error) {
	c.Headers = withValuesOf(stored.Headers, c.Headers)
	c.Proxy, err = withPasswordOf(stored.Proxy, escapeCredentials(c.Proxy))
	return c, err
}

func withValuesOf(stored, headers []identity.Header) []identity.Header {
	headers = slices.Clone(headers)
	for i, header := range headers {
		namesakes := slices.DeleteFunc(slices.Clone(stored), func(h identity.Header) bool { return !strings.EqualFold(h.Name, header.Name) })
		if len(namesakes) > 1 { // several have this name, so match by hosts
			namesakes = slices.DeleteFunc(namesakes, func(h identity.Header) bool { return !slices.Equal(h.Hosts, header.Hosts) })
		}
		if header.Value == "" && len(namesakes) > 0 {
			headers[i].Value = namesakes[0].Value
		}
	}
	return headers
}

func (c Config) check() error {
	if c.Proxy != "" {
		if _, err := egress.ParseProxy(c.Proxy); err != nil {
			return invalid("proxy: must be an http, https or socks5 URL, such as http://proxy.example:3128")
		}
	}
	if len(c.Headers) > maxListed || len(c.Extensions) > maxListed {
		return invalid("a space may have at most %d headers and %[1]d extensions", maxListed)
	}
	for _, header := range c.Headers {
		if err := checkHeader(header); err != nil {
			return err
		}
	}
	for _, folder := range c.Extensions {
		// Chromium takes the folders as one comma-separated flag.
		if !filepath.IsAbs(folder) || strings.Contains(folder, ",") {
			return invalid("extensions: %.200q must be an absolute path with no comma in it", folder)
		}
		if _, err := os.Stat(filepath.Join(folder, "manifest.json")); err != nil {
			return invalid("extensions: %.200q is not an unpacked extension: the server finds no manifest.json there", folder)
		}
	}
	return nil
}

func checkHeader(h identity.Header) error {
	framing := []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade"}
	switch {
	case !httpguts.ValidHeaderFieldName(h.Name) || slices.Contains(framing, http.CanonicalHeaderKey(h.Name)):
		return invalid("headers: %.100q is not a header that can be set", h.Name)
	case h.Value == "":
		return invalid("headers: give %.100s a value", h.Name)
	case !httpguts.ValidHeaderFieldValue(h.Value) || len(h.Name)+len(h.Value) > maxHeaderBytes:
		return invalid("headers: %.100s must be one line of at most %d bytes", h.Name, maxHeaderBytes)
	case len(h.Hosts) == 0 || len(h.Hosts) > maxListed:
		return invalid("headers: name from 1 to %d hosts that may receive %s", maxListed, h.Name)
	}
	for _, host := range h.Hosts {
		if _, ok := identity.HostPattern(host); !ok {
			return invalid("headers: %.100q is not a host name such as example.com or *.example.com (no scheme or port)", host)
		}
	}
	return nil
}
