package catalog

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
)

const defaultWait = 10 * time.Second

type waitArgs struct {
	Text      string  `json:"text"`
	Seconds   float64 `json:"seconds" min:"1" max:"60"`
	Selector  string  `json:"selector"`
	Count     *int    `json:"count" min:"0"`
	Visible   *bool   `json:"visible"`
	URL       string  `json:"url"`
	TimeoutMS *int    `json:"timeout_ms" min:"0" max:"60000"`
}

func waitTool() tool.Tool {
	return tool.New("wait",
		"Wait until text shows, selector matches (exactly count times; visible true or false), or the address contains url. "+
			"seconds or timeout_ms is the limit (10 s); seconds alone just waits. Inputs already wait for what they start.",
		tool.Reads, inBrowser(wait))
}

func wait(ctx context.Context, call *tool.Call, args waitArgs) (tool.Result, error) {
	condition := browse.Condition{Text: args.Text, Selector: args.Selector, Count: args.Count, Visible: args.Visible, URL: args.URL}
	seconds := time.Duration(args.Seconds * float64(time.Second))
	timeout := defaultWait
	switch {
	case args.Count != nil && args.Selector == "":
		return tool.Result{}, tool.Invalid("count", "needs selector")
	case args.Visible != nil && args.Selector == "" && args.Text == "":
		return tool.Result{}, tool.Invalid("visible", "needs selector or text")
	case args.TimeoutMS != nil && seconds > 0:
		return tool.Result{}, tool.Invalid("timeout_ms", "give it or seconds, not both")
	case condition == browse.Condition{} && seconds == 0:
		return tool.Result{}, tool.Invalid("text", "give text, selector or url to wait for, or seconds alone")
	case args.TimeoutMS != nil:
		timeout = time.Duration(*args.TimeoutMS) * time.Millisecond
	case seconds > 0:
		timeout = seconds
	}
	began := time.Now()
	done := "It holds"
	if condition == (browse.Condition{}) {
		done = "Done"
		select {
		case <-time.After(seconds):
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
	}
	url, err := call.Session.Browser.Wait(ctx, condition, timeout)
	waited := time.Since(began).Milliseconds()
	return tool.Textf(map[string]any{"url": url, "waited_ms": waited}, "%s, after %d ms.", done, waited), err
}
