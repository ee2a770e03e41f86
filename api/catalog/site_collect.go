package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// walkArgs describe a crawl, whether it runs once or as a monitor.
type walkArgs struct {
	pageArgs
	Limit int  `json:"limit" min:"1" doc:"crawl: pages to visit (100, up to 5000). Else a reply's size" help:"pages to visit; 100 for a crawl and 1 for a monitor unless set"`
	Depth *int `json:"depth" min:"0" help:"links to follow from the start; 10 unless set"`
	scopeArgs
	keepArgs
	IgnoreQuery bool `json:"ignore_query" help:"URLs that differ only in their query are one page"`
	paceArgs
}

type keepArgs struct {
	Keep []string `json:"keep" doc:"RE2: which visited pages become rows" help:"RE2 on path and query: which visited pages become rows"`
}

type archiveArgs struct {
	Archive *bool `json:"archive" doc:"false keeps no pages" help:"keep the pages, for reextract and refresh; true unless set"`
}

// apply leaves the spec as it is unless the argument was given.
func (a archiveArgs) apply(spec crawl.Spec) crawl.Spec {
	if a.Archive != nil {
		spec.NoArchive = !*a.Archive
	}
	return spec
}

func (a walkArgs) spec(url string) crawl.Spec {
	spec := a.scopeArgs.spec(crawl.KindCrawl, url)
	spec.Page, spec.Limit, spec.Depth, spec.Keep, spec.IgnoreQuery = a.options(), a.Limit, a.Depth, a.Keep, a.IgnoreQuery
	spec.Concurrency, spec.DelayMS = a.Concurrency, a.DelayMS
	return spec
}

type termsArgs struct {
	Detach bool `json:"detach" doc:"Outlive the session; needs a space" help:"go on after the session ends; needs a space"`
	webhookArgs
}

type crawlArgs struct {
	URL string `json:"url" required:"true" help:"where to start"`
	walkArgs
	unsafeArgs
	archiveArgs
	termsArgs
}

func (c *Catalog) crawl(ctx context.Context, call *tool.Call, args crawlArgs) (tool.Result, error) {
	spec := args.apply(args.spec(args.URL))
	spec.FollowUnsafe = args.FollowUnsafe
	return c.collect(ctx, call, spec, args.TokenBudget, args.termsArgs)
}

func (c *Catalog) collect(ctx context.Context, call *tool.Call, spec crawl.Spec, tokenBudget int, terms termsArgs) (tool.Result, error) {
	task, err := newSampling(call, spec.Page.Options, tokenBudget, spec.Page.MaxChars)
	if err != nil {
		return tool.Result{}, err
	}
	if task != nil {
		if terms.Detach {
			return tool.Result{}, tool.Invalid("detach", "cannot be combined with token_budget: your model is there only during the call")
		}
		if terms.Webhook != nil {
			return tool.Result{}, tool.Invalid("webhook", "cannot be combined with token_budget: the call itself returns when the job has ended")
		}
		return c.collectSampled(ctx, call, spec, task)
	}
	return c.start(ctx, call, spec.Kind, spec, terms)
}

// start submits a job, and answers with its receipt.
func (c *Catalog) start(ctx context.Context, call *tool.Call, action string, spec crawl.Spec, terms termsArgs) (tool.Result, error) {
	status, err := c.submit(ctx, call, spec, terms)
	if err != nil {
		return tool.Result{}, err
	}
	text := "Started " + action + " job " + status.Job + `. Follow it with site {action: "status", job, wait: 50}; add offset and limit for rows.`
	if status.Webhook != nil {
		text += " Its events go to the webhook."
	}
	text += loginNote(status.Login, spec.FollowUnsafe)
	if status.Space == nil {
		text += " It is private to this session and ends with it."
	}
	if call.Session.Transport == session.REST {
		text += " " + session.HeaderAdvice
	}
	return tool.Result{Text: text, Data: status}, nil
}

func (c *Catalog) submit(ctx context.Context, call *tool.Call, spec crawl.Spec, terms termsArgs) (status queue.Status, err error) {
	if terms.Detach && call.Session.Space() == "" {
		return status, tool.Invalid("detach", "needs a saved space: call `space` with action use first")
	}
	hook, err := webhook.ForJob(terms.hook())
	if err != nil {
		return status, err
	}
	if err := c.prepareWithHook(ctx, call, spec, hook); err != nil {
		return status, err
	}
	err = call.Session.Stay(ctx, func(agent queue.Agent) error {
		login, err := c.Queue.CarriesLogin(ctx, agent, spec)
		if err != nil {
			return err
		}
		status, err = c.Queue.Jobs.Submit(ctx, agent, spec, queue.Terms{Detach: terms.Detach, Webhook: hook})
		status.Login = login
		return err
	})
	return status, err
}
