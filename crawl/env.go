package crawl

import (
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

// Env is what a job runs with.
type Env struct {
	Route    *egress.Route
	Identity identity.Identity
	// Renderer may be nil, which is the same as having no browser.
	Renderer Renderer
	Shared   *Shared
	// CacheKey names the identity in the page cache. Empty leaves the cache out.
	CacheKey string
	// Memory makes requests conditional. It may be nil.
	Memory Memory
	// Window is how many pages may be under way or waiting for their turn to
	// commit; zero is the default. One finds a page that kills the process.
	Window int
}

// Memory keeps an opaque record of each page between runs of the same Spec, so
// that a 304 gives the same row and links. It is called from many goroutines.
type Memory interface {
	Recall(url string) ([]byte, bool)
	Remember(url string, visit []byte)
}
