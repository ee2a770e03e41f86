package render

import (
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// optionalPatience is short, since the page has settled and the element is often not meant to be there.
	optionalPatience = 300 * time.Millisecond
	// optionalWait is the most that an optional step waits for its selector.
	optionalWait = 5 * time.Second
)

// perform runs a page's actions in order, and waits for the page to settle after each.
func perform(ctx context.Context, tab *Tab, page *control.Controller, actions []load.Action) error {
	var passedOver load.Action
	for i, action := range actions {
		if action == passedOver && action.Optional {
			continue
		}
		err := performOne(ctx, tab, page, action)
		code := errcode.Of(err)
		switch absent := code == errcode.NoMatch || code == errcode.NotActionable; {
		case err == nil:
			passedOver = load.Action{}
		case absent && action.Optional:
			passedOver = action
		case absent:
			return fmt.Errorf("actions[%d] (%s): %w; a step with optional: true may fail so, and expand presses \"load more\" until it is gone", i, action.Type, err)
		default:
			return fmt.Errorf("actions[%d] (%s): %w", i, action.Type, err)
		}
	}
	return nil
}

// performOne keeps the rows that scrolling passes, until input that may change what the page lists.
func performOne(ctx context.Context, tab *Tab, page *control.Controller, action load.Action) (err error) {
	defer func(usual time.Duration) { page.Patience = usual }(page.Patience)
	page.Patience = patienceFor(ctx, action, page.Patience)
	if action.Type == "scroll" {
		err = page.Remember(ctx)
	}
	mark := tab.Mark()
	if err == nil {
		err = act(ctx, page, action)
	}
	if err == nil {
		err = tab.SettleAndFollow(ctx, mark)
	}
	if err != nil || action.Type == "scroll" || action.Type == "wait" {
		return err
	}
	return page.Forget(ctx)
}

// patienceFor ends a wait before the page's time does, so that its failure names the selector.
func patienceFor(ctx context.Context, action load.Action, usual time.Duration) time.Duration {
	deadline, _ := ctx.Deadline() // Render sets one
	switch left := time.Until(deadline); {
	case action.Type == "wait" && action.Optional:
		return min(optionalWait, left/2)
	case action.Type == "wait":
		return left * 9 / 10
	case action.Optional:
		return optionalPatience
	}
	return usual
}

func act(ctx context.Context, page *control.Controller, action load.Action) (err error) {
	switch action.Type {
	case "wait":
		if action.Selector != "" {
			return page.Await(ctx, action.Selector)
		}
		select {
		case <-time.After(time.Duration(action.MS) * time.Millisecond):
		case <-ctx.Done():
			err = ctx.Err()
		}
	case "click":
		_, err = page.Click(ctx, control.Place{Ref: new(control.CSS(action.Selector))}, control.SingleClick)
	case "type":
		if action.Selector == "" {
			return page.TypeAtFocus(ctx, action.Text)
		}
		_, err = page.Type(ctx, control.CSS(action.Selector), control.Typing{Text: action.Text})
	case "press":
		_, err = page.Press(ctx, action.Key)
	case "scroll":
		_, err = page.Scroll(ctx, control.Scrolling{To: action.To})
	default:
		err = errcode.Errorf(errcode.InvalidArguments, "the type must be wait, click, type, press or scroll")
	}
	return err
}
