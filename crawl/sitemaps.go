package crawl

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"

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
}

// readSitemaps stops once it has more pages than the job could visit.
func (j *job) readSitemaps(ctx context.Context) (links []*frontier.Link, problems []string) {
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
		if err := w.read(ctx, w.files[i]); err != nil && len(w.problems) < maxSitemapProblems {
			w.problems = append(w.problems, fmt.Sprintf("The sitemap %s was not read in full: %v.", w.files[i], err))
		}
	}
	if len(w.files) == maxSitemaps && !w.full() {
		w.problems = append(w.problems, fmt.Sprintf("Only the first %d sitemaps were read.", maxSitemaps))
	}
	if len(w.links) == 0 && j.spec.Sitemap == sitemapOnly {
		w.problems = append(w.problems, "No sitemap lists any page; leave out sitemap: only to follow links.")
	}
	return w.links, w.problems
}

// full reports whether there are over twice as many pages as the limit. The surplus replaces any duplicates.
func (w *sitemapWalk) full() bool { return w.usable > 2*w.job.spec.Limit }

func (w *sitemapWalk) addFiles(base scope.URL, refs []string) {
	for _, ref := range refs {
		if len(w.files) == maxSitemaps {
			return
		}
		if u, ok := scope.Resolve(base.String(), ref); ok && !slices.Contains(w.files, u) {
			w.files = append(w.files, u)
		}
	}
}

func (w *sitemapWalk) read(ctx context.Context, u scope.URL) error {
	p, err := w.job.loader.Download(ctx, load.Request{URL: u, Wants: load.AnyBody, MaxBytes: sitemap.MaxBytes})
	if p.Status >= http.StatusBadRequest && slices.Contains(w.guessed, u) {
		return nil
	}
	if err == nil {
		err = p.Refusal()
	}
	if err != nil {
		return err
	}
	file, err := sitemap.Parse(p.Body)
	w.addFiles(p.URL, file.Sitemaps)
	w.addPages(p.URL.String(), file.Pages)
	return err
}

func (w *sitemapWalk) addPages(base string, refs []string) {
	for _, ref := range refs {
		if w.full() {
			return
		}
		if len(ref) > scope.MaxURLBytes {
			continue
		}
		u, ok := scope.Resolve(base, ref)
		if !ok {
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
}
