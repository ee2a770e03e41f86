package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

type openArgs struct {
	URL      string `json:"url" required:"true"`
	MaxChars int    `json:"max_chars" min:"1"`
}

func (c *Catalog) openTool() tool.Tool {
	return tool.New("open",
		"Load a URL in the browser and list its numbered controls. For content alone, fetch or site scrape is quicker.",
		tool.Adds, inBrowser(func(ctx context.Context, call *tool.Call, args openArgs) (tool.Result, error) {
			url, err := c.admitTyped(ctx, call, args.URL)
			if err != nil {
				return tool.Result{}, err
			}
			receipt, err := call.Session.Browser.Open(ctx, url)
			return arrived(receipt, args.MaxChars), err
		}))
}

// admitTyped is admit for an address as a person types it, perhaps with no
// scheme. One that has a scheme is loaded exactly as given.
func (c *Catalog) admitTyped(ctx context.Context, call *tool.Call, typed string) (string, error) {
	url := strings.TrimSpace(typed)
	if err := crawl.RefuseMasked("url", url); err != nil {
		return "", err
	}
	if strings.IndexAny(url, "/?&#") == 0 && !strings.HasPrefix(url, "//") {
		return "", &schema.ArgError{Arg: "url", Problem: fmt.Sprintf("%.200q is not an absolute URL; click the link's number, or write it as https://host/path", url)}
	}
	if completed, err := crawl.NormalizeURL("url", url); err == nil && !strings.Contains(url, "://") {
		url = completed
	}
	return url, c.admit(ctx, call, url)
}
