package firecrawl

import (
	"context"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/queue"
)

const defaultMapLimit = 5000

type mapReply struct {
	Success bool   `json:"success"`
	Links   []any  `json:"links"`
	Warning string `json:"warning,omitempty"`
}

func (f *Front) mapSite(ctx context.Context, c call) (any, error) {
	spec := crawl.Spec{Limit: defaultMapLimit, IgnoreQuery: true}
	var typed, query string
	var timeoutMS int
	subdomains := true
	err := c.read("", c.body, c.reachOptions(&spec, &typed).with(options{
		"search": text(&query), "includeSubdomains": flag(&subdomains), "timeout": scaled(&timeoutMS, 1),
	}))
	if err != nil {
		return nil, err
	}
	url, err := crawl.GivenURL("url", typed)
	if err != nil {
		return nil, err
	}
	limit, most := spec.Limit, f.Queue.Limits().MaxPages
	spec.URLs, spec.Scope, spec.Limit = []string{url}, mapScope(url, subdomains), min(limit, most)
	if query != "" {
		spec.Limit = most // the best matches may be found last
	}
	ctx, cancel := within(ctx, timeoutMS)
	defer cancel()
	agent, err := f.agent(ctx, c, url)
	if err != nil {
		return nil, err
	}
	found, err := visit(ctx, f, func() (queue.SiteMap, error) { return f.Queue.Calls.Map(ctx, agent, spec) })
	if err != nil {
		return nil, fromOutside(err)
	}
	if c.warnings = append(c.warnings, found.Head.Note); found.Limited && len(found.Links) < limit {
		c.warnings = append(c.warnings, "Discovery stopped at a cap or could not read everything, so the site may have more.")
	}
	reply := mapReply{Success: true, Links: []any{}, Warning: c.warning()}
	for _, link := range crawl.RankLinks(found.Links, query)[:min(limit, len(found.Links))] {
		reply.Links = append(reply.Links, map[version]any{v1: link.URL, v2: link}[c.version])
	}
	return reply, nil
}

// mapScope confines a map to its URL's path. Only a map of a whole host goes on to other hosts.
func mapScope(url string, subdomains bool) string {
	start, _ := scope.Split(url)
	if subdomains && scope.Around(start, scope.Path).Folder() == "/" {
		return scope.Domain
	}
	return scope.Path
}
