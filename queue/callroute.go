package queue

import (
	"context"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
)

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

// callEnv returns what an agent's call crawls with.
func (cs *Calls) callEnv(ctx context.Context, a Agent) (crawl.Env, func(), error) {
	v, err := cs.crawler.visitorOf(ctx, a)
	if err != nil {
		return crawl.Env{}, nil, err
	}
	agent := cs.agents.stateOf(a)
	route := agent.spare.Swap(nil)
	if route == nil || route.space != a.Space || route.proxy != v.Proxy {
		route.close()
		route = &callRoute{space: a.Space, proxy: v.Proxy}
		if route.Route, err = cs.process.config.Guard.Route(func() egress.Grants { return cs.process.rules.withStanding(*route.grants.Load()) }, v.Proxy); err != nil {
			return crawl.Env{}, nil, err
		}
	}
	route.grants.Store(new(a.Grants))
	env, closeEnv := cs.crawler.env(v, route.Route)
	env.Call = true
	return env, func() {
		closeEnv()
		route.TakeRefused() // so that the next call does not report this one's
		agent.spare.Swap(route).close()
		if agent.closed.Load() {
			agent.spare.Swap(nil).close()
		}
	}, nil
}
