package catalog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	defaultMapReply    = 200
	defaultSearchCount = 10
)

type mapArgs struct {
	URL   string `json:"url" help:"the site"`
	Query string `json:"query" help:"words by which to rank the URLs"`
	Limit int    `json:"limit" min:"1" help:"URLs in one reply; 200 unless set"`
	scopeArgs
	Cursor string `json:"cursor" help:"instead of the rest: the last reply's cursor, good for five minutes"`
}

func (c *Catalog) mapSite(ctx context.Context, call *tool.Call, args mapArgs) (tool.Result, error) {
	site, offset, err := c.findMap(ctx, call, args)
	if err != nil {
		return tool.Result{}, err
	}
	links := []crawl.Link{}
	var lines strings.Builder
	for _, link := range site.Links[offset:] {
		if len(links) == cmp.Or(args.Limit, site.PageSize) || lines.Len() > replyRowBytes/2 {
			break
		}
		links = append(links, link)
		lines.WriteString(strings.TrimSpace(link.URL+" "+link.Title) + "\n")
	}

	text := fmt.Sprintf("%d of %d URLs.", len(links), len(site.Links))
	if site.Limited {
		text += " Discovery stopped at a cap, so the site has more."
	}
	text += "\n" + tool.Untrusted(strings.TrimSpace(lines.String()))
	var cursor *string
	if next := offset + len(links); next < len(site.Links) {
		cursor = new(site.Cursor(next))
		text += fmt.Sprintf("\nThere is more: map again with only cursor %q, within five minutes.", *cursor)
	}
	return tool.Result{Text: text, Data: map[string]any{"links": links, "total": len(site.Links), "limited": site.Limited, "cursor": cursor}}, nil
}

// findMap returns the map that a cursor continues, or else makes a new one.
func (c *Catalog) findMap(ctx context.Context, call *tool.Call, args mapArgs) (site *session.Map, offset int, err error) {
	if args.Cursor != "" {
		site, offset, found := call.Session.ContinueMap(args.Cursor)
		if !found || args.Query != "" && args.Query != site.Query || args.URL != "" && args.URL != site.URL {
			return nil, 0, errcode.Errorf(errcode.CursorExpired, "A cursor works for five minutes, for the same agent, space and query, until that agent maps again. Call map with the url to start over.")
		}
		return site, offset, nil
	}
	if args.URL == "" {
		return nil, 0, tool.Invalid("url", "is required, unless cursor continues a map")
	}
	spec := args.spec(crawl.KindMap, args.URL)
	if err := c.prepare(ctx, call, spec); err != nil {
		return nil, 0, err
	}
	agent := call.Session.Agent(ctx)
	links, limited, err := c.Queue.Calls.Map(ctx, agent, spec)
	if err != nil {
		return nil, 0, err
	}
	site = &session.Map{
		URL: args.URL, Query: args.Query, Space: agent.Space, PageSize: cmp.Or(args.Limit, defaultMapReply),
		Links: crawl.RankLinks(links, args.Query), Limited: limited,
	}
	call.Session.KeepMap(site)
	return site, 0, nil
}

type searchArgs struct {
	Query string `json:"query" required:"true" help:"what to look for"`
	Count int    `json:"count" min:"1" max:"20" help:"results wanted; 10 unless set"`
}

func (c *Catalog) search(ctx context.Context, call *tool.Call, args searchArgs) (tool.Result, error) {
	results, err := c.Queue.Calls.Search(ctx, call.Session.Holder(), args.Query, cmp.Or(args.Count, defaultSearchCount))
	if err != nil {
		return tool.Result{}, err
	}
	var lines strings.Builder
	for _, result := range results {
		fmt.Fprintf(&lines, "%d. %s\n%s\n%s\n", result.Rank, result.Title, result.Address, result.Snippet)
	}
	return tool.Textf(map[string]any{"results": orEmpty(results)}, "%d results.\n%s", len(results), tool.Untrusted(strings.TrimSpace(lines.String()))), nil
}

// orEmpty makes a list encode as [] and never as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
