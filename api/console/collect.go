package console

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema"
)

// pageBody has the same meaning, field by field, as the site tool's arguments.
type pageBody struct {
	URL    string          `json:"url"`
	Schema json.RawMessage `json:"schema"`
	Render string          `json:"render"`
	Space  string          `json:"space"`
}

type crawlBody struct {
	pageBody
	Limit int      `json:"limit"`
	Keep  []string `json:"keep"`
}

func (o *Console) mountCollect(owner gin.IRouter) {
	owner.POST("/scrape", answer(withBody(o.scrape)))
	owner.POST("/crawl", answer(withBody(o.crawl)))
}

func (b pageBody) spec(kind string) crawl.Spec {
	return crawl.Spec{Kind: kind, URLs: []string{b.URL}, Page: crawl.PageOptions{Options: schema.Options{Schema: b.Schema}, Render: b.Render}}
}

// scrape uses a space's login without taking the space from the agent that may hold it.
func (o *Console) scrape(c *gin.Context, body pageBody) (any, error) {
	spec := body.spec(crawl.KindScrape)
	visitor, err := o.visitor(c.Request.Context(), spec)
	if err == nil && body.Space != "" {
		visitor.Space, err = space.Normalize(body.Space)
	}
	if err != nil {
		return nil, err
	}
	return o.Queue.Calls.Scrape(c.Request.Context(), visitor, spec)
}

func (o *Console) crawl(c *gin.Context, body crawlBody) (any, error) {
	ctx, spec := c.Request.Context(), body.spec(crawl.KindCrawl)
	spec.Limit, spec.Keep = body.Limit, body.Keep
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

// visitor checks a spec and returns the agent to run it as. As on the command line, the origin that the owner typed
// needs no separate allow_local grant.
func (o *Console) visitor(ctx context.Context, spec crawl.Spec) (queue.Agent, error) {
	visitor := queue.Agent{ID: "console", Grants: o.Settings.Permissions().Initial()}
	plan, err := crawl.Compile(spec, o.Queue.Limits())
	if err != nil {
		return visitor, err
	}
	origin, local, err := o.Guard.Judge(ctx, plan.URLs()[0])
	if local {
		visitor.Grants.Origins = []string{origin}
	}
	return visitor, err
}
