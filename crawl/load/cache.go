package load

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

const (
	cachePages = 200
	// cacheBytes bounds the cache's size, since 200 large pages would take too much memory.
	cacheBytes = 32 << 20
)

// pageCache holds the most recently used pages before conversion, so that one copy serves every format.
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
	Page
	key    cacheKey
	stored time.Time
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
	if cap(entry.Body) > cacheBytes/4 {
		return
	}
	c.entries = append(c.entries, entry)
	c.bytes += cap(entry.Body)
	for len(c.entries) > cachePages || c.bytes > cacheBytes {
		c.remove(0)
	}
}

func (c *pageCache) find(key cacheKey) int {
	return slices.IndexFunc(c.entries, func(entry *cachedPage) bool { return entry.key == key })
}

func (c *pageCache) remove(at int) {
	c.bytes -= cap(c.entries[at].Body)
	c.entries = slices.Delete(c.entries, at, at+1)
}

func (l *Loader) usesCache() bool {
	return l.options.Cache && l.env.CacheKey != "" && !l.options.interacts()
}

func (l *Loader) cacheKey(u scope.URL) cacheKey {
	return cacheKey{identity: l.fingerprint(), url: u, render: l.options.Render}
}

// fingerprintOf changes when an identity logs in or out.
func fingerprintOf(env Env) [sha256.Size]byte {
	encoded, _ := json.Marshal([]any{env.CacheKey, env.Identity}) // strings and numbers always encode
	return sha256.Sum256(encoded)
}

// fromCache returns a cached page only if the request could also have fetched it.
func (l *Loader) fromCache(ctx context.Context, r Request) (Page, bool) {
	if l.options.MaxAge == 0 || !l.usesCache() {
		return Page{}, false
	}
	entry := l.env.Shared.cache.get(l.cacheKey(r.URL), l.options.MaxAge)
	if entry == nil {
		return Page{}, false
	}
	for _, u := range slices.Compact([]scope.URL{r.URL, entry.URL}) {
		if r.check(ctx, u) != nil || l.env.Route.Check(ctx, u.String()) != nil {
			return Page{}, false
		}
	}
	return entry.Page, true
}

func (l *Loader) keepInCache(asked scope.URL, page Page) {
	if l.usesCache() && len(page.Body) > 0 {
		l.env.Shared.cache.put(&cachedPage{Page: page, key: l.cacheKey(asked), stored: time.Now()})
	}
}
