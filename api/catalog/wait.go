package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	defaultWait = 10 * time.Second
	// lastLookTime is kept for the last look at the page, when a wait has to end before its client gives up.
	lastLookTime = 3 * time.Second
	cutShort     = "An MCP client may give up on a call after 60 s, so the wait ended %d ms early. Call again for the rest."
)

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
		"Wait until text shows, selector matches (count times; visible or not), or the address contains url. "+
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
	var cut time.Duration
	if !call.AnswerBy.IsZero() {
		cut = min(timeout, max(0, timeout+lastLookTime-time.Until(call.AnswerBy))).Round(100 * time.Millisecond)
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, call.AnswerBy)
		defer cancel()
	}
	if condition == (browse.Condition{}) {
		return sleep(ctx, call.Session.Browser, timeout-cut, cut)
	}
	began := time.Now()
	url, err := call.Session.Browser.Wait(ctx, condition, timeout-cut)
	if cut > 0 && errcode.Of(err) == errcode.Timeout {
		err = errcode.Errorf(errcode.Timeout, "%v. "+cutShort, err, cut.Milliseconds())
	}
	waited := time.Since(began).Milliseconds()
	return tool.Textf(map[string]any{"url": url, "waited_ms": waited}, "It holds, after %d ms.", waited), err
}

// sleep waits for length, which is less by cut than was asked for, and then gives the page's address.
func sleep(ctx context.Context, browser *browse.Driver, length, cut time.Duration) (tool.Result, error) {
	began, over := time.Now(), time.After(length)
	if cut > 0 {
		// The browser starts now if it has to, since there is no time for that afterwards. An error will recur below.
		_, _ = browser.Wait(ctx, browse.Condition{}, length)
	}
	select {
	case <-over:
	case <-ctx.Done():
		return tool.Result{}, ctx.Err()
	}
	url, err := browser.Wait(ctx, browse.Condition{}, length)
	waited := time.Since(began).Milliseconds()
	data, text := map[string]any{"url": url, "waited_ms": waited}, fmt.Sprintf("Done, after %d ms.", waited)
	if cut > 0 {
		data["remaining_ms"] = cut.Milliseconds()
		text = fmt.Sprintf("Waited %d ms. "+cutShort, waited, cut.Milliseconds())
	}
	return tool.Result{Text: text, Data: data}, err
}
