package queue

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/queue/dbretry"
)

// crawler runs the crawls of jobs, calls and monitors, each as its own visitor.
type crawler struct {
	process *process
	shared  *load.Shared
	pages   *Pages
}

// visitor is the identity shown to a site: a space's, or else a private agent's.
type visitor struct {
	identity.Identity
	owner string
}

func (c *crawler) privateVisitor(agent string, login identity.Login) visitor {
	return visitor{identity.Identity{Login: login, UserAgent: c.process.config.Settings.Get().UserAgent}, "agent/" + agent}
}

func (c *crawler) spaceVisitor(ctx context.Context, space string) (visitor, error) {
	id, err := c.process.config.Spaces.Get(ctx, space)
	id.UserAgent = c.process.config.Settings.Get().UserAgent
	return visitor{id, "space/" + space}, err
}

func (c *crawler) visitorOf(ctx context.Context, a Agent) (visitor, error) {
	if a.Space != "" {
		return c.spaceVisitor(ctx, a.Space)
	}
	return c.privateVisitor(a.ID, a.login()), nil
}

// env returns what a visitor crawls with. Closing it leaves the route open.
func (c *crawler) env(v visitor, route *egress.Route) (env crawl.Env, closeEnv func()) {
	env = crawl.Env{Env: load.Env{Route: route, Identity: v.Identity, Shared: c.shared, Owner: v.owner}, OnPanic: c.logPanic}
	if c.process.config.Browsers == nil {
		return env, func() {}
	}
	renderer := c.process.config.Browsers.ForJob(route, v.Identity)
	env.Renderer = renderer
	return env, renderer.Close
}

// jobEnv is env on a route of its own, for work that runs in the background.
func (c *crawler) jobEnv(v visitor, grants egress.Grants) (crawl.Env, func(), error) {
	route, err := c.process.config.Guard.Route(c.process.rules.standingOf(grants), v.Proxy)
	if err != nil {
		return crawl.Env{}, nil, err
	}
	env, closeEnv := c.env(v, route)
	return env, func() { closeEnv(); route.Close() }, nil
}

// run turns a panic into an error, so that the work still gets a final state.
func (c *crawler) run(ctx context.Context, plan *crawl.Plan, env crawl.Env, log crawl.Log) (stop crawl.Stop, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.logPanic(debug.Stack())
			err = fmt.Errorf("a fault in Swarmtab: %v", cause)
		}
	}()
	_, env.Unresumable = log.(*scratchLog)
	return crawl.Run(ctx, plan, env, log)
}

// logPanic leaves out the panic's value, which may quote a page.
func (c *crawler) logPanic(stack []byte) {
	c.process.log.Error("crawl panicked", "stack", string(stack))
}

// CarriesLogin reports whether a crawl that the agent started now would show its site a login.
func (e *Engine) CarriesLogin(ctx context.Context, a Agent, spec crawl.Spec) (bool, error) {
	plan, err := crawl.Compile(spec, e.Limits())
	if err != nil {
		return false, err
	}
	v, err := dbretry.Briefly(ctx, func() (visitor, error) { return e.crawler.visitorOf(ctx, a) })
	return plan.CarriesLogin(v.Identity), e.process.explain("", err)
}
