package catalog

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

const siteDescription = `Collect pages or typed rows. A JSON Schema in schema is filled with no model, with each value's source and confidence.
scrape(url): one page now. map(url, query): a site's URLs; page with cursor. search(query): the web.
crawl(url, limit) and batch(urls) return a job: status(job, wait, offset, limit) gives progress and rows; rows(job, select, where, sort) queries its records; also pause, resume, cancel, jobs, and release(job, offset) to free rows already read.
For a right data set: 1. crawl once with a schema. 2. review(job) gives warnings, and pages to check. 3. Read those (scrape, max_age) and correct their data. 4. reextract(job, examples: the corrected pages) redoes every row with no request. 5. review the new job.
refresh(job, only_changes) fetches what changed.
To get only product pages use keep: include would also hide the listings that link to them.
Jobs survive restarts only in a space, where monitor(url or job, every) watches for changes, check(monitor) looks now, and monitors reports them.`

func (c *Catalog) siteTool() tool.Tool {
	return tool.WithActions("site", siteDescription, tool.Acts,
		tool.On("scrape", c.scrape),
		tool.On("batch", c.batch),
		tool.On("crawl", c.crawl),
		tool.On("reextract", c.reextract),
		tool.On("refresh", c.refresh),
		tool.On("status", c.status),
		tool.On("rows", c.rows),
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

// pageArgs say how each page becomes a row.
type pageArgs struct {
	Format          string        `json:"format" enum:"markdown,text,html,links,seo,json,summary,screenshot" help:"markdown unless schema or fields make it json; summary needs token_budget; screenshot is for scrape"`
	Schema          tool.Object   `json:"schema" help:"a JSON Schema to fill from each page"`
	Fields          tool.Object   `json:"fields" doc:"Instead of schema: {name: css | {selector, attribute, all}}"`
	Items           string        `json:"items" doc:"CSS of repeated records, with fields"`
	Examples        []exampleArgs `json:"examples" max:"5" doc:"1-5 pages with their right values, to learn from; null where a page has none. They replace earlier ones"`
	TokenBudget     int           `json:"token_budget" min:"256" max:"65536" doc:"Use your own model (sampling)"`
	MainOnly        *bool         `json:"main_only" help:"leave out menus, footers and the like; true unless set"`
	Selector        string        `json:"selector" help:"CSS of the part to read"`
	ExcludeSelector string        `json:"exclude_selector" help:"CSS of parts to leave out"`
	MaxChars        int           `json:"max_chars" min:"1" help:"characters of text for each page; 12,000 for scrape and no limit in jobs; JSON is never cut"`
	Render          string        `json:"render" enum:"auto,never,always" help:"when to use the browser; auto, for pages that need scripts, unless set"`
	MaxAge          int           `json:"max_age" min:"0" doc:"Seconds a kept page may be old, to use it in place of a request"`
	MinConfidence   *float64      `json:"min_confidence" doc:"Leave out values below it; 0.9 is sure"`
	SiteEvidence    *bool         `json:"site_evidence" help:"in a job, read each page in the light of the site's others; true unless set"`
	Actions         []actionArgs  `json:"actions" doc:"Browser steps on each page before it is read; an optional one may find nothing"`
	Expand          *bool         `json:"expand" doc:"Scroll through each page and press its 'load more', keeping all that it shows"`
}

type actionArgs struct {
	Type     string `json:"type" required:"true" enum:"wait,click,type,press,scroll"`
	MS       int    `json:"ms"`
	Selector string `json:"selector"`
	Text     string `json:"text"`
	Key      string `json:"key"`
	To       string `json:"to"`
	Optional bool   `json:"optional"`
}

type exampleArgs struct {
	URL  string          `json:"url" required:"true"`
	Data json.RawMessage `json:"data" required:"true" plain:"object"`
	// Alternatives is accepted so that a review's pages can be given back as they are.
	Alternatives json.RawMessage `json:"alternatives" plain:"object" help:"ignored"`
}

func (a pageArgs) options() crawl.PageOptions {
	options := crawl.PageOptions{
		Options: schema.Options{
			Format:          a.Format,
			Schema:          json.RawMessage(a.Schema),
			Fields:          json.RawMessage(a.Fields),
			Items:           a.Items,
			MainOnly:        a.MainOnly,
			Selector:        a.Selector,
			ExcludeSelector: a.ExcludeSelector,
			MinConfidence:   a.MinConfidence,
		},
		MaxChars:     a.MaxChars,
		Render:       a.Render,
		MaxAge:       a.MaxAge,
		SiteEvidence: a.SiteEvidence,
		Expand:       a.Expand,
	}
	if a.Actions != nil {
		options.Actions = []load.Action{} // an empty list clears a reextract's
	}
	for _, action := range a.Actions {
		options.Actions = append(options.Actions, load.Action(action))
	}
	if a.Examples != nil {
		options.Examples = []crawl.Example{} // an empty list clears a reextract's
	}
	for _, example := range a.Examples {
		// Models are offered only an object here, so for a schema of a list one object is that list's first record.
		if gjson.GetBytes(a.Schema, "type").Str == "array" && gjson.ParseBytes(example.Data).IsObject() {
			example.Data = slices.Concat([]byte("["), example.Data, []byte("]"))
		}
		options.Examples = append(options.Examples, crawl.Example{URL: example.URL, Data: example.Data})
	}
	return options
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

// prepare checks a job's arguments before it asks for the local origins that they name, so that the owner is never
// asked to approve invalid input.
func (c *Catalog) prepare(ctx context.Context, call *tool.Call, spec crawl.Spec) error {
	plan, err := crawl.Compile(spec, c.Queue.Limits())
	if err != nil {
		return err
	}
	for _, url := range plan.URLs() {
		if err := c.admit(ctx, call, url); err != nil {
			return err
		}
	}
	return nil
}
