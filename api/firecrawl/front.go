// Package firecrawl serves Firecrawl's API, versions 1 and 2, over the same jobs, policy and guard as the tools. Its
// clients send only the agent token, so all of them are one agent, and a job is found by its ID alone.
package firecrawl

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// sweepInterval is the longest that a job waits for room.
	sweepInterval = 2 * time.Second
	// credits is what is always left, since nothing is charged.
	credits = 1_000_000_000
)

// version is the first segment of a route.
type version string

const v1, v2 version = "v1", "v2"

// Config holds what the front works with.
type Config struct {
	// PublicURL is empty unless the owner named one.
	PublicURL string
	Tokens    *token.Store
	Settings  *settings.Store
	Sessions  *session.Manager
	Guard     *egress.Guard
	Queue     *queue.Engine
	Log       *slog.Logger
}

// Front is the routes, and the upkeep of their jobs.
type Front struct {
	Config
	jobs    queue.FrontJobs
	indexes indexes
	// visits has a place for each scrape, map or search under way.
	visits chan struct{}
	// keyed is held from the check of an idempotency key until its job is stored.
	keyed    sync.Mutex
	watchers atomic.Int32

	life context.Context
	stop context.CancelFunc
}

// New returns a Front that looks after its jobs until Close.
func New(config Config) *Front {
	f := &Front{Config: config, jobs: config.Queue.Jobs.Front(), visits: make(chan struct{}, maxVisits)}
	f.life, f.stop = context.WithCancel(context.Background())
	go f.keep()
	return f
}

// Close ends the upkeep and the watchers.
func (f *Front) Close() { f.stop() }

func (f *Front) keep() {
	keeper := f.jobs.Keeper()
	for healthy := true; ; {
		select {
		case <-f.life.Done():
			return
		case now := <-time.After(sweepInterval):
			err := keeper.Sweep(f.life, now)
			if err != nil && healthy && f.life.Err() == nil {
				f.Log.Warn("the upkeep of Firecrawl jobs failed; trying again until it works", "error", err)
			}
			healthy = err == nil
			f.indexes.forgetIdle(now)
		}
	}
}

// Before serves the front's paths with own, and leaves every other to next.
func (f *Front) Before(next http.Handler, own *gin.Engine) http.Handler {
	f.mount(own)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Some clients join a base URL that ends in a slash to a path that starts with one.
		clean := path.Clean(r.URL.Path)
		if !Owns(clean) {
			next.ServeHTTP(w, r)
			return
		}
		r = r.Clone(r.Context())
		r.URL.Path = clean
		own.ServeHTTP(w, r)
	})
}

// Owns reports whether a path is the front's. No tool may have a name that makes its route one.
func Owns(path string) bool {
	v, route := splitPath(path)
	name, _, _ := strings.Cut(route, "/")
	return v == v2 || v == v1 && (slices.Contains([]string{"scrape", "crawl", "batch", "map", "search", "team"}, name) || refusedRoute(route) != nil)
}

func splitPath(path string) (v version, route string) {
	first, route, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return version(first), route
}

func versionOf(c *gin.Context) version {
	v, _ := splitPath(c.Request.URL.Path)
	return v
}

func (f *Front) mount(router *gin.Engine) {
	router.Use(f.requireKey, func(c *gin.Context) {
		_, route := splitPath(c.Request.URL.Path)
		if err := refusedRoute(route); err != nil {
			fail(c, err)
		}
	})
	router.NoRoute(func(c *gin.Context) {
		Refuse(c, http.StatusNotFound, errcode.NotFound, "There is no such route. Of Firecrawl's API, Swarmtab serves scrape, crawl, batch/scrape, map, search and team/credit-usage.")
	})
	for _, v := range []version{v1, v2} {
		routes := router.Group(string(v))
		routes.POST("scrape", f.asAgent(f.scrape))
		routes.POST("map", f.asAgent(f.mapSite))
		routes.POST("search", f.asAgent(f.search))
		routes.POST(crawlRoute, f.asAgent(f.crawl))
		routes.POST(batchRoute, f.asAgent(f.batch))
		routes.GET("crawl/active", answer(f.activeCrawls))
		routes.GET("team/credit-usage", answer(creditUsage))
		for _, jobs := range []string{crawlRoute, batchRoute} {
			routes.GET(jobs+"/:id", f.watch, answer(f.status))
			routes.DELETE(jobs+"/:id", answer(f.cancel))
			// The v1 JS client reads errors with DELETE.
			routes.Match([]string{http.MethodGet, http.MethodDelete}, jobs+"/:id/errors", answer(f.listErrors))
		}
	}
}

func answer(route func(*gin.Context) (any, error)) gin.HandlerFunc {
	return func(c *gin.Context) {
		reply, err := route(c)
		if err != nil {
			fail(c, err)
			return
		}
		wire.Reply(c, http.StatusOK, reply)
	}
}

func (f *Front) requireKey(c *gin.Context) {
	if !f.holdsKey(c.Request) {
		c.Header("WWW-Authenticate", "Bearer")
		Refuse(c, http.StatusUnauthorized, errcode.Unauthorized, "The API key is Swarmtab's agent token, sent as `Authorization: Bearer <token>`. The owner gets it from `swarmtab connect`.")
	}
}

func (f *Front) holdsKey(r *http.Request) bool {
	return f.Tokens.Matches(token.Agent, token.Bearer(r.Header)) ||
		slices.ContainsFunc(subprotocols(r), func(offered string) bool { return f.Tokens.Matches(token.Agent, offered) })
}

// address gives a path as an absolute URL that the client can follow.
func (f *Front) address(c *gin.Context, path string) string {
	scheme := "http"
	if strings.EqualFold(c.GetHeader("X-Forwarded-Proto"), "https") {
		scheme = "https"
	}
	return cmp.Or(f.PublicURL, scheme+"://"+c.Request.Host) + path
}

func creditUsage(c *gin.Context) (any, error) {
	name := map[version]string{v1: "remaining_credits", v2: "remainingCredits"}[versionOf(c)]
	return gin.H{"success": true, "data": gin.H{name: credits}}, nil
}
