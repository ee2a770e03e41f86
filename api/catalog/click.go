package catalog

import (
	"cmp"
	"context"
	"time"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/input"
)

// maxDragPixels is wider than any page. Chromium never answers a move to a point that its numbers cannot hold.
const maxDragPixels = 1_000_000

type clickArgs struct {
	Ref    *elementRef `json:"ref" help:"control number, or CSS; may be left out with x and y, or a path"`
	Action string      `json:"action" enum:"click,double_click,triple_click,right_click,hover,drag"`
	X      *float64    `json:"x" help:"CSS pixels from the left edge of ref, or of the viewport"`
	Y      *float64    `json:"y" help:"CSS pixels from the top edge of ref, or of the viewport"`
	To     *elementRef `json:"to"`
	DX     *float64    `json:"dx"`
	DY     *float64    `json:"dy"`
	Path   []pointArgs `json:"path" min:"1" max:"500" help:"up to 500 points to drag through, measured as x and y are; without those, it starts at the first"`
	HoldMS *int        `json:"hold_ms" min:"0" max:"10000" help:"how long the button is down before a drag moves, or in a long press"`
}

type pointArgs struct {
	X float64 `json:"x" required:"true"`
	Y float64 `json:"y" required:"true"`
}

func clickTool() tool.Tool {
	return tool.New("click",
		"Click a control. Here and in other tools, ref is its number from a read, or CSS that matches once. "+
			"The reply tells what followed: new controls, page, tab, dialog or download. drag takes to (a ref), dx and dy, or path. "+
			"x, y and path are pixels from the top left of ref, else of the viewport.",
		tool.Acts, inBrowser(click))
}

func click(ctx context.Context, call *tool.Call, args clickArgs) (tool.Result, error) {
	place := control.Place{Ref: args.Ref.optional()}
	switch {
	case args.X != nil && args.Y != nil:
		place.At = &input.Point{X: *args.X, Y: *args.Y}
	case args.X != nil:
		return tool.Result{}, tool.Invalid("y", "is required with x")
	case args.Y != nil:
		return tool.Result{}, tool.Invalid("x", "is required with y")
	case args.Ref == nil && args.Path == nil:
		return tool.Result{}, tool.Invalid("ref", "is required, unless x and y are given")
	}
	if args.Action == "drag" {
		return drag(ctx, call, place, args)
	}
	if args.To != nil || args.DX != nil || args.DY != nil || args.Path != nil {
		return tool.Result{}, tool.Invalid("action", "must be drag when to, dx, dy or path is given")
	}
	gesture, done := control.SingleClick, "Clicked"
	switch args.Action {
	case "double_click":
		gesture, done = control.DoubleClick, "Double-clicked"
	case "triple_click":
		gesture, done = control.TripleClick, "Triple-clicked"
	case "right_click":
		gesture, done = control.RightClick, "Right-clicked"
	case "hover":
		gesture, done = control.Hover, "Hovered over"
	}
	hold := time.Duration(orZero(args.HoldMS)) * time.Millisecond
	if hold > 0 && (gesture == control.DoubleClick || gesture == control.TripleClick) {
		return tool.Result{}, tool.Invalid("hold_ms", "does not go with %s", args.Action)
	}
	receipt, err := call.Session.Browser.Click(ctx, place, gesture.Held(hold))
	if receipt.ReleasedOn != nil {
		done = "Pressed"
	}
	return receipted(done)(receipt, err)
}

func drag(ctx context.Context, call *tool.Call, from control.Place, args clickArgs) (tool.Result, error) {
	dragging := control.Dragging{From: from, To: args.To.optional()}
	if cmp.Or(args.DX, args.DY) != nil {
		dragging.By = &input.Point{X: orZero(args.DX), Y: orZero(args.DY)}
	}
	for _, point := range args.Path {
		dragging.Path = append(dragging.Path, input.Point(point))
	}
	if args.HoldMS != nil {
		dragging.Hold = new(time.Duration(*args.HoldMS) * time.Millisecond)
	}
	switch to, by, path := dragging.To != nil, dragging.By != nil, dragging.Path != nil; {
	case to && by, path == (to || by):
		return tool.Result{}, tool.Invalid("to", "drag takes either to, or dx and dy, or path")
	case by && dragging.By.Distance(input.Point{}) > maxDragPixels:
		return tool.Result{}, tool.Invalid("dx", "a drag may go at most %d pixels", maxDragPixels)
	case from.At == nil && len(dragging.Path) > 1:
		dragging.From.At, dragging.Path = &dragging.Path[0], dragging.Path[1:]
	case from.At == nil && from.Ref == nil:
		return tool.Result{}, tool.Invalid("path", "needs a second point, or a ref or x and y to start from")
	}
	receipt, err := call.Session.Browser.Drag(ctx, dragging)
	result, err := receipted("Dragged")(receipt, err)
	if advice := dragAdvice(receipt, args); err == nil && advice != "" {
		result.Text += "\n" + advice
	}
	return result, err
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
