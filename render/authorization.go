package render

import (
	"net/http"
	"net/url"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// Authorizes reports whether the space sends its own Authorization header to origin, which replaces the browser's.
func (c *Context) Authorizes(origin string) bool {
	address, err := url.Parse(origin)
	if err != nil {
		return false
	}
	probe := &http.Request{URL: address, Header: http.Header{}}
	identity.NewHeaders(c.opts.Identity.Headers).AddTo(probe)
	return len(probe.Header["Authorization"]) > 0
}
