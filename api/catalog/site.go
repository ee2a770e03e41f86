package catalog

import (
	"slices"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
)

const siteDescription = `Collect pages or typed rows. A JSON Schema in schema is filled with no model, with each value's source and confidence.
scrape(url): one page now. map(url, query): a site's URLs; page with cursor. search(query): the web.
crawl(url, limit) and batch(urls) return a job: status(job, wait, offset, limit) gives progress and rows; rows(job, select, where, sort) queries its records; export(job, format) saves a file; also pause, resume, cancel, jobs, and release(job, offset) to free rows already read.
For a right data set: 1. crawl once with a schema. 2. review(job) gives warnings, and pages to check. 3. Read those (scrape, max_age) and correct their data. 4. reextract(job, examples: the corrected pages) redoes every row with no request. 5. review the new job.
refresh(job, only_changes) fetches what changed.
For only product pages use keep: include also hides the listings that link to them.
Jobs survive restarts only in a space, where monitor(url or job, every) watches, check(monitor) looks now, and monitors gives the changes.`

func (c *Catalog) siteTool() tool.Tool {
	return tool.WithActions("site", siteDescription, tool.Acts,
		tool.On("scrape", c.scrape),
		tool.On("batch", c.batch),
		tool.On("crawl", c.crawl),
		tool.On("reextract", c.reextract),
		tool.On("refresh", c.refresh),
		tool.On("status", c.status),
		tool.On("rows", c.rows),
		tool.On("export", c.export),
		tool.On("review", c.review),
		tool.On("pause", c.pause),
		tool.On("resume", c.resume),
		tool.On("cancel", c.cancel),
		tool.On("release", c.release),
		tool.On("jobs", c.jobs),
		tool.On("map", c.mapSite),
		tool.On("search", c.search),
		tool.On("monitor", c.monitor),
		tool.On("monitors", c.monitors),
		tool.On("check", c.check),
	).WithImages()
}

// SiteArguments describes one action of the site tool, for the command of the same name.
func SiteArguments(action string) tool.Schema {
	actions := new(Catalog).siteTool().Actions
	return actions[slices.IndexFunc(actions, func(a tool.Action) bool { return a.Name == action })].Arguments()
}

// scopeArgs say which URLs belong to a site.
type scopeArgs struct {
	Scope   string   `json:"scope" enum:"host,path,domain" help:"how far links are followed; host unless set"`
	Include []string `json:"include" doc:"RE2 on path and query: visit only these"`
	Exclude []string `json:"exclude" help:"RE2 on path and query: never visit these"`
	Sitemap string   `json:"sitemap" enum:"include,skip,only" help:"whether sitemaps add URLs to the links; include unless set"`
}

func (a scopeArgs) spec(kind, url string) crawl.Spec {
	return crawl.Spec{Kind: kind, URLs: []string{url}, Scope: a.Scope, Include: a.Include, Exclude: a.Exclude, Sitemap: a.Sitemap}
}

// paceArgs limit the load that a job puts on a host.
type paceArgs struct {
	Concurrency int `json:"concurrency" min:"1" max:"64" help:"requests at once to one host; 8 unless set"`
	DelayMS     int `json:"delay_ms" min:"0" help:"least time between requests to one host"`
}
