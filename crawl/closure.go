package crawl

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// maxClosers is how many closers a job remembers: all the requests that it can have open, twice.
const maxClosers = 2 * MaxConcurrency

// closers are the pages that closed their host with a long Retry-After. A page that always does so would pause its crawl
// for ever, so the next run visits such a page alone, to learn whether the rest of the site answers.
type closers struct {
	// before holds those of earlier runs.
	before []frontier.Key

	mu    sync.Mutex
	added []frontier.Key
}

func (c *closers) add(key frontier.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added = append(c.added, key)
}

func (c *closers) all() []frontier.Key {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.Concat(c.before, c.added)
	return all[max(0, len(all)-maxClosers):]
}

func (c *closers) hadBefore(key frontier.Key) bool { return slices.Contains(c.before, key) }

func closesHost(failure error) bool { return !fetch.ClosedUntil(failure).IsZero() }

// judgeClosure returns the pause for a visit that met a long Retry-After, or nil if the failure is the page's own: it
// closed the host in an earlier run too, and another page answers.
func (j *job) judgeClosure(ctx context.Context, out *outcome) error {
	_, unsent := errors.AsType[*pace.ClosedError](out.trouble)
	switch {
	case unsent, out.position == 0 && out.failure != nil:
		return pauseFor(out.trouble)
	case !j.closers.hadBefore(out.Key):
		j.closers.add(out.Key)
		return pauseFor(out.trouble)
	}
	j.loader.EndClosure(out.final)
	other, ok := scope.Split(out.other)
	if !ok {
		other = j.witness()
	}
	if cause := j.probe(ctx, other); cause != nil {
		return pauseFor(cause)
	}
	return nil
}

// otherPage is the last URL after t that the crawl will visit on its home origin and that is no closer, or empty.
func (l *loop) otherPage(t task) string {
	for _, entry := range slices.Backward(l.frontier.Ahead()[t.position-l.frontier.Position()+1:]) {
		if u, _ := scope.Split(entry.URL); u.Origin() == l.job.home.Origin() && !l.job.closers.hadBefore(entry.Key) {
			return entry.URL
		}
	}
	return ""
}

// endClosure lets a crawl that is resumed before its retry_at ask the site again.
func (l *loop) endClosure() {
	if ahead := l.frontier.Ahead(); !l.head.RetryAt.IsZero() && len(ahead) > 0 {
		next, _ := scope.Split(ahead[0].URL)
		l.job.loader.EndClosure(l.job.home)
		l.job.loader.EndClosure(next)
	}
	l.head.RetryAt = time.Time{}
}
