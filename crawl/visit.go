package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
)

// linkBytes is roughly what a link holds in memory when no other page shares it.
const linkBytes = 64

// outcome is all that is kept of a visit until its turn to commit.
type outcome struct {
	task
	// final is where redirects ended, and finalKey that page, or zero.
	final    scope.URL
	finalKey frontier.Key
	// skip is why there is no row.
	skip frontier.State
	row  encodedRow
	// unread is set while the row waits for the page's template.
	unread *unread
	readAs frontier.Reading
	// bodyBytes is the size of a page that may be read by a template.
	bodyBytes int
	// start says that this is a crawl's start page.
	start       bool
	next, links []*frontier.Link
	// failure is why the page failed, and status its last reply's.
	failure error
	status  int
	// trouble is a failure of the page, of its data or of a sitemap that its visit read, that an outage may have caused.
	trouble error
	// halt ends the run before this entry.
	halt     error
	note     string
	cutShort bool

	// record is the page as it is kept, or nil. refetched and damaged are as in Head.
	record             *kept.Record
	refetched, damaged bool
	comparison
}

func (o *outcome) moved() bool { return o.finalKey != 0 && o.finalKey != o.Key }

func (o *outcome) weight() int {
	weight := len(o.row.json) + (len(o.next)+len(o.links))*linkBytes + o.record.Bytes()
	if o.unread != nil {
		weight += o.bodyBytes + len(o.unread.page.Screenshot)
	}
	return weight
}

// skipError is a URL, or a redirect, that the crawl may not follow.
type skipError frontier.State

func (e skipError) Error() string { return "skipped: " + frontier.State(e).Reason() }

func (skipError) Unwrap() error { return load.ErrSkipped }

// visit turns one entry into an outcome. It depends on nothing but the entry,
// the plan and the site's answers.
func (j *job) visit(ctx context.Context, t task) (out *outcome) {
	start := j.isStart(t)
	defer func() { out.start = start }()
	defer j.surviving(t, func(row encodedRow) { out = &outcome{task: t, row: row} })
	switch {
	case t.Absence != frontier.Present:
		return j.visitAbsent(ctx, t)
	case j.spec.Kind == KindMap:
		return j.visitForMap(ctx, t)
	case j.spec.Kind == KindCrawl:
		return j.visitThroughOutage(ctx, t)
	case j.spec.Kind == KindBatch:
		return j.haltingForProxy(j.visitPage(ctx, t))
	}
	return j.visitPage(ctx, t)
}

// surviving must be deferred. It reports a panic, and hands over the failed row that stands for the page.
func (j *job) surviving(t task, failed func(encodedRow)) {
	cause := recover()
	if cause == nil {
		return
	}
	if j.env.OnPanic != nil {
		j.env.OnPanic(debug.Stack())
	}
	failed(encodeRow(Row{URL: t.URL, Depth: t.Depth, Format: j.format}, fmt.Errorf("reading the page met a fault in Swarmtab: %v", cause)))
}

func (j *job) visitPage(ctx context.Context, t task) *outcome {
	out := &outcome{task: t}
	start := j.isStart(t)
	p := j.readPage(ctx, out, start)
	if start {
		j.finishStart(ctx, out, p)
	}
	return out
}

// readPage fills in the outcome, and releases the parser slot before it returns.
func (j *job) readPage(ctx context.Context, out *outcome, start bool) *load.Content {
	asked, _ := scope.Split(out.URL)
	chosen := func(final scope.URL) bool { return j.keeps(asked) || j.keeps(final) }
	request := load.Request{
		URL:     asked,
		Address: out.URL,
		Allow:   func(ctx context.Context, u scope.URL) error { return j.allow(ctx, u, start, u != asked) },
		Wants: func(u scope.URL, kind fetch.Kind) bool {
			return kind == fetch.HTML || kind != fetch.Binary && j.spec.Kind != KindMap && chosen(u)
		},
		Explores:   j.goesOnFrom(out.task) || j.spec.Kind == KindMap,
		WantsLinks: j.followsLinks() && j.goesOnFrom(out.task) || j.gives(schema.FormatLinks) || j.gives(FormatAllLinks),
	}
	if j.mayReadState(out.task) {
		request.Suffices = j.reader.FillsFromState
	}
	if j.spec.Kind == KindCrawl && !start {
		request.BeforeRetry = j.probeAfterRest
	}
	v := pageVisit{before: out.saved}
	out.saved = nil // the outcome may wait long, and must not hold the body
	p, err := j.load(ctx, &v, request)
	defer p.Release()
	out.failure, out.status, out.final, out.halt = err, p.Status, p.URL, v.halt
	out.refetched, out.damaged = j.replays() && !v.replayed, v.damaged
	if v.halt != nil {
		return p
	}
	if !v.replayed {
		if out.trouble = err; err == nil && p.DataFailed {
			out.trouble = errDataFailed
		}
	}
	if skip, ok := errors.AsType[skipError](out.failure); ok {
		out.skip = frontier.State(skip)
		return p
	}
	if j.followsLinks() {
		j.explore(out, p, start)
	}
	switch {
	case j.spec.Kind == KindMap:
		out.row = encodeLink(p.URL.String(), p.Title)
	case chosen(p.URL):
		j.read(ctx, out, p, v, request)
	case out.failure != nil:
		if out.skip = frontier.UnkeptFailed; j.refreshes() {
			j.compare(ctx, out, earlierVisit{})
		}
	default:
		out.skip = frontier.Unkept
	}
	p.ReleaseTree()
	out.record = j.keepPage(ctx, &v, asked.String())
	return p
}

// goesOnFrom reports whether the job, or the crawl that it reads again, visits the links of a task's page.
func (j *job) goesOnFrom(t task) bool {
	return j.explores() && j.spec.Sitemap != sitemapOnly && t.Depth < j.depth && j.spec.Limit > 1
}

// mayReadState reports whether a page whose state fills the schema can do without a browser. The start page and a
// listing cannot in a crawl, which needs the links that their scripts make.
func (j *job) mayReadState(t task) bool {
	needsLinks := j.followsLinks() && j.goesOnFrom(t)
	return j.givesValuesAlone() && (!needsLinks || !j.isStart(t) && !j.reader.ListsRecords())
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
	if start {
		j.login = j.login || logsInAt(j.env.Identity, u) // a single sign-on may log the crawl in on its way
		return j.askRobots(ctx, u)
	}
	harm := j.harmOfAddress(u)
	if redirected && (!j.area.Contains(u) || j.excludes(u) || harm == frontier.LogsOut) {
		if err := j.env.Route.Check(ctx, u.String()); err != nil {
			return err
		}
		return skipError(frontier.RedirectsAway)
	}
	if harm != frontier.Unknown { // also a URL that was listed before the job had its login
		return skipError(harm)
	}
	return j.askRobots(ctx, u)
}

// finishStart adds the sitemaps' pages to the start page's links, and explains
// a crawl that is about to end with little or nothing.
func (j *job) finishStart(ctx context.Context, out *outcome, p *load.Content) {
	_, closed := errors.AsType[*robotsError](out.failure)
	j.startWorked = j.startWorked || out.failure == nil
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
	unanswered := fetch.Unreachable(out.failure) && out.status < http.StatusBadRequest
	if j.spec.Sitemap != sitemapSkip && j.spec.Limit > 1 && j.depth > 0 && !closed && !unanswered {
		walk := j.readSitemaps(ctx)
		out.links, notes = append(out.links, walk.links...), append(notes, walk.problems...)
		out.trouble, out.cutShort = cmp.Or(walk.trouble, out.trouble), walk.lostPages
	}
	out.note = strings.Join(notes, " ")
}
