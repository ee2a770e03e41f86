package crawl

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

const (
	cachePages = 200
	// cacheBytes keeps 200 large pages from holding the server's memory.
	cacheBytes = 32 << 20
)

// pageCache holds the pages last used, before they are read, so that one copy serves every format.
type pageCache struct {
	mu      sync.Mutex
	entries []*cachedPage // least recently used first
	bytes   int
}

// cacheKey covers whatever could make the site answer differently.
type cacheKey struct {
	identity [sha256.Size]byte
	url      scope.URL
	render   string
}

type cachedPage struct {
	key      cacheKey
	stored   time.Time
	final    scope.URL
	reply    fetch.Response
	rendered bool
}

func (c *pageCache) get(key cacheKey, maxAge time.Duration) *cachedPage {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := c.find(key)
	if at < 0 || time.Since(c.entries[at].stored) > maxAge {
		return nil
	}
	entry := c.entries[at]
	c.entries = append(slices.Delete(c.entries, at, at+1), entry)
	return entry
}

func (c *pageCache) put(entry *cachedPage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := c.find(entry.key); at >= 0 {
		c.remove(at)
	}
	if cap(entry.reply.Body) > cacheBytes/4 {
		return
	}
	c.entries = append(c.entries, entry)
	c.bytes += cap(entry.reply.Body)
	for len(c.entries) > cachePages || c.bytes > cacheBytes {
		c.remove(0)
	}
}

func (c *pageCache) find(key cacheKey) int {
	return slices.IndexFunc(c.entries, func(entry *cachedPage) bool { return entry.key == key })
}

func (c *pageCache) remove(at int) {
	c.bytes -= cap(c.entries[at].reply.Body)
	c.entries = slices.Delete(c.entries, at, at+1)
}

// usesCache leaves out a crawl that has not asked for it, which would only flush what scrapes put there.
func (j *job) usesCache() bool {
	return j.env.CacheKey != "" && !j.interacts() && (j.spec.Page.MaxAge > 0 || !j.explores())
}

func (j *job) cacheKey(u scope.URL) cacheKey {
	return cacheKey{identity: j.fingerprint(), url: u, render: j.spec.Page.Render}
}

// fingerprintOf changes when an identity logs in or out.
func fingerprintOf(env Env) [sha256.Size]byte {
	return sha256.Sum256(marshal([]any{env.CacheKey, env.Identity}))
}

// recall fills p from the cache, if the job could also have fetched that page.
func (j *job) recall(ctx context.Context, p *page, t trip) bool {
	if j.spec.Page.MaxAge == 0 || !j.usesCache() {
		return false
	}
	entry := j.env.Shared.cache.get(j.cacheKey(p.url), time.Duration(j.spec.Page.MaxAge)*time.Second)
	if entry == nil {
		return false
	}
	for _, u := range slices.Compact([]scope.URL{p.url, entry.final}) {
		if t.check(ctx, u) != nil || j.env.Route.Check(ctx, u.String()) != nil {
			return false
		}
	}
	*p = page{url: entry.final, Response: entry.reply, rendered: entry.rendered, cached: true}
	return true
}

func (j *job) remember(asked scope.URL, p *page) {
	if j.usesCache() && len(p.Body) > 0 {
		j.env.Shared.cache.put(&cachedPage{key: j.cacheKey(asked), stored: time.Now(), final: p.url, reply: p.Response, rendered: p.rendered})
	}
}
