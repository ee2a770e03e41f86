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
	unsafeArgs
	Cursor string `json:"cursor" help:"instead of the rest: the last reply's cursor, good for five minutes"`
}

type mapReply struct {
	Links   []crawl.Link `json:"links"`
	Total   int          `json:"total"`
	Limited bool         `json:"limited"`
	Cursor  *string      `json:"cursor"`

	Note        string              `json:"note,omitempty"`
	Login       bool                `json:"login,omitempty"`
	Skipped     map[string]int      `json:"skipped,omitempty"`
	SkippedURLs map[string][]string `json:"skipped_urls,omitempty"`
}

func (c *Catalog) mapSite(ctx context.Context, call *tool.Call, args mapArgs) (tool.Result, error) {
	var site *session.Map
	var offset int
	var head crawl.Head // only a map's first reply tells how its discovery went
	var err error
	if args.Cursor != "" {
		site, offset, err = continueMap(call, args)
	} else {
		site, head, err = c.makeMap(ctx, call, args)
	}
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
		text += " Discovery stopped at a cap or could not read everything, so the site may have more."
	}
	text += loginNote(head.Login, args.FollowUnsafe) + skippedNote(head.Skipped, head.SkippedURLs, nil)
	if head.Note != "" {
		text += "\n" + tool.Untrusted(head.Note)
	}
	text += "\n" + tool.Untrusted(strings.TrimSpace(lines.String()))
	var cursor *string
	if next := offset + len(links); next < len(site.Links) {
		cursor = new(site.Cursor(next))
		text += fmt.Sprintf("\nThere is more: map again with only cursor %q, within five minutes.", *cursor)
	}
	return tool.Result{Text: text, Data: mapReply{
		Links: links, Total: len(site.Links), Limited: site.Limited, Cursor: cursor,
		Note: head.Note, Login: head.Login, Skipped: head.Skipped, SkippedURLs: head.SkippedURLs,
	}}, nil
}

func continueMap(call *tool.Call, args mapArgs) (site *session.Map, offset int, err error) {
	site, offset, found := call.Session.ContinueMap(args.Cursor)
	if !found || args.Query != "" && args.Query != site.Query || args.URL != "" && args.URL != site.URL {
		return nil, 0, errcode.Errorf(errcode.CursorExpired, "A cursor works for five minutes, for the same agent, space and query, until that agent maps again. Call map with the url to start over.")
	}
	return site, offset, nil
}

func (c *Catalog) makeMap(ctx context.Context, call *tool.Call, args mapArgs) (*session.Map, crawl.Head, error) {
	if args.URL == "" {
		return nil, crawl.Head{}, tool.Invalid("url", "is required, unless cursor continues a map")
	}
	spec := args.spec(crawl.KindMap, args.URL)
	spec.FollowUnsafe = args.FollowUnsafe
	if err := c.prepare(ctx, call, spec); err != nil {
		return nil, crawl.Head{}, err
	}
	agent := call.Session.Agent(ctx)
	found, err := c.Queue.Calls.Map(ctx, agent, spec)
	if err != nil {
		return nil, crawl.Head{}, err
	}
	site := &session.Map{
		URL: args.URL, Query: args.Query, Space: agent.Space, PageSize: cmp.Or(args.Limit, defaultMapReply),
		Links: crawl.RankLinks(found.Links, args.Query), Limited: found.Limited,
	}
	call.Session.KeepMap(site)
	return site, found.Head, nil
}

type searchArgs struct {
	Query string `json:"query" required:"true" help:"what to look for"`
	Count int    `json:"count" min:"1" max:"20" help:"results wanted; 10 unless set"`
}

func (c *Catalog) search(ctx context.Context, call *tool.Call, args searchArgs) (tool.Result, error) {
	found, err := c.Queue.Calls.Search(ctx, call.Session.Holder(), args.Query, cmp.Or(args.Count, defaultSearchCount))
	if err != nil {
		return tool.Result{}, err
	}
	var lines strings.Builder
	for _, result := range found.Results {
		fmt.Fprintf(&lines, "%d. %s\n%s\n%s\n", result.Rank, result.Title, result.Address, result.Snippet)
	}
	found.Results = orEmpty(found.Results)
	return tool.Textf(found, "%d results.\n%s", len(found.Results), tool.Untrusted(strings.TrimSpace(lines.String()+found.Warning))), nil
}

// orEmpty makes a list encode as [] and never as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
