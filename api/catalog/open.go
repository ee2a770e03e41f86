package catalog

import (
	"context"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
)

type openArgs struct {
	URL      string `json:"url" required:"true"`
	MaxChars int    `json:"max_chars" min:"1"`
}

func (c *Catalog) openTool() tool.Tool {
	return tool.New("open",
		"Load an http(s) URL in the browser and list its numbered controls. To only get a page's content, fetch or site scrape is quicker.",
		tool.Adds, inBrowser(func(ctx context.Context, call *tool.Call, args openArgs) (tool.Result, error) {
			url := strings.TrimSpace(args.URL)
			if err := c.admit(ctx, call, url); err != nil {
				return tool.Result{}, err
			}
			receipt, err := call.Session.Browser.Open(ctx, url)
			return arrived(receipt, args.MaxChars), err
		}))
}
