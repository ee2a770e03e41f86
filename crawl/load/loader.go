// Package load gets one page: from those that were kept, by HTTP with its redirects
// and one retry, or from a browser. Every request waits for its turn at the host.
// The package knows nothing of crawls, so which URLs may be requested is the
// caller's decision.
package load

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// Env is the identity that loads the pages, and the resources that it uses.
type Env struct {
	Route    *egress.Route
	Identity identity.Identity
	// Renderer may be nil, which is the same as having no browser.
	Renderer Renderer
	Shared   *Shared
	// Owner names the agent or space, in kept pages and in taking turns.
	Owner string
	// Call says that a caller waits for the work, as for a map, so that it uses the room that is kept for calls.
	Call bool
	// Recent finds the owner's kept pages, for Options.MaxAge. It may be nil.
	Recent kept.Finder
	// Before finds the pages that an earlier job kept, so that a request is conditional also after a redirect. It may be nil.
	Before kept.Finder
}

// The values of Options.Render.
const (
	// RenderAuto fetches first, and renders a page that shows a need for scripts.
	RenderAuto   = "auto"
	RenderNever  = "never"
	RenderAlways = "always"
)

// Options are the same for all of a Loader's pages.
type Options struct {
	// Timeout includes a page's redirects, but not the wait for a turn at the host.
	Timeout      time.Duration
	MaxBodyBytes int64
	// Concurrency bounds the requests that are open on one host.
	Concurrency int
	// Delay gives the least time between requests to a URL's host. It may be nil.
	Delay func(scope.URL) time.Duration
	// Awaited says that a caller is waiting for one page. It then waits for its host no longer than Timeout, and
	// never behind the large bodies of jobs. Its wait for a parser, and the reading of a document, count towards Timeout.
	Awaited bool
	// Extracts says that values are read from the pages, so that CSV is a table and not text.
	Extracts bool

	// Render must be RenderAlways with Actions, Expand or a Screenshot.
	Render     string
	Actions    []Action
	Expand     bool
	Screenshot bool
	// ReadsFiles says that a file which is not HTML is read although a Screenshot is wanted, which it may then lack.
	ReadsFiles bool

	// MaxAge is how old a kept page may be that is used in place of a request.
	MaxAge time.Duration
}

// interacts reports whether the result is more than the page as it loads.
func (o Options) interacts() bool { return len(o.Actions) > 0 || o.Expand || o.Screenshot }

// onlyShows reports whether a page is of no use but as the browser shows it.
func (o Options) onlyShows() bool { return o.Screenshot && !o.ReadsFiles }

// steps is a digest of what the browser does to each page, and is empty if it does nothing.
func (o Options) steps() string {
	if len(o.Actions) == 0 && !o.Expand {
		return ""
	}
	encoded, _ := json.Marshal([]any{append([]Action{}, o.Actions...), o.Expand}) // strings and numbers always encode
	return fmt.Sprintf("%.16x", sha256.Sum256(encoded))
}

// Loader loads pages as one identity, with one cookie jar. It is safe for concurrent use.
type Loader struct {
	env     Env
	options Options
	client  *fetch.Client
	// browser is locked for writing to render a page alone, after a crash.
	browser sync.RWMutex
	// visitor stands for the identity in kept pages.
	visitor func() [16]byte
}

// New returns a Loader that starts with the identity's login cookies.
func New(env Env, options Options) *Loader {
	return &Loader{
		env: env, options: options, client: fetch.NewClient(env.Route, env.Identity),
		visitor: sync.OnceValue(func() [16]byte { return visitorOf(env) }),
	}
}

// Jar holds the cookies that the loader sends and receives.
func (l *Loader) Jar() *fetch.Jar { return l.client.Jar }

// ErrSkipped is wrapped by an error of Request.Allow that is final: the page is
// not asked for again in another way.
var ErrSkipped = errors.New("skipped")

// Request is one URL to load, redirects included.
type Request struct {
	URL scope.URL
	// Address is the URL for a browser, with any fragment.
	Address string
	// Allow, if set, may refuse each URL before it is requested.
	Allow func(context.Context, scope.URL) error
	// Wants chooses the bodies that are worth downloading.
	Wants func(scope.URL, fetch.Kind) bool
	// Explores says that the caller goes on to the page's links, and so takes a refresh and a frame as links.
	Explores bool
	// WantsLinks has a page rendered whose scripts write links.
	WantsLinks bool
	// Suffices, if set, may take a page as it came although it shows a need for scripts.
	Suffices func(*dom.Document) bool
	// MaxBytes replaces Options.MaxBodyBytes, and Truncate keeps what fits in place of failing.
	MaxBytes int64
	Truncate bool
	// NoRetry sends each request just once.
	NoRetry bool
	// BeforeRetry, if set, is called with the reply that failed, before the request is sent again. An error stops the retry.
	BeforeRetry func(context.Context, fetch.Response) error
	// Before, if set, is what the URL gave earlier, and makes the request conditional.
	Before *kept.Page
	// Trail, if set, is filled with what the URL gives now.
	Trail *kept.Page

	// bulk, if set, is where a large body waits for room.
	bulk *fetch.Bulk
}

func (r Request) check(ctx context.Context, u scope.URL) error {
	if r.Allow == nil {
		return nil
	}
	return r.Allow(ctx, u)
}

func (r Request) beforeRetry(ctx context.Context, reply fetch.Response) error {
	if r.BeforeRetry == nil {
		return nil
	}
	return r.BeforeRetry(ctx, reply)
}

// AnyBody is the Request.Wants that takes every body.
func AnyBody(scope.URL, fetch.Kind) bool { return true }

// TextBody is the Request.Wants that takes every body with text in it.
func TextBody(_ scope.URL, kind fetch.Kind) bool { return kind != fetch.Binary }

// NoBody is the Request.Wants that takes only the status and headers.
func NoBody(scope.URL, fetch.Kind) bool { return false }
