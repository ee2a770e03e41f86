package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
)

// walkArgs describe a crawl, whether it runs once or as a monitor.
type walkArgs struct {
	URL string `json:"url" required:"true" help:"where to start"`
	pageArgs
	Limit int  `json:"limit" min:"1" doc:"crawl: pages to visit (100, up to 5000). Otherwise the size of a reply" help:"pages to visit; 100 for a crawl and 1 for a monitor unless set"`
	Depth *int `json:"depth" min:"0" help:"links to follow from the start; 10 unless set"`
	scopeArgs
	Keep        []string `json:"keep" doc:"RE2 on path and query: which visited pages become rows"`
	IgnoreQuery bool     `json:"ignore_query" help:"URLs that differ only in their query are one page"`
	unsafeArgs
	paceArgs
}

func (a walkArgs) spec() crawl.Spec {
	spec := a.scopeArgs.spec(crawl.KindCrawl, a.URL)
	spec.Page, spec.Limit, spec.Depth, spec.Keep, spec.IgnoreQuery = a.options(), a.Limit, a.Depth, a.Keep, a.IgnoreQuery
	spec.Concurrency, spec.DelayMS, spec.FollowUnsafe = a.Concurrency, a.DelayMS, a.FollowUnsafe
	return spec
}

type detachArgs struct {
	Detach bool `json:"detach" doc:"Go on after the session ends; needs a space"`
}

type crawlArgs struct {
	walkArgs
	detachArgs
}

func (c *Catalog) crawl(ctx context.Context, call *tool.Call, args crawlArgs) (tool.Result, error) {
	return c.collect(ctx, call, args.spec(), args.TokenBudget, args.Detach)
}

type batchArgs struct {
	URLs []string `json:"urls" required:"true" min:"1" max:"100" help:"1 to 100 pages; the rows keep this order"`
	pageArgs
	paceArgs
	detachArgs
}

func (c *Catalog) batch(ctx context.Context, call *tool.Call, args batchArgs) (tool.Result, error) {
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: args.URLs, Page: args.options(), Concurrency: args.Concurrency, DelayMS: args.DelayMS}
	return c.collect(ctx, call, spec, args.TokenBudget, args.Detach)
}

func (c *Catalog) collect(ctx context.Context, call *tool.Call, spec crawl.Spec, tokenBudget int, detach bool) (tool.Result, error) {
	task, err := newSampling(call, spec.Page.Options, tokenBudget, spec.Page.MaxChars)
	if err != nil {
		return tool.Result{}, err
	}
	if task != nil {
		if detach {
			return tool.Result{}, tool.Invalid("detach", "cannot be combined with token_budget: your model is there only during the call")
		}
		return c.collectSampled(ctx, call, spec, task)
	}
	status, err := c.submit(ctx, call, spec, detach)
	if err != nil {
		return tool.Result{}, err
	}
	text := "Started " + spec.Kind + " job " + status.Job + `. Follow it with site {action: "status", job, wait: 50}; add offset and limit for rows.`
	text += loginNote(status.Login, spec.FollowUnsafe)
	if call.Session.Space() == "" {
		text += " It is private to this session and ends with it."
	}
	if call.Session.Transport == session.REST {
		text += " " + session.HeaderAdvice
	}
	return tool.Result{Text: text, Data: status}, nil
}

func (c *Catalog) submit(ctx context.Context, call *tool.Call, spec crawl.Spec, detach bool) (status queue.Status, err error) {
	if detach && call.Session.Space() == "" {
		return status, tool.Invalid("detach", "needs a saved space: call `space` with action use first")
	}
	if err := c.prepare(ctx, call, spec); err != nil {
		return status, err
	}
	err = call.Session.Stay(ctx, func(agent queue.Agent) error {
		login, err := c.Queue.CarriesLogin(ctx, agent, spec)
		if err != nil {
			return err
		}
		status, err = c.Queue.Jobs.Submit(ctx, agent, spec, detach)
		status.Login = login
		return err
	})
	return status, err
}
