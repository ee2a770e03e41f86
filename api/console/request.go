package console

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema"
)

// maskedText replaces what a job's steps type, which may be a password.
const maskedText = "[secret]"

// pageBody asks for one page. With no Space, it visits as nobody.
type pageBody struct {
	URL   string `json:"url,omitempty"`
	Space string `json:"space,omitempty"`
	crawl.PageOptions
}

// crawlBody asks for a crawl, or with URLs for a batch. Its fields are those of crawl.Spec.
type crawlBody struct {
	pageBody
	URLs          []string `json:"urls,omitempty"`
	Limit         int      `json:"limit,omitempty"`
	Depth         *int     `json:"depth,omitempty"`
	Scope         string   `json:"scope,omitempty"`
	Include       []string `json:"include,omitempty"`
	Exclude       []string `json:"exclude,omitempty"`
	Keep          []string `json:"keep,omitempty"`
	MatchOn       string   `json:"match_on,omitempty"`
	MaxSegments   *int     `json:"max_segments,omitempty"`
	Sitemap       string   `json:"sitemap,omitempty"`
	IgnoreQuery   bool     `json:"ignore_query,omitempty"`
	FollowUnsafe  bool     `json:"follow_unsafe,omitempty"`
	Concurrency   int      `json:"concurrency,omitempty"`
	DelayMS       int      `json:"delay_ms,omitempty"`
	PageTimeoutMS int      `json:"page_timeout_ms,omitempty"`
	NoArchive     bool     `json:"no_archive,omitempty"`
}

// spec fits the examples to the schema, as a reextract does, since they come from a job whose schema may have been another.
func (b pageBody) spec() crawl.Spec {
	page := b.PageOptions
	page.Examples = fitted(page.Examples, page.Schema)
	return crawl.Spec{Kind: crawl.KindScrape, URLs: []string{b.URL}, Page: page}
}

// fitted leaves as they are the examples that a schema has no place for at all, so that they are refused with the reason.
func fitted(examples []crawl.Example, to json.RawMessage) []crawl.Example {
	if len(examples) == 0 {
		return nil
	}
	reader, err := schema.Compile(schema.Options{Schema: to})
	if err != nil || reader.Format() != "json" {
		return examples
	}
	examples = slices.Clone(examples)
	for i, example := range examples {
		if data := reader.FitExample(example.Data); data != nil {
			examples[i].Data = data
		}
	}
	return examples
}

func (b crawlBody) spec() crawl.Spec {
	spec := crawl.Spec{
		Kind: crawl.KindCrawl, URLs: []string{b.URL}, Page: b.pageBody.spec().Page,
		Limit: b.Limit, Depth: b.Depth, Scope: b.Scope, Include: b.Include, Exclude: b.Exclude, Keep: b.Keep, MatchOn: b.MatchOn,
		MaxSegments: b.MaxSegments, Sitemap: b.Sitemap, IgnoreQuery: b.IgnoreQuery, FollowUnsafe: b.FollowUnsafe,
		Concurrency: b.Concurrency, DelayMS: b.DelayMS, PageTimeoutMS: b.PageTimeoutMS, NoArchive: b.NoArchive,
	}
	if b.URLs != nil {
		spec.Kind, spec.URLs = crawl.KindBatch, b.URLs
	}
	return spec
}

// bodyOf returns the body that asks for a spec again, with no secret in it.
func bodyOf(spec crawl.Spec) crawlBody {
	b := crawlBody{
		pageBody: pageBody{URL: spec.URLs[0], PageOptions: spec.Page},
		Limit:    spec.Limit, Depth: spec.Depth, Scope: spec.Scope, Include: spec.Include, Exclude: spec.Exclude, Keep: spec.Keep, MatchOn: spec.MatchOn,
		MaxSegments: spec.MaxSegments, Sitemap: spec.Sitemap, IgnoreQuery: spec.IgnoreQuery, FollowUnsafe: spec.FollowUnsafe,
		Concurrency: spec.Concurrency, DelayMS: spec.DelayMS, PageTimeoutMS: spec.PageTimeoutMS, NoArchive: spec.NoArchive,
	}
	if spec.Kind == crawl.KindBatch {
		b.URL, b.URLs = "", spec.URLs
	}
	b.Examples, b.Actions = slices.Clone(b.Examples), slices.Clone(b.Actions) // a private job's spec is shared
	for i := range b.Examples {
		b.Examples[i].Pinned = false
	}
	for i, action := range b.Actions {
		if action.Text != "" {
			b.Actions[i].Text = maskedText
		}
	}
	return b
}

// showRequest gives what a job was asked. The schema also comes as text, because a browser that parses JSON reorders
// the names that are numbers.
func (o *Console) showRequest(c *gin.Context) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	if recorded, err := o.Queue.Jobs.Recorded(ctx, queue.Owner(), job); err != nil || recorded {
		return gin.H{"request": nil, "schema_text": ""}, err
	}
	spec, err := o.Queue.Jobs.Spec(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	agent, err := o.Queue.Jobs.StandIn(ctx, job)
	if err != nil {
		return nil, err
	}
	body := bodyOf(spec)
	if agent.Grants.Login != egress.LoginNone {
		body.Space = agent.Space
	}
	var text bytes.Buffer
	if len(body.Schema) > 0 {
		err = json.Indent(&text, body.Schema, "", "  ")
	}
	return gin.H{"request": body, "schema_text": text.String()}, err
}
