package crawl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// linkBytes is roughly what a link holds in memory when no other page shares it.
const linkBytes = 64

// outcome is all that is kept of a visit until its turn to commit.
type outcome struct {
	task
	// finalKey is the page that redirects ended at, or zero.
	finalKey frontier.Key
	// skip is why there is no row.
	skip        frontier.State
	row         encodedRow
	next, links []*frontier.Link
	// failure is the error behind a failed row.
	failure error
	// halt ends the run before this entry.
	halt     error
	note     string
	cutShort bool
}

func (o *outcome) moved() bool { return o.finalKey != 0 && o.finalKey != o.Key }

func (o *outcome) weight() int { return len(o.row.json) + (len(o.next)+len(o.links))*linkBytes }

// skipError is a URL, or a redirect, that the crawl may not follow.
type skipError frontier.State

func (e skipError) Error() string { return "skipped: " + frontier.State(e).Reason() }

func (skipError) Unwrap() error { return load.ErrSkipped }

// visit turns one entry into an outcome. It depends on nothing but the entry,
// the plan and the site's answers.
func (j *job) visit(ctx context.Context, t task) (out *outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			out = &outcome{task: t}
			out.row = encodeRow(Row{URL: t.URL, Depth: t.Depth, Format: j.format}, fmt.Errorf("reading the page failed: %v", cause))
		}
	}()
	switch j.spec.Kind {
	case KindMap:
		return j.visitForMap(ctx, t)
	case KindCrawl:
		return j.visitThroughOutage(ctx, t)
	}
	return j.visitPage(ctx, t)
}

func (j *job) visitPage(ctx context.Context, t task) *outcome {
	out := &outcome{task: t}
	start := j.explores() && t.position == 0
	p := j.readPage(ctx, out, start)
	if start {
		j.finishStart(ctx, out, p)
	}
	return out
}

// readPage fills in the outcome, and releases the parser slot before it returns.
func (j *job) readPage(ctx context.Context, out *outcome, start bool) *load.Content {
	asked, _ := scope.Split(out.URL)
	kept := func(final scope.URL) bool { return j.keeps(asked) || j.keeps(final) }
	p, err := j.loader.Load(ctx, load.Request{
		URL:     asked,
		Address: out.URL,
		Allow:   func(ctx context.Context, u scope.URL) error { return j.allow(ctx, u, start, u != asked) },
		Wants: func(u scope.URL, kind fetch.Kind) bool {
			return kind == fetch.HTML || kind != fetch.Binary && j.spec.Kind != KindMap && kept(u)
		},
	})
	defer p.Release()
	out.failure = err
	if skip, ok := errors.AsType[skipError](out.failure); ok {
		out.skip = frontier.State(skip)
		return p
	}
	if j.explores() {
		j.explore(out, p, start)
	}
	switch {
	case j.spec.Kind == KindMap:
		out.row = encodeLink(p.URL.String(), p.Title)
	case kept(p.URL):
		out.row = j.rowOf(out, p, asked)
	case out.failure != nil:
		out.skip = frontier.UnkeptFailed
	default:
		out.skip = frontier.Unkept
	}
	return p
}

// explore records the page's final URL and its links.
func (j *job) explore(out *outcome, p *load.Content, start bool) {
	out.finalKey = j.keyOf(p.URL)
	if start && scope.Related(j.home, p.URL) {
		home := p.URL
		if j.area.Contains(scope.URL{Host: j.home.Host, Path: home.Path}) {
			home.Path = j.home.Path // /docs/ leading to /docs/intro must not narrow a path scope
		}
		j.settle(home.String())
	}
	if p.Doc != nil && j.spec.Sitemap != sitemapOnly && j.area.Contains(p.URL) {
		out.next, out.links = j.linksOf(p)
	}
}

// allow judges each URL of a visit before it is requested. A start page may
// redirect anywhere, and is then reported; other pages may not leave the crawl.
func (j *job) allow(ctx context.Context, u scope.URL, start, redirected bool) error {
	if !j.explores() {
		return nil
	}
	if redirected && !start && (!j.area.Contains(u) || j.exclude.Match(u) || j.loggedIn() && scope.LogsOut(u)) {
		if err := j.env.Route.Check(ctx, u.String()); err != nil {
			return err
		}
		return skipError(frontier.RedirectsAway)
	}
	return j.askRobots(ctx, u)
}

// finishStart adds the sitemaps' pages to the start page's links, and explains
// a crawl that is about to end with little or nothing.
func (j *job) finishStart(ctx context.Context, out *outcome, p *load.Content) {
	_, closed := errors.AsType[*robotsError](out.failure)
	var notes []string
	switch {
	case out.skip == frontier.Forbidden:
		notes = append(notes, "robots.txt forbids the start URL; scrape or batch can still read pages that you name.")
	case !scope.Related(j.home, p.URL):
		out.note = "The start URL redirects to another site, " + p.URL.Origin() + ", which was not crawled; start there to crawl it."
		return
	case out.failure != nil:
		notes = append(notes, "The start page failed: "+out.failure.Error()+".")
	}
	if j.spec.Sitemap != sitemapSkip && j.spec.Limit > 1 && j.depth > 0 && !closed && !fetch.Unreachable(out.failure) {
		listed, problems := j.readSitemaps(ctx)
		out.links, notes = append(out.links, listed...), append(notes, problems...)
	}
	out.note = strings.Join(notes, " ")
}

func (j *job) loggedIn() bool { return !j.env.Identity.Login.Empty() }
