package crawl

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/site"
)

// maxTemplates bounds what one job learns. Pages of further templates are read as those that resemble no other.
const maxTemplates = 64

// templates are those that a job has learnt, in the order of their first pages. The list only grows, and a page takes
// the first that fits. So a visit that finds one has found the one that the page would get at its commit.
type templates struct {
	// learns is false if the job reads each page alone.
	learns bool
	// inherited counts the first ones, which an earlier job learnt.
	inherited int
	list      atomic.Pointer[[]template]
}

type template struct {
	*site.Template
	reader *schema.Reader
}

// A light is what a page is read by.
type light struct {
	reader *schema.Reader
	// template counts from 1. It is zero for a page that resembles no other.
	template int
	reading  frontier.Reading
}

func (ts *templates) all() []template {
	if list := ts.list.Load(); list != nil {
		return *list
	}
	return nil
}

// addTemplates is for the loop's goroutine alone.
func (j *job) addTemplates(learnt []*site.Template) {
	list := slices.Clone(j.templates.all())
	for _, t := range learnt {
		list = append(list, template{t, j.reader.Knowing(t)})
	}
	j.templates.list.Store(&list)
}

// A looks is how a page is told from those of other templates.
type looks struct {
	host   string
	layout site.Layout
}

func (a looks) resembles(b looks) bool { return a.host == b.host && a.layout.Resembles(b.layout) }

// looksOf has no layout for a page that is read alone: one that is not HTML, or too large to wait in memory.
func (j *job) looksOf(p *load.Content) looks {
	if !j.templates.learns || p.Doc == nil || len(p.Body) > fetch.LargeBytes {
		return looks{}
	}
	return looks{p.URL.Host, site.LayoutOf(p.Doc)}
}

func lightAmong(list []template, page looks) (light, bool) {
	i := slices.IndexFunc(list, func(t template) bool { return page.resembles(looks{t.Host, t.Layout}) })
	if i < 0 {
		return light{}, false
	}
	return light{reader: list[i].reader, template: i + 1}, true
}

// commonTo returns the index of the frame that a host's pages share, or -1.
func commonTo(list []template, host string) int {
	return slices.IndexFunc(list, func(t template) bool { return t.Host == host && t.Layout == nil })
}

// loneLight is for a page that resembles no other.
func (j *job) loneLight(list []template, host string) light {
	if i := commonTo(list, host); i >= 0 {
		return light{reader: list[i].reader, reading: frontier.ByHostsFrame}
	}
	return light{reader: j.reader, reading: frontier.Alone}
}

// knownLight is false if the page may be the first of a template. A page that resembled no other is read as it was.
func (j *job) knownLight(page looks, past *PastPage) (light, bool) {
	list := j.templates.all()
	switch {
	case j.templates.inherited == 0:
	case past.Reading == frontier.Alone:
		return j.loneLight(nil, page.host), true
	case past.Reading == frontier.ByHostsFrame:
		return j.loneLight(list[:j.templates.inherited], page.host), true
	}
	if found, ok := lightAmong(list, page); ok {
		return found, true
	}
	return j.loneLight(list, page.host), len(list) >= maxTemplates
}

// An unread is a page that waits for its template to be learnt.
type unread struct {
	looks
	page load.Page
	// finish gives an outcome its row.
	finish func(context.Context, *outcome, *load.Content, light)
}

// read gives the outcome its row, unless the page must wait for its template.
func (j *job) read(ctx context.Context, out *outcome, p *load.Content, v pageVisit, request load.Request) {
	var page looks
	finish := func(ctx context.Context, out *outcome, p *load.Content, by light) {
		out.row, out.readAs = j.rowOf(out.task, p, out.failure, by), by.reading
		if p.ReleaseTree(); j.refreshes() {
			j.compare(ctx, out, earlierVisit{v.before, request, page, by})
		}
	}
	by, known := light{reader: j.reader}, true
	if out.failure == nil {
		page = j.looksOf(p)
	}
	if page.layout != nil {
		out.bodyBytes = len(p.Body)
		by, known = j.knownLight(page, j.pastOf(out))
	}
	if known {
		finish(ctx, out, p, by)
	} else {
		out.unread = &unread{page, p.Page, finish}
	}
}

// readLater returns the outcome of an unread page with its row.
func (j *job) readLater(ctx context.Context, waited *outcome, by light) (out *outcome) {
	out = new(*waited)
	out.unread = nil
	defer j.surviving(out.task, func(row encodedRow) { out.row = row })
	p, err := j.loader.Reopen(ctx, waited.unread.page)
	defer p.Release()
	out.failure = err
	waited.unread.finish(ctx, out, p, by)
	return out
}

// studies reports whether a new job of this plan reads its pages in the light of each other.
func (p *Plan) studies() bool {
	wanted := p.spec.Page.SiteEvidence == nil || *p.spec.Page.SiteEvidence
	return wanted && (p.spec.Kind == KindCrawl || p.spec.Kind == KindBatch) && p.reader.UsesTemplates()
}

// inheritedTemplates are those of the job that a refresh runs again. A reextract learns afresh, as its options may differ.
func (p *Plan) inheritedTemplates() []*site.Template {
	if !p.refreshes() {
		return nil
	}
	return p.spec.Past.Templates
}
