package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/pattern"
)

const (
	defaultLimit       = 100
	defaultDepth       = 10
	defaultConcurrency = 8
	defaultMaxPages    = 5000
	defaultMaxBody     = 32 << 20
	defaultPageTimeout = 30 * time.Second

	// MaxBatch is how many URLs a batch may have however low Limits.MaxPages is.
	MaxBatch = 100
	// MaxConcurrency is the most requests that a job may have open on one host.
	MaxConcurrency = 64
	// maxDelayMS is ten minutes between requests.
	maxDelayMS = 600_000
	// Every pattern of a list is tried on every link, so both their number and their length are bounded.
	maxPatterns, maxPatternBytes = 100, 2000
)

const (
	sitemapInclude = "include"
	sitemapSkip    = "skip"
	sitemapOnly    = "only"
)

// Plan is a Spec that has been checked and had its defaults filled in.
type Plan struct {
	spec   Spec
	limits Limits
	// asked holds the URLs as the caller wrote them, and spec.URLs their canonical forms.
	asked                  []string
	depth                  int
	include, exclude, keep scope.Patterns
	reader                 *schema.Reader // nil for a screenshot alone
	attributes             []schema.Attribute
	format                 string
}

// Compile checks every argument, without I/O. Its errors are *schema.ArgError.
func Compile(spec Spec, limits Limits) (*Plan, error) {
	p := &Plan{spec: spec, limits: limits.withDefaults()}
	for _, step := range []func() error{p.compileURLs, p.compileBounds, p.compileReach, p.compilePage} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if spec.PageTimeoutMS > 0 {
		p.limits.PageTimeout = min(p.limits.PageTimeout, time.Duration(spec.PageTimeoutMS)*time.Millisecond)
	}
	return p, nil
}

// URLs lists every URL that the caller named, examples included, in canonical form.
func (p *Plan) URLs() []string {
	urls := slices.Clone(p.spec.URLs)
	for _, example := range p.spec.Page.Examples {
		urls = append(urls, example.urls()...)
	}
	return urls
}

// MaxAge is how old a kept page may be that is used in place of a request. urls are all that the job could want, or
// nil if it finds its own.
func (p *Plan) MaxAge() (age time.Duration, urls []string) {
	if !p.explores() {
		for _, url := range p.URLs() {
			u, _ := scope.Split(url)
			urls = append(urls, u.String())
		}
	}
	return time.Duration(p.spec.Page.MaxAge) * time.Second, urls
}

// Interacts reports whether a row is more than the page as it loads.
func (p *Plan) Interacts() bool {
	return len(p.spec.Page.Actions) > 0 || p.spec.Page.expands() || p.takesPictures()
}

func (p *Plan) takesPictures() bool { return p.gives(formatScreenshot) || p.gives(FormatPicture) }

// NormalizeURL reads a URL as a person or a model types it, and gives the one
// that will be fetched. arg names it in the error, which is a *schema.ArgError.
func NormalizeURL(arg, typed string) (string, error) {
	canonical, err := scope.Parse(typed)
	if err != nil {
		return "", &schema.ArgError{Arg: arg, Problem: err.Error()}
	}
	return canonical, nil
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MaxPages:     cmp.Or(l.MaxPages, defaultMaxPages),
		MaxDepth:     cmp.Or(l.MaxDepth, defaultDepth),
		MaxBodyBytes: cmp.Or(l.MaxBodyBytes, defaultMaxBody),
		PageTimeout:  cmp.Or(l.PageTimeout, defaultPageTimeout),
	}
}

func (p *Plan) compileURLs() error {
	typed, batch := p.spec.URLs, p.spec.Kind == KindBatch
	if err := oneOf("kind", p.spec.Kind, KindCrawl, KindBatch, KindScrape, KindMap); err != nil {
		return err
	}
	if most := max(p.limits.MaxPages, MaxBatch); batch && (len(typed) == 0 || len(typed) > most) {
		return badArg("urls", "must hold 1 to %d URLs, not %d", most, len(typed))
	}
	if !batch && len(typed) != 1 {
		return badArg("url", "is required: one URL, such as https://example.com/")
	}
	p.spec.URLs = nil
	for i, url := range typed {
		canonical, err := NormalizeURL(p.spec.urlArg(i), url)
		if err != nil {
			return err
		}
		if url = strings.TrimSpace(url); !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
			url = canonical
		}
		p.spec.URLs, p.asked = append(p.spec.URLs, canonical), append(p.asked, url)
	}
	return nil
}

func (p *Plan) compileBounds() error {
	spec := &p.spec
	spec.Concurrency = cmp.Or(spec.Concurrency, defaultConcurrency)
	if err := cmp.Or(inRange("concurrency", spec.Concurrency, 1, MaxConcurrency), inRange("delay_ms", spec.DelayMS, 0, maxDelayMS)); err != nil {
		return err
	}
	if p.replays() {
		return nil // its pages are given
	}
	switch spec.Kind {
	case KindCrawl:
		spec.Limit, p.depth = cmp.Or(spec.Limit, min(defaultLimit, p.limits.MaxPages)), min(defaultDepth, p.limits.MaxDepth)
	case KindMap:
		spec.Limit, p.depth = cmp.Or(spec.Limit, p.limits.MaxPages), p.limits.MaxDepth
	default:
		spec.Limit = len(spec.URLs)
		return nil
	}
	if spec.Depth != nil {
		p.depth = *spec.Depth
	}
	if spec.Limit < 1 || spec.Limit > p.limits.MaxPages {
		return badArg("limit", "must be from 1 to %d (the owner's max_crawl_pages), not %d", p.limits.MaxPages, spec.Limit)
	}
	if p.depth < 0 || p.depth > p.limits.MaxDepth {
		return badArg("depth", "must be from 0 to %d (the owner's max_crawl_depth), not %d", p.limits.MaxDepth, p.depth)
	}
	return nil
}

func (p *Plan) compileReach() error {
	spec := &p.spec
	spec.Scope, spec.Sitemap = cmp.Or(spec.Scope, scope.Host), cmp.Or(spec.Sitemap, sitemapInclude)
	return cmp.Or(
		oneOf("match_on", cmp.Or(spec.MatchOn, MatchPath), MatchPath, MatchURL),
		inRange("max_segments", *cmp.Or(spec.MaxSegments, new(0)), 0, math.MaxInt32),
		oneOf("scope", spec.Scope, scope.Host, scope.Path, scope.Domain),
		oneOf("sitemap", spec.Sitemap, sitemapInclude, sitemapSkip, sitemapOnly),
		compilePatterns("include", spec.Include, &p.include),
		compilePatterns("exclude", spec.Exclude, &p.exclude),
		compilePatterns("keep", spec.Keep, &p.keep),
	)
}

func compilePatterns(arg string, sources []string, into *scope.Patterns) error {
	if len(sources) > maxPatterns {
		return badArg(arg, "may hold at most %d patterns, not %d", maxPatterns, len(sources))
	}
	var budget pattern.Budget
	for i, source := range sources {
		if len(source) > maxPatternBytes {
			return badArg(fmt.Sprintf("%s[%d]", arg, i), "is longer than %d bytes", maxPatternBytes)
		}
		compiled, err := budget.Compile(source)
		if errors.Is(err, pattern.ErrTooLarge) {
			return badArg(arg, "%v", err)
		}
		if err != nil {
			return badArg(fmt.Sprintf("%s[%d]", arg, i), "is not an RE2 pattern such as ^/products/ (%v)", err)
		}
		*into = append(*into, compiled)
	}
	return nil
}

// explores reports whether the job has pages that the caller did not name, and so must obey robots.txt.
func (p *Plan) explores() bool { return p.spec.Kind == KindCrawl || p.spec.Kind == KindMap }

// replays reports whether the job is a reextract.
func (p *Plan) replays() bool { return p.spec.Past != nil && p.spec.Past.Replay }

func (p *Plan) refreshes() bool { return p.spec.Past != nil && !p.spec.Past.Replay }

// followsLinks is false for the reextract of a crawl, which has its list of pages and keeps only the crawl's rules.
func (p *Plan) followsLinks() bool { return p.explores() && !p.replays() }

func (p *Plan) isStart(t task) bool { return t.position == 0 && p.followsLinks() }

func (p *Plan) keeps(u scope.URL) bool { return len(p.keep) == 0 || p.keep.Match(u) }

// matches tries include or exclude patterns on the part of a URL that MatchOn names.
func (p *Plan) matches(patterns scope.Patterns, u scope.URL) bool {
	switch p.spec.MatchOn {
	case MatchPath:
		return patterns.MatchText(u.Path)
	case MatchURL:
		return patterns.MatchText(u.String())
	}
	return patterns.Match(u)
}

// excludes reports whether the crawl must not request a URL, even if it is redirected there.
func (p *Plan) excludes(u scope.URL) bool {
	return p.matches(p.exclude, u) || p.spec.MaxSegments != nil && u.Segments() > *p.spec.MaxSegments
}

func (p *Plan) keyOf(u scope.URL) frontier.Key {
	if p.spec.IgnoreQuery {
		u.Query = ""
	}
	return frontier.KeyOf(u.Identity())
}

func badArg(arg, format string, values ...any) error {
	return &schema.ArgError{Arg: arg, Problem: fmt.Sprintf(format, values...)}
}

func oneOf(arg, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return badArg(arg, "must be one of %s, not %.100q", strings.Join(choices, ", "), value)
}

func inRange(arg string, value, least, most int) error {
	if least <= value && value <= most {
		return nil
	}
	return badArg(arg, "must be from %d to %d, not %d", least, most, value)
}
