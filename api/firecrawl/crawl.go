package firecrawl

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

const (
	crawlRoute        = "crawl"
	defaultCrawlLimit = 10_000
	// unlimited stands for an option that was not given.
	unlimited = math.MaxInt32
)

func (f *Front) crawl(ctx context.Context, c call) (any, error) {
	job := newJobOptions(c.request, crawl.KindCrawl)
	spec := &job.spec
	spec.Limit = defaultCrawlLimit
	var typed string
	var wholeHost, backward, subdomains, fullURL bool
	depth, segments := unlimited, unlimited
	err := c.read("", c.body, c.reachOptions(spec, &typed).with(job.options()).with(job.page.nested(c.body)).with(options{
		"includePaths":       texts(&spec.Include),
		"excludePaths":       texts(&spec.Exclude),
		"regexOnFullURL":     flag(&fullURL),
		"maxDiscoveryDepth":  count(&depth, 0),
		"maxDepth":           count(&segments, 0),
		"crawlEntireDomain":  flag(&wholeHost),
		"allowBackwardLinks": flag(&backward),
		"allowSubdomains":    flag(&subdomains),
		"delay":              scaled(&spec.DelayMS, 1000),
		"prompt":             refused(needsModel),
	}))
	if err != nil {
		return nil, err
	}
	spec.URLs, spec.Scope, spec.MatchOn = []string{typed}, crawlScope(wholeHost || backward, subdomains), crawl.MatchPath
	if fullURL {
		spec.MatchOn = crawl.MatchURL
	}
	if segments != unlimited {
		spec.MaxSegments = &segments
	}
	limits := f.Queue.Limits()
	spec.Limit = job.clamp(spec.Limit, limits.MaxPages, frontier.OverLimit, "max_crawl_pages")
	spec.Depth = new(job.clamp(depth, limits.MaxDepth, frontier.TooDeep, "max_crawl_depth"))
	urls, err := job.compile(limits)
	if err != nil {
		return nil, err
	}
	job.stored.Source = strings.TrimSpace(typed)
	return f.start(ctx, c, job, f.Guard.JudgeAll(ctx, urls))
}

func crawlScope(wholeHost, subdomains bool) string {
	switch {
	case subdomains:
		return scope.Domain
	case wholeHost:
		return scope.Host
	}
	return scope.Path
}

// clamp keeps a bound within the owner's. The status then warns if URLs were skipped for it.
func (j *jobOptions) clamp(asked, most int, skip frontier.State, setting string) int {
	if asked > most {
		j.stored.Clamps = append(j.stored.Clamps, clamp{skip.Reason(), fmt.Sprintf("The owner's %s of %d left pages out.", setting, most)})
	}
	return min(asked, most)
}
