package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
)

func navTool() tool.Tool {
	step := func(name string, step browse.Step) tool.Action {
		return tool.On(name, inBrowser(func(ctx context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
			receipt, err := gated(ctx, call, policy.Resubmit, func(granted browse.Granted) (browse.Receipt, error) {
				return call.Session.Browser.Go(ctx, step, granted)
			})
			return arrived(receipt, 0), err
		}))
	}
	return tool.WithActions("nav", "Go back or forward, or reload.", tool.Acts,
		step("back", browse.Back), step("forward", browse.Forward), step("reload", browse.Reload))
}
