package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
)

type reextractArgs struct {
	Job string `json:"job" required:"true" help:"the stopped job whose pages are read again; options that are not given stay as they were there"`
	pageArgs
	keepArgs
	archiveArgs
	termsArgs
}

func (c *Catalog) reextract(ctx context.Context, call *tool.Call, args reextractArgs) (tool.Result, error) {
	if args.TokenBudget != 0 || args.Format == "summary" {
		return tool.Result{}, tool.Invalid("token_budget", "a reextract cannot use your model; use batch with max_age, which reads kept pages too")
	}
	spec, err := c.Queue.Jobs.Reextraction(ctx, call.Session.Holder(), args.Job)
	if err != nil {
		return tool.Result{}, err
	}
	if args.Schema == nil && args.Examples != nil {
		args.Schema = tool.Object(spec.Page.Schema) // its type decides how the examples are read
	}
	spec.Amend(args.options(), args.Keep)
	for name, option := range map[string]*string{"items": &spec.Page.Items, "selector": &spec.Page.Selector, "exclude_selector": &spec.Page.ExcludeSelector} {
		if call.GaveEmpty(name) {
			*option = ""
		}
	}
	return c.start(ctx, call, "reextract", args.apply(spec), args.termsArgs)
}

type refreshArgs struct {
	Job         string `json:"job" required:"true" help:"the ended job to run again"`
	OnlyChanges bool   `json:"only_changes" help:"give no row for a page that is the same"`
	unsafeArgs
	archiveArgs
	termsArgs
}

func (c *Catalog) refresh(ctx context.Context, call *tool.Call, args refreshArgs) (tool.Result, error) {
	spec, err := c.Queue.Jobs.Refreshment(ctx, call.Session.Holder(), args.Job, args.OnlyChanges)
	if err != nil {
		return tool.Result{}, err
	}
	spec.FollowUnsafe = args.FollowUnsafe
	return c.start(ctx, call, "refresh", args.apply(spec), args.termsArgs)
}
