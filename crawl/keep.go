package crawl

import (
	"context"
	"errors"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var errBodyNotSaved = errcode.New(errcode.NotFound, "the file holds this page's headers, and not all of its body")

// pageVisit is one loading of a page, as far as kept pages go.
type pageVisit struct {
	// aside is as in kept.Page.
	aside bool
	// before is the page as the earlier job kept it, and now is the page as this job keeps it. Either may be nil.
	before, now *kept.Page
	// replayed says that the page was read from before, with no request, and damaged that before could not be read.
	replayed, damaged bool
	// halt is a failure to read the kept pages that must end the run.
	halt error
}

// load gets a page from where the job takes its pages: a reextract from those kept, and any other job from the site,
// conditionally if it has the page from before. The caller must release the content, also after an error.
func (j *job) load(ctx context.Context, v *pageVisit, request load.Request) (*load.Content, error) {
	unloaded := &load.Content{Page: load.Page{URL: request.URL}}
	fromFile := v.before != nil
	if !fromFile {
		v.before, v.halt = j.keptBefore(ctx, request.URL)
	}
	if errors.Is(v.halt, kept.ErrDamaged) && j.refreshes() {
		v.damaged, v.halt = true, nil
	}
	if v.halt != nil {
		return unloaded, v.halt
	}
	if j.replays() {
		if p, err := j.loader.Replay(ctx, v.before, request); p != nil {
			v.now, v.replayed = v.before, true
			return p, err
		}
		if fromFile {
			return unloaded, errBodyNotSaved
		}
		if page := j.past[j.pageKey(request.URL.String())]; j.login && !v.aside && page != nil && page.Found == foundUnsafely && page.URL != j.spec.URLs[0] {
			return unloaded, skipError(frontier.Unsafe)
		}
	}
	if j.packer != nil {
		v.now = new(kept.Page)
	}
	request.Before, request.Trail = v.before, v.now
	p, err := j.loader.Load(ctx, request)
	if v.before == nil && p.URL != request.URL {
		v.before, _ = j.keptBefore(ctx, p.URL) // it only saves work
	}
	return p, err
}

func (j *job) keptBefore(ctx context.Context, u scope.URL) (*kept.Page, error) {
	if j.env.Before == nil {
		return nil, nil
	}
	return j.env.Before.Find(ctx, u.String())
}

// downloadAside gets robots.txt or a sitemap, and keeps it so that a refresh need not download it again.
func (j *job) downloadAside(ctx context.Context, request load.Request) (load.Page, error) {
	v := pageVisit{aside: true, now: new(kept.Page)}
	v.before, _ = j.keptBefore(ctx, request.URL) // without it, the request is not conditional
	request.Before, request.Trail = v.before, v.now
	page, err := j.loader.Download(ctx, request)
	if err == nil {
		j.keepPage(ctx, &v)
	}
	return page, err
}

// keepPage packs the visit's page, and returns the record for its commit, or nil if no page is kept. It may wait for a
// checkpoint, so the caller must hold no parser.
func (j *job) keepPage(ctx context.Context, v *pageVisit) *kept.Record {
	if j.packer == nil || v.now == nil {
		return nil
	}
	page := *v.now
	page.Aside = v.aside
	record := j.packer.Pack(&page, v.before)
	if !v.aside { // an example is read before any checkpoint can be made
		j.packer.AwaitRoom(ctx)
	}
	return record
}

func (j *job) packerIsBacklogged() bool { return j.packer != nil && j.packer.Backlogged() }

func (j *job) takePages(records []*kept.Record) kept.Batch {
	if j.packer == nil {
		return kept.Batch{}
	}
	if !j.env.Keeping() {
		j.packer.Stop()
	}
	return j.packer.Take(records)
}
