package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
)

type newTabArgs struct {
	URL string `json:"url"`
}

type switchTabArgs struct {
	ID string `json:"id" required:"true"`
}

type closeTabArgs struct {
	ID string `json:"id"`
}

func (c *Catalog) tabsTool() tool.Tool {
	return tool.WithActions("tabs", "Manage tabs, by id (t1, t2). Other tools use the active one.", tool.Adds,
		tool.On("list", inBrowser(func(ctx context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
			return listTabs(ctx, call, false)
		})),
		tool.On("new", inBrowser(c.newTab)),
		tool.On("switch", inBrowser(func(ctx context.Context, call *tool.Call, args switchTabArgs) (tool.Result, error) {
			if err := call.Session.Browser.SwitchTab(args.ID); err != nil {
				return tool.Result{}, err
			}
			return listTabs(ctx, call, true)
		})),
		tool.On("close", inBrowser(func(ctx context.Context, call *tool.Call, args closeTabArgs) (tool.Result, error) {
			if err := call.Session.Browser.CloseTab(ctx, args.ID); err != nil {
				return tool.Result{}, err
			}
			return listTabs(ctx, call, false)
		}))).ByDefault("list")
}

func (c *Catalog) newTab(ctx context.Context, call *tool.Call, args newTabArgs) (_ tool.Result, err error) {
	var url string
	if args.URL != "" {
		if url, err = c.admitTyped(ctx, call, args.URL); err != nil {
			return tool.Result{}, err
		}
	}
	receipt, err := call.Session.Browser.NewTab(ctx, url)
	return arrived(receipt, 0), err
}

// listTabs gives every tab as data. After a switch the text names only the active one.
func listTabs(ctx context.Context, call *tool.Call, switched bool) (tool.Result, error) {
	tabs, err := call.Session.Browser.Tabs(ctx)
	var lines []string
	for _, tab := range tabs {
		if line := fmt.Sprintf("%s %.200q %.300s", tab.ID, tab.Title, tab.URL); tab.Active {
			lines = append(lines, line+" (active)")
		} else if !switched {
			lines = append(lines, line)
		}
	}
	text := tool.Untrusted(strings.Join(lines, "\n"))
	if switched {
		text = "Switched; read lists its controls.\n" + text
	}
	return tool.Result{Text: text, Data: map[string]any{"tabs": tabs}}, err
}
