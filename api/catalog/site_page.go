package catalog

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

// pageArgs say how each page becomes a row.
type pageArgs struct {
	Format          string        `json:"format" enum:"markdown,text,html,links,seo,json,summary,screenshot" help:"markdown unless schema or fields make it json; summary needs token_budget; screenshot is for scrape"`
	Formats         formatList    `json:"formats" doc:"Also: markdown, text, html, links, seo" help:"more formats of the same fetch: markdown, text, html, links, seo"`
	LinkTargets     *bool         `json:"link_targets" doc:"false: no link URLs or images" help:"keep links' addresses and images in Markdown; true unless set"`
	Schema          tool.Object   `json:"schema" help:"a JSON Schema to fill from each page"`
	Fields          tool.Object   `json:"fields" doc:"Instead of schema: {name: css | {selector, attribute, all}}"`
	Items           string        `json:"items" doc:"CSS of repeated records, with fields"`
	Examples        []exampleArgs `json:"examples" max:"5" doc:"1-5 pages with their right values (null for none); replaces earlier ones" help:"1-5 pages with their right values, to learn from; null where a page has none. They replace earlier ones"`
	TokenBudget     int           `json:"token_budget" min:"256" max:"65536" doc:"Use your own model (sampling)"`
	MainOnly        *bool         `json:"main_only" help:"leave out menus, footers and the like; true unless set"`
	Selector        string        `json:"selector" help:"CSS of the part to read"`
	ExcludeSelector string        `json:"exclude_selector" help:"CSS of parts to leave out"`
	MaxChars        int           `json:"max_chars" min:"1" help:"characters of text for each page; 12,000 for scrape and no limit in jobs; JSON is never cut"`
	Render          string        `json:"render" enum:"auto,never,always" help:"when to use the browser; auto, for pages that need scripts, unless set"`
	MaxAge          int           `json:"max_age" min:"0" doc:"Seconds; reuse a page this old" help:"seconds a kept page may be old, to use it in place of a request"`
	MinConfidence   *float64      `json:"min_confidence" doc:"Leave out values below it; 0.9 is sure"`
	SiteEvidence    *bool         `json:"site_evidence" help:"in a job, read each page in the light of the site's others; true unless set"`
	Actions         []actionArgs  `json:"actions" doc:"Browser steps before each read" help:"browser steps on each page before it is read; an optional one may find nothing"`
	Expand          *bool         `json:"expand" doc:"Scroll and press 'load more', keeping all" help:"scroll through each page and press its 'load more', keeping all that it shows"`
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
			LinkTargets:     a.LinkTargets,
		},
		Formats:      a.Formats,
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
