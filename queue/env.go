package queue

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
	"github.com/swarmtab/swarmtab/queue/settings"
)

// Limits returns the owner's present bounds on a job.
func (e *Engine) Limits() crawl.Limits {
	s := e.config.Settings.Get()
	return crawl.Limits{MaxPages: s.MaxCrawlPages, MaxDepth: s.MaxCrawlDepth, MaxBodyBytes: int64(s.MaxBodyMiB) << 20, PageTimeout: s.PageTimeout()}
}

// limitsSince keeps the extent that a job was accepted with, which decides its
// rows, and takes the rest from the present settings.
func (e *Engine) limitsSince(accepted crawl.Limits) crawl.Limits {
	limits := e.Limits()
	limits.MaxPages, limits.MaxDepth = accepted.MaxPages, accepted.MaxDepth
	return limits
}

func (e *Engine) bounds() ledger.Bounds {
	s := e.config.Settings.Get()
	return ledger.Bounds{Job: int64(s.JobRetentionMiB) << 20, Agent: int64(s.AgentRetentionMiB) << 20}
}

// lastingGrants are those that an agent's job carries with it. They include
// `serve --allow-local`, of which neither a worker nor a later server knows.
func (e *Engine) lastingGrants(a Agent) egress.Grants {
	return mergeGrants(a.Grants, egress.Grants{AllLocal: e.config.Settings.AllowsLocalForThisRun()})
}

// withStanding adds the owner's standing grants as they are now.
func (e *Engine) withStanding(own egress.Grants) egress.Grants {
	s := e.config.Settings.Get()
	own.AllLocal = own.AllLocal || s.Gate(settings.GateAllowLocal) == settings.Allow
	own.Origins = slices.Concat(own.Origins, s.LocalOrigins)
	return own
}

func mergeGrants(a, b egress.Grants) egress.Grants {
	origins := slices.Concat(a.Origins, b.Origins)
	slices.Sort(origins)
	return egress.Grants{AllLocal: a.AllLocal || b.AllLocal, Loopback: a.Loopback || b.Loopback, Origins: slices.Compact(origins)}
}

// visitor is who a site sees: a space, or else a private agent.
type visitor struct {
	identity.Identity
	cacheKey string
}

func (e *Engine) privateVisitor(agent string, login identity.Login) visitor {
	return visitor{identity.Identity{Login: login, UserAgent: e.config.Settings.Get().UserAgent}, "agent/" + agent}
}

func (e *Engine) spaceVisitor(ctx context.Context, space string) (visitor, error) {
	id, err := e.config.Spaces.Get(ctx, space)
	id.UserAgent = e.config.Settings.Get().UserAgent
	return visitor{id, "space/" + space}, err
}

func (e *Engine) visitorOf(ctx context.Context, a Agent) (visitor, error) {
	if a.Space != "" {
		return e.spaceVisitor(ctx, a.Space)
	}
	return e.privateVisitor(a.ID, a.login()), nil
}

// env returns what a visitor crawls with. Closing it leaves the route open.
func (e *Engine) env(v visitor, route *egress.Route) (env crawl.Env, closeEnv func()) {
	env = crawl.Env{Env: load.Env{Route: route, Identity: v.Identity, Shared: e.shared, CacheKey: v.cacheKey}}
	if e.config.Browsers == nil {
		return env, func() {}
	}
	renderer := e.config.Browsers.ForJob(route, v.Identity)
	env.Renderer = renderer
	return env, renderer.Close
}

// jobEnv is env on a route of its own, for work that runs in the background.
func (e *Engine) jobEnv(v visitor, grants egress.Grants) (crawl.Env, func(), error) {
	route, err := e.config.Guard.Route(func() egress.Grants { return e.withStanding(grants) }, v.Proxy)
	if err != nil {
		return crawl.Env{}, nil, err
	}
	env, closeEnv := e.env(v, route)
	return env, func() { closeEnv(); route.Close() }, nil
}

// callRoute serves one call at a time, and keeps its connections for the agent's next.
type callRoute struct {
	*egress.Route
	space, proxy string
	grants       atomic.Pointer[egress.Grants]
}

func (r *callRoute) close() {
	if r != nil {
		r.Close()
	}
}

// callEnv is env for a call that the agent waits for.
func (e *Engine) callEnv(ctx context.Context, a Agent) (crawl.Env, func(), error) {
	v, err := e.visitorOf(ctx, a)
	if err != nil {
		return crawl.Env{}, nil, err
	}
	seat := e.seats.of(a)
	route := seat.spare.Swap(nil)
	if route == nil || route.space != a.Space || route.proxy != v.Proxy {
		route.close()
		route = &callRoute{space: a.Space, proxy: v.Proxy}
		if route.Route, err = e.config.Guard.Route(func() egress.Grants { return e.withStanding(*route.grants.Load()) }, v.Proxy); err != nil {
			return crawl.Env{}, nil, err
		}
	}
	route.grants.Store(new(a.Grants))
	env, closeEnv := e.env(v, route.Route)
	return env, func() {
		closeEnv()
		route.TakeRefused() // so that the next call does not report this one's
		seat.spare.Swap(route).close()
		if seat.closed.Load() {
			seat.spare.Swap(nil).close()
		}
	}, nil
}

// catchUp reads what the server may have changed just before it issued a ticket.
func (e *Engine) catchUp(ctx context.Context) error {
	if e.config.Serve {
		return nil
	}
	_, err := outage.Outlast(ctx, func() ([]string, error) {
		if err := e.config.Settings.Refresh(ctx); err != nil {
			return nil, err
		}
		return e.member.Roster(ctx)
	})
	return err
}
