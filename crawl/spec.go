package crawl

import (
	"encoding/json"
	"time"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

// The kinds of job.
const (
	KindCrawl  = "crawl"
	KindBatch  = "batch"
	KindScrape = "scrape"
	KindMap    = "map"
)

// The values of Spec.MatchOn.
const (
	MatchPath = "path"
	MatchURL  = "url"
)

// Spec is a job as its caller described it. A zero field means the default.
type Spec struct {
	Kind string `json:"kind"`
	// URLs holds the start URL, or a batch's list.
	URLs []string    `json:"urls"`
	Page PageOptions `json:"page,omitzero"`
	// Limit is the number of pages to visit. For a map it is the number of URLs
	// to discover, not the size of a reply; leave it zero for the usual cap.
	Limit   int      `json:"limit,omitempty"`
	Depth   *int     `json:"depth,omitempty"`
	Scope   string   `json:"scope,omitempty"`
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	Keep    []string `json:"keep,omitempty"`
	// MatchOn is what Include and Exclude are tried on: MatchPath, MatchURL, or by default the path and query.
	MatchOn string `json:"match_on,omitempty"`
	// MaxSegments, unless nil, leaves out the URLs whose path has more segments.
	MaxSegments *int   `json:"max_segments,omitempty"`
	Sitemap     string `json:"sitemap,omitempty"`
	IgnoreQuery bool   `json:"ignore_query,omitempty"`
	// FollowUnsafe lets a job with a login follow links that may act.
	FollowUnsafe bool `json:"follow_unsafe,omitempty"`
	Concurrency  int  `json:"concurrency,omitempty"`
	DelayMS      int  `json:"delay_ms,omitempty"`
	// PageTimeoutMS, unless zero, gives each page less time than Limits.PageTimeout.
	PageTimeoutMS int `json:"page_timeout_ms,omitempty"`
	// NoArchive keeps no pages.
	NoArchive bool `json:"no_archive,omitempty"`
	// Past makes the job a reextract or a refresh.
	Past *Past `json:"past,omitempty"`
}

// PageOptions say how each page becomes a row. Besides the formats of
// schema.Options, a scrape takes "screenshot".
type PageOptions struct {
	schema.Options
	// Formats are read from the same fetch, into Row.Formats.
	Formats []string `json:"formats,omitempty"`
	// Attributes are what FormatAttributes collects.
	Attributes []Attribute `json:"attributes,omitempty"`
	Examples   []Example   `json:"examples,omitempty"`
	// SiteEvidence, unless false, has a crawl or a batch read each page in the light of the others.
	SiteEvidence *bool `json:"site_evidence,omitempty"`
	// MaxChars cuts a row's text, unless that is JSON. Zero leaves it whole.
	MaxChars int    `json:"max_chars,omitempty"`
	Render   string `json:"render,omitempty"`
	// MaxAge is how many seconds old a kept page may be that is used in place of a request.
	MaxAge  int           `json:"max_age,omitempty"`
	Actions []load.Action `json:"actions,omitempty"`
	Expand  *bool         `json:"expand,omitempty"`
}

func (o PageOptions) expands() bool { return o.Expand != nil && *o.Expand }

// Example is a page of the site with its right values.
type Example struct {
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
	// Pointed is set if the owner gave the values by pointing.
	Pointed schema.Pointed `json:"pointed,omitempty"`
	// Peers are the addresses of up to maxPeers pages like this one, on which a rule should find something too.
	Peers []string `json:"peers,omitempty"`
	// Pinned says that the values were given to an earlier job, for the page as that job read it.
	Pinned bool `json:"pinned,omitempty"`
}

const maxPeers = 3

// urls lists the pages that are read to learn from an example.
func (e Example) urls() []string { return append([]string{e.URL}, e.Peers...) }

// Limits are the owner's bounds on a job. A zero field means the default.
type Limits struct {
	MaxPages     int           `json:"max_pages,omitempty"`
	MaxDepth     int           `json:"max_depth,omitempty"`
	MaxBodyBytes int64         `json:"max_body_bytes,omitempty"`
	PageTimeout  time.Duration `json:"page_timeout,omitempty"`
}
