package crawl

import (
	"context"
	"errors"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var errBodyNotSaved = errcode.New(errcode.NotFound, "the file holds this page's headers, and not all of its body")

// pageVisit is one loading of a page, as far as kept pages go.
type pageVisit struct {
	// aside is as in kept.Page, and pinned as in Example.
	aside, pinned bool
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
		v.before, v.halt = j.findBefore(ctx, v, request.URL.String())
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
		v.now = &kept.Page{Aside: v.aside}
	}
	request.Before, request.Trail = v.before, v.now
	p, err := j.loader.Load(ctx, request)
	if v.before == nil && p.URL != request.URL {
		v.before, _ = j.keptBefore(ctx, p.URL.String()) // it only saves work
	}
	return p, err
}

// findBefore finds a page under the URL that the earlier job had for it. An example is read as it was when its values
// were given, and a new one from the page as it was kept last.
func (j *job) findBefore(ctx context.Context, v *pageVisit, url string) (page *kept.Page, err error) {
	keys := []string{url}
	if earlier := j.past[j.pageKey(url)]; earlier != nil {
		u, _ := scope.Split(earlier.URL)
		keys[0] = u.String()
	}
	if v.aside {
		keys = append(keys, kept.Aside(url))
	}
	if v.pinned {
		slices.Reverse(keys)
	}
	for i := 0; i < len(keys) && page == nil && err == nil; i++ {
		page, err = j.keptBefore(ctx, keys[i])
	}
	return page, err
}

func (j *job) keptBefore(ctx context.Context, key string) (*kept.Page, error) {
	if j.env.Before == nil {
		return nil, nil
	}
	return j.env.Before.Find(ctx, key)
}

// passOnAsides keeps again what this job will not read and a later one may need: the examples, and for a reextract also
// robots.txt and the sitemaps.
func (j *job) passOnAsides(ctx context.Context) {
	var urls []string
	if reader, ok := j.env.Before.(*kept.Reader); ok && j.replays() {
		urls = reader.Asides(ctx)
	} else {
		for _, example := range j.spec.Page.Examples {
			for _, url := range example.urls() {
				u, _ := scope.Split(url)
				urls = append(urls, u.String())
			}
		}
	}
	for _, url := range urls {
		if page, _ := j.keptBefore(ctx, kept.Aside(url)); page != nil {
			j.keepPage(ctx, &pageVisit{aside: true, before: page, now: page}, url)
		}
	}
}

// downloadAside gets robots.txt or a sitemap, and keeps it so that a refresh need not download it again.
func (j *job) downloadAside(ctx context.Context, request load.Request) (load.Page, error) {
	v := pageVisit{aside: true, now: new(kept.Page)}
	v.before, _ = j.keptBefore(ctx, kept.Aside(request.URL.String())) // without it, the request is not conditional
	request.Before, request.Trail = v.before, v.now
	page, err := j.loader.Download(ctx, request)
	if err == nil {
		j.keepPage(ctx, &v, request.URL.String())
	}
	return page, err
}

// keepPage packs the visit's page as that of a URL, and returns the record for its commit, or nil if no page is kept. It may wait for a
// checkpoint, so the caller must hold no parser.
func (j *job) keepPage(ctx context.Context, v *pageVisit, url string) *kept.Record {
	if j.packer == nil || v.now == nil {
		return nil
	}
	page := *v.now
	page.URL, page.Aside = url, v.aside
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
