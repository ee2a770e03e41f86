package firecrawl

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

// pageOptions are a scrape's options, which jobs and searches take too.
type pageOptions struct {
	*request
	formats          []string
	schema           json.RawMessage
	prompted         bool
	attributes       []crawl.Attribute
	mainOnly         bool
	include, exclude []string
	actions          []load.Action
	maxAgeSeconds    int
	timeoutMS        int
	waitMS           int
}

func newPageOptions(r *request) *pageOptions { return &pageOptions{request: r, mainOnly: true} }

func (p *pageOptions) options() options {
	return p.unserved().with(options{
		"formats":         each(p.addFormat),
		"jsonOptions":     p.object(p.jsonOptions()),
		"extract":         p.object(p.jsonOptions()),
		"onlyMainContent": flag(&p.mainOnly),
		"includeTags":     texts(&p.include),
		"excludeTags":     texts(&p.exclude),
		"maxAge":          scaled(&p.maxAgeSeconds, 0.001),
		"timeout":         scaled(&p.timeoutMS, 1),
		"waitFor":         scaled(&p.waitMS, 1),
		"actions":         each(p.addAction),
	})
}

// nested are the options of a body that has a scrape's under scrapeOptions. n8n puts its form's own state in place of
// the formats there, and their list beside scrapeOptions.
func (p *pageOptions) nested(body gjson.Result) options {
	inner := p.options()
	outer := options{"scrapeOptions": p.object(inner)}
	if body.Get("scrapeOptions.formats").IsObject() && body.Get("formats").IsArray() {
		outer["formats"], inner["formats"] = inner["formats"], ignored
	}
	return outer
}

// addAction reads one of the steps that the engine has too.
func (p *pageOptions) addAction(name string, value gjson.Result) error {
	var step load.Action
	steps := map[string]struct {
		ours    string
		options options
	}{
		"wait":   {"wait", options{"milliseconds": scaled(&step.MS, 1), "selector": text(&step.Selector)}},
		"click":  {"click", options{"selector": text(&step.Selector), "all": p.warned}},
		"write":  {"type", options{"text": text(&step.Text), "selector": text(&step.Selector)}},
		"press":  {"press", options{"key": text(&step.Key)}},
		"scroll": {"scroll", options{"direction": choice(&step.To, "up", "down"), "selector": p.warned}},
	}
	kind := value.Get("type").Str
	known, ok := steps[kind]
	if !ok {
		return invalid(name, "the action %.100q %s; there are wait, click, write, press and scroll", kind, notBuilt)
	}
	if step.Type = known.ours; kind == "scroll" {
		step.To = "down"
	}
	err := p.details(name, value, known.options)
	if step.Selector != "" {
		step.MS = 0 // n8n sends its default beside a selector
	}
	p.actions = append(p.actions, step)
	return err
}

// compile checks the options, and gives them as the engine's and as the shape of the documents.
func (p *pageOptions) compile(limits crawl.Limits) (crawl.PageOptions, shape, error) {
	page := crawl.PageOptions{
		Options: schema.Options{MainOnly: &p.mainOnly, Selector: strings.Join(p.include, ", "), ExcludeSelector: strings.Join(p.exclude, ", ")},
		MaxAge:  p.maxAgeSeconds, Actions: p.actions,
	}
	if err := p.chooseFormats(&page); err != nil {
		return page, shape{}, err
	}
	// Checked before waitFor joins the actions, so that an error has their numbers as the client does.
	if _, err := crawl.Compile(crawl.Spec{Kind: crawl.KindScrape, URLs: []string{"https://example.com/"}, Page: page}, limits); err != nil {
		return page, shape{}, inTheirWords(err)
	}
	if most := limits.PageTimeout.Milliseconds(); int64(p.waitMS) >= most {
		return page, shape{}, invalid("waitFor", "must be less than %d milliseconds (the owner's page_seconds)", most)
	}
	if p.waitMS > 0 {
		page.Actions = slices.Insert(page.Actions, 0, load.Action{Type: "wait", MS: p.waitMS})
	}
	return page, shape{Formats: p.formats, Warning: p.warning()}, nil
}
