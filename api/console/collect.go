package console

import (
	"cmp"
	"context"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/space"
)

func (o *Console) mountCollect(owner gin.IRouter) {
	owner.POST("/scrape", answer(withBody(o.scrape)))
	owner.POST("/outline", answer(withBody(outlinePage)))
	owner.POST("/crawl", answer(withBody(o.crawl)))
	owner.GET("/jobs/:job/request", answer(o.showRequest))
	o.mountAgain(owner)
}

// scrape uses a space's login without taking the space from the agent that may hold it.
func (o *Console) scrape(c *gin.Context, body pageBody) (any, error) {
	spec := body.spec()
	visitor, err := o.visitor(c.Request.Context(), spec)
	if err == nil && body.Space != "" {
		visitor.Space, err = space.Normalize(body.Space)
	}
	if err != nil {
		return nil, err
	}
	return o.Queue.Calls.Scrape(c.Request.Context(), visitor, spec)
}

func outlinePage(_ *gin.Context, body pageBody) (any, error) {
	return queue.OutlineOf(body.spec().Page)
}

func (o *Console) crawl(c *gin.Context, body crawlBody) (any, error) {
	if body.URL != "" && body.URLs != nil {
		return nil, tool.Invalid("urls", "give either url or urls")
	}
	ctx, spec := c.Request.Context(), body.spec()
	visitor, err := o.visitor(ctx, spec)
	if err != nil {
		return nil, err
	}
	home, err := o.Spaces.Ensure(ctx, cmp.Or(body.Space, space.Console))
	if err != nil {
		return nil, err
	}
	visitor.Space = home.Name
	if body.Space == "" { // a job that belongs to no session must be kept in a space, but visits as nobody
		visitor.Grants.Login = egress.LoginNone
	}
	return o.Queue.Jobs.Submit(ctx, visitor, spec, queue.Terms{Detach: true})
}

// visitor checks a spec and returns the agent to run it as. As on the command line, the origins that the owner gave
// need no separate allow_local grant.
func (o *Console) visitor(ctx context.Context, spec crawl.Spec) (visitor queue.Agent, err error) {
	visitor = queue.Agent{ID: "console", Grants: o.Settings.Permissions().Initial()}
	if _, err := crawl.CompileGiven(spec, o.Queue.Limits()); err != nil {
		return visitor, err
	}
	visitor.Grants.Origins, err = o.localOrigins(ctx, spec)
	return visitor, err
}
