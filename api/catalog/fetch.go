package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

func (c *Catalog) fetchTool() tool.Tool {
	return tool.New("fetch", "GET one URL with no browser: quickest for a plain page, document or API.", tool.Reads, c.fetch)
}

type fetchArgs struct {
	URL      string       `json:"url" required:"true" help:"an http or https URL"`
	Formats  tool.Strings `json:"formats" doc:"markdown (default), text, html, links, json (the parsed body)"`
	MaxChars int          `json:"max_chars" min:"1" help:"characters of each text; 12,000 unless set; JSON is never cut"`
	Offset   int          `json:"offset" min:"0" help:"characters to skip"`
}

func (c *Catalog) fetch(ctx context.Context, call *tool.Call, args fetchArgs) (tool.Result, error) {
	url, err := crawl.GivenURL("url", args.URL)
	if err != nil {
		return tool.Result{}, err
	}
	if err := c.admit(ctx, call, url); err != nil {
		return tool.Result{}, err
	}
	page, err := c.Queue.Calls.Fetch(ctx, call.Session.Agent(ctx), url, args.Formats)
	if err != nil {
		return tool.Result{}, err
	}
	data := map[string]any{"url": page.URL, "status": page.Status, "content_type": page.ContentType}
	var next *int
	shown := page.URL
	if page.Redirected {
		data["final_url"], shown = page.URL, url+" -> "+page.URL
	}
	if page.Truncated {
		data["truncated"], shown = true, shown+"\nThe document is too long, so only its first part was read."
	}
	if page.Warnings != nil {
		data["warnings"], shown = page.Warnings, shown+rowWarnings(page.Warnings)
	}
	for _, format := range slices.Sorted(maps.Keys(page.Formats)) {
		part, rest := tool.Window(page.Formats[format], args.Offset, args.MaxChars)
		data[format] = part
		if format == schema.FormatJSON || format == schema.FormatLinks {
			data[format] = json.RawMessage(page.Formats[format])
			if rest != nil {
				part += fmt.Sprintf("\n[structuredContent holds it whole; this text goes on at offset %d.]", *rest)
			}
		} else if rest != nil && (next == nil || *rest < *next) {
			next = rest
		}
		if len(page.Formats) > 1 {
			shown += "\n[" + format + "]"
		}
		shown += "\n" + part
	}
	data["next_offset"] = next
	return tool.Textf(data, "HTTP %d\n%s%s", page.Status, tool.Untrusted(shown), tool.More(next)), nil
}
