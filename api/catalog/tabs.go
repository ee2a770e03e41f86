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
			return listTabs(ctx, call, "")
		})),
		tool.On("new", inBrowser(c.newTab)),
		tool.On("switch", inBrowser(func(ctx context.Context, call *tool.Call, args switchTabArgs) (tool.Result, error) {
			if err := call.Session.Browser.SwitchTab(args.ID); err != nil {
				return tool.Result{}, err
			}
			return listTabs(ctx, call, "Switched; read lists its controls.\n")
		})),
		tool.On("close", inBrowser(func(ctx context.Context, call *tool.Call, args closeTabArgs) (tool.Result, error) {
			if err := call.Session.Browser.CloseTab(ctx, args.ID); err != nil {
				return tool.Result{}, err
			}
			return listTabs(ctx, call, "")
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

func listTabs(ctx context.Context, call *tool.Call, lead string) (tool.Result, error) {
	tabs, err := call.Session.Browser.Tabs(ctx)
	lines := make([]string, len(tabs))
	for i, tab := range tabs {
		if lines[i] = fmt.Sprintf("%s %.200q %.300s", tab.ID, tab.Title, tab.URL); tab.Active {
			lines[i] += " (active)"
		}
	}
	return tool.Result{Text: lead + tool.Untrusted(strings.Join(lines, "\n")), Data: map[string]any{"tabs": tabs}}, err
}
