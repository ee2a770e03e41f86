package crawl

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// linkCacheBytes bounds a job's cache of judged links: about 60,000 ordinary ones.
	linkCacheBytes = 8 << 20
	// cachedLinkOverhead is what an entry costs beyond its URL.
	cachedLinkOverhead = 80
)

// linkCache stores the verdict on each reference. A site's pages repeat most of their links, and judging one costs far
// more than looking it up. Like the frontier, it is keyed by hash: strings would slow every garbage collection.
type linkCache struct {
	mu    sync.RWMutex
	links map[uint64]*frontier.Link
	bytes int
}

// reference is a link's text with as much of its base URL as it depends on.
type reference struct{ base, ref string }

// referenceSeed is random, so that no page can choose links whose hashes collide.
var referenceSeed = maphash.MakeSeed()

func (r reference) hash() uint64 { return maphash.Comparable(referenceSeed, r) }

func (c *linkCache) get(r reference) (*frontier.Link, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	link, ok := c.links[r.hash()]
	return link, ok
}

func (c *linkCache) put(r reference, link *frontier.Link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.links == nil || c.bytes > linkCacheBytes {
		c.links, c.bytes = map[uint64]*frontier.Link{}, 0
	}
	c.links[r.hash()] = link
	c.bytes += cachedLinkOverhead
	if link != nil {
		c.bytes += len(link.URL)
	}
}

// linksOf returns a page's distinct links in order, with the rel=next links in a separate list.
func (j *job) linksOf(p *load.Content) (next, others []*frontier.Link) {
	base, _ := scope.Split(p.Doc.Base())
	bases := newBases(base)
	found, guard := map[frontier.Key]bool{}, j.newPageLinks()
	for _, source := range []iter.Seq[survey.Link]{survey.HeaderLinks(p.Header), survey.Links(p.Doc)} {
		for written := range source {
			link := j.resolve(p.Doc, bases.of(written.Ref))
			switch {
			case link == nil, j.login && !guard.admits(written, link), !j.login && written.Scripted && !guard.admitsScripted(written, link):
			case written.Next:
				next = append(next, link)
			case !found[link.Exact]:
				found[link.Exact] = true
				others = append(others, link)
			}
		}
	}
	return append(guard.skipped, next...), slices.DeleteFunc(others, guard.inDoubt)
}

// bases holds the parts of a page's base URL that references can depend on.
type bases struct{ origin, folder, whole string }

func newBases(base scope.URL) bases {
	origin := base.Origin()
	return bases{origin, origin + base.Path[:strings.LastIndexByte(base.Path, '/')+1], base.Document().String()}
}

func (b bases) of(ref string) reference {
	ref = strings.TrimSpace(ref)
	if hash := strings.IndexByte(ref, '#'); hash >= 0 && !scope.IsRoute(ref[hash:]) {
		ref = ref[:hash]
	}
	switch {
	case strings.HasPrefix(ref, "/"), strings.HasPrefix(ref, "http://"), strings.HasPrefix(ref, "https://"):
		return reference{b.origin, ref}
	case ref == "" || ref[0] < '.' || ref[0] == '?' || strings.Contains(ref, ":"):
		return reference{b.whole, ref}
	}
	return reference{b.folder, ref}
}

// resolve is nil for a reference that leads to no web page.
func (j *job) resolve(doc *dom.Document, r reference) *frontier.Link {
	link, known := j.links.get(r)
	if known {
		return link
	}
	if absolute, ok := doc.Resolve(r.ref); ok && len(absolute) <= scope.MaxURLBytes {
		if u, ok := scope.Split(absolute); ok {
			link = j.judge(u)
		}
	}
	// Cache only ASCII references: how other characters are escaped depends on the page's encoding.
	if len(r.ref) <= scope.MaxURLBytes && utf8.RuneCountInString(r.ref) == len(r.ref) {
		j.links.put(r, link)
	}
	return link
}

// judge applies every rule that needs nothing but the URL.
func (j *job) judge(u scope.URL) *frontier.Link {
	if u = u.Untracked(); j.spec.Page.Render == load.RenderNever {
		u = u.Document()
	}
	switch harm := j.harmOfAddress(u); {
	case !j.area.Contains(u):
		return j.linkTo(u, frontier.OutOfScope)
	case j.excludes(u) || len(j.include) > 0 && !j.matches(j.include, u):
		return j.linkTo(u, frontier.Filtered)
	case harm != frontier.Unknown:
		return j.linkTo(u, harm)
	case j.homeForbids(u):
		return j.linkTo(u, frontier.Forbidden)
	}
	return j.linkTo(u, frontier.Unknown)
}

func (j *job) linkTo(u scope.URL, skip frontier.State) *frontier.Link {
	exact := frontier.KeyOf(u.Identity())
	link := &frontier.Link{URL: u.String(), Key: exact, Exact: exact, Skip: skip}
	if skip == frontier.Unknown && j.spec.IgnoreQuery { // a skip covers only this query, not the whole path
		link.Key = j.keyOf(u)
	}
	return link
}
