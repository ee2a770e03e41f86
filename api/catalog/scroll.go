package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

type scrollArgs struct {
	To  string      `json:"to" required:"true" enum:"top,bottom,up,down,control"`
	N   *int        `json:"n" min:"0"`
	Ref *elementRef `json:"ref"`
}

func scrollTool() tool.Tool {
	return tool.New("scroll",
		"Scroll the page, or ref's pane, to load more. n is pixels, or the control's number. Reads and clicks need no scrolling.",
		tool.Adds, inBrowser(scroll))
}

func scroll(ctx context.Context, call *tool.Call, args scrollArgs) (tool.Result, error) {
	browser := call.Session.Browser
	switch {
	case args.To != "control":
		return receipted("Scrolled " + args.To)(browser.Scroll(ctx, control.Scrolling{To: args.To, Pixels: orZero(args.N), Within: args.Ref.optional()}))
	case args.N != nil:
		return receipted("Scrolled to")(browser.ScrollTo(ctx, control.Number(*args.N)))
	case args.Ref != nil:
		return receipted("Scrolled to")(browser.ScrollTo(ctx, args.Ref.Ref))
	}
	return tool.Result{}, tool.Invalid("n", "is required with to=control, and is the control's number")
}
