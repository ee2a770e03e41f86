package chrome

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Eval calls a JavaScript function among the page's own scripts in the top
// frame of t, waits for its promise and decodes the result. The arguments
// travel as JSON.
func Eval[T any](ctx context.Context, t *Target, function string, args ...any) (T, error) {
	return evaluate[T](ctx, t, 0, function, args)
}

// EvalIsolated is Eval in a world that shares the page's DOM but none of its
// variables, so the page cannot have replaced what the function calls.
func EvalIsolated[T any](ctx context.Context, t *Target, function string, args ...any) (T, error) {
	world, err := cdp.Call(ctx, t, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(t.Info.TargetID), WorldName: "swarmtab-pool"})
	if err != nil {
		var none T
		return none, err
	}
	return evaluate[T](ctx, t, world.ExecutionContextID, function, args)
}

func evaluate[T any](ctx context.Context, t *Target, world runtime.ExecutionContextID, function string, args []any) (value T, err error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return value, err
	}
	reply, err := cdp.Call(ctx, t, runtime.Evaluate, runtime.EvaluateParams{
		Expression:    fmt.Sprintf("(%s\n)(...%s)", strings.TrimRight(function, ";\n"), encoded),
		ContextID:     world,
		ReturnByValue: new(true),
		AwaitPromise:  new(true),
		Silent:        new(true),
	})
	switch {
	case err != nil:
		return value, err
	case reply.ExceptionDetails != nil:
		return value, &chromedp.ExceptionError{ExceptionDetails: reply.ExceptionDetails}
	case len(reply.Result.Value) == 0:
		return value, nil
	}
	return value, json.Unmarshal(reply.Result.Value, &value)
}
