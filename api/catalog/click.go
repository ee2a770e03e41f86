package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

type clickArgs struct {
	Ref    elementRef  `json:"ref" required:"true"`
	Action string      `json:"action" enum:"click,double_click,right_click,hover,drag"`
	To     *elementRef `json:"to"`
	DX     *float64    `json:"dx"`
	DY     *float64    `json:"dy"`
}

func clickTool() tool.Tool {
	return tool.New("click",
		"Click a control. Here and in other tools, ref is its number from a read, or CSS that matches once. "+
			"The reply tells what followed: new controls, page, tab, dialog or download. drag takes to (a ref), or dx and dy.",
		tool.Acts, inBrowser(click))
}

func click(ctx context.Context, call *tool.Call, args clickArgs) (tool.Result, error) {
	browser, ref := call.Session.Browser, args.Ref.Ref
	byDistance := args.DX != nil || args.DY != nil
	switch {
	case args.Action != "drag" && (args.To != nil || byDistance):
		return tool.Result{}, tool.Invalid("action", "must be drag when to, dx or dy is given")
	case args.Action == "drag" && (args.To != nil) == byDistance:
		return tool.Result{}, tool.Invalid("to", "drag takes either to, or dx and dy")
	case args.To != nil:
		return receipted("Dragged")(browser.DragTo(ctx, ref, args.To.Ref))
	case byDistance:
		return receipted("Dragged")(browser.DragBy(ctx, ref, orZero(args.DX), orZero(args.DY)))
	case args.Action == "double_click":
		return receipted("Double-clicked")(browser.Click(ctx, ref, control.DoubleClick))
	case args.Action == "right_click":
		return receipted("Right-clicked")(browser.Click(ctx, ref, control.RightClick))
	case args.Action == "hover":
		return receipted("Hovered over")(browser.Click(ctx, ref, control.Hover))
	}
	return receipted("Clicked")(browser.Click(ctx, ref, control.SingleClick))
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
