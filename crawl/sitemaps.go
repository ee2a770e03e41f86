package crawl

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/sitemap"
)

const (
	// maxSitemaps bounds the files that one job reads.
	maxSitemaps = 500
	// maxListedSkips bounds the listed URLs that are kept only to be counted as skipped.
	maxListedSkips = 50_000
	// maxSitemapProblems bounds the faults that the job's note names.
	maxSitemapProblems = 3
)

// sitemapWalk reads a site's sitemaps in order, each once.
type sitemapWalk struct {
	job             *job
	files           []scope.URL
	guessed         []scope.URL // default locations, where a missing file is not an error
	listed          map[frontier.Key]bool
	links           []*frontier.Link
	usable, skipped int
	problems        []string
	// lostPages says that a sitemap was not read in full, and trouble is the last failure that an outage may have caused.
	lostPages bool
	trouble   error
}

// readSitemaps stops once it has more pages than the job could visit.
func (j *job) readSitemaps(ctx context.Context) *sitemapWalk {
	w := &sitemapWalk{job: j, listed: map[frontier.Key]bool{}}
	if file, ok := j.robots.known(j.home); ok {
		w.addFiles(j.home, file.rules.Sitemaps)
	}
	if len(w.files) == 0 {
		w.addFiles(j.home, []string{"/sitemap.xml"})
		if j.spec.Scope == scope.Path {
			w.addFiles(j.home, []string{path.Join(j.area.Folder(), "sitemap.xml")})
		}
		w.guessed = slices.Clone(w.files)
	}
	for i := 0; i < len(w.files) && !w.full() && ctx.Err() == nil; i++ {
		if err := w.read(ctx, w.files[i]); err != nil {
			w.lostPages = true
			if len(w.problems) < maxSitemapProblems {
				w.problems = append(w.problems, fmt.Sprintf("The sitemap %s was not read in full: %v.", w.files[i], err))
			}
		}
	}
	if len(w.files) == maxSitemaps && !w.full() {
		w.lostPages = true
		w.problems = append(w.problems, fmt.Sprintf("Only the first %d sitemaps were read.", maxSitemaps))
	}
	if len(w.links) == 0 && j.spec.Sitemap == sitemapOnly {
		w.problems = append(w.problems, "No sitemap lists any page; leave out sitemap: only to follow links.")
	}
	return w
}

// full reports whether there are over twice as many pages as the limit. The surplus replaces any duplicates.
func (w *sitemapWalk) full() bool { return w.usable > 2*w.job.spec.Limit }

func (w *sitemapWalk) addFiles(base scope.URL, refs []string) (unusable int) {
	for _, ref := range refs {
		if len(w.files) == maxSitemaps {
			break
		}
		if u, ok := scope.Resolve(base.String(), ref); !ok {
			unusable++
		} else if !slices.Contains(w.files, u) {
			w.files = append(w.files, u)
		}
	}
	return unusable
}

func (w *sitemapWalk) read(ctx context.Context, u scope.URL) error {
	p, err := w.job.downloadAside(ctx, load.Request{URL: u, Wants: load.AnyBody, MaxBytes: sitemap.MaxBytes})
	if err == nil {
		err = p.Refusal()
	}
	if fetch.Unreachable(err) && p.URL.Site() == w.job.home.Site() {
		w.trouble = err
	}
	if p.Status >= http.StatusBadRequest && !load.Strained(p.Status) && slices.Contains(w.guessed, u) {
		return nil
	}
	if err != nil {
		return err
	}
	file, err := sitemap.Parse(p.Body)
	unusable := w.addFiles(p.URL, file.Sitemaps) + w.addPages(p.URL.String(), append(file.Pages, file.Alternates...))
	if unusable > 0 && err == nil {
		err = fmt.Errorf("%d entries are not web addresses, and were left out", unusable)
	}
	return err
}

func (w *sitemapWalk) addPages(base string, refs []string) (unusable int) {
	for _, ref := range refs {
		if w.full() {
			break
		}
		u, ok := scope.Resolve(base, ref)
		if !ok {
			unusable++
			continue
		}
		switch link := w.job.judge(u); {
		case w.listed[link.Key]:
		case link.Skip == frontier.Unknown:
			w.usable++
			w.listed[link.Key], w.links = true, append(w.links, link)
		case w.skipped < maxListedSkips:
			w.skipped++
			w.listed[link.Key], w.links = true, append(w.links, link)
		}
	}
	return unusable
}
