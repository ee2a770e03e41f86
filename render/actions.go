package render

import (
	"context"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// perform runs a scrape's actions in order, and waits for the page to settle after each.
func perform(ctx context.Context, tab *Tab, actions []load.Action) error {
	if len(actions) == 0 {
		return nil
	}
	page := control.New(tab, nil)
	for i, action := range actions {
		mark := tab.Mark()
		err := act(ctx, page, action)
		if err == nil {
			err = tab.Settle(ctx, mark)
		}
		if err != nil {
			return fmt.Errorf("actions[%d] (%s): %w", i, action.Type, err)
		}
	}
	return nil
}

func act(ctx context.Context, page *control.Controller, action load.Action) (err error) {
	switch action.Type {
	case "wait":
		select {
		case <-time.After(time.Duration(action.MS) * time.Millisecond):
		case <-ctx.Done():
			err = ctx.Err()
		}
	case "click":
		_, err = page.Click(ctx, control.CSS(action.Selector), control.SingleClick)
	case "type":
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
