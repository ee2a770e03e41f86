package crawl

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/site"
)

// The first page of a template waits for the pages after it, until site.MaxSamples resemble it or it meets one of these
// bounds. All of them count in the log's order, so timing cannot change what is learnt.
const (
	maxPagesAhead = 64
	// maxPagesApart bounds the pages of other templates between one that resembles it and the next.
	maxPagesApart = 10
	maxBytesAhead = 6 << 20
	// maxSampleBytes bounds the pages that are parsed at once, beyond site.MinSamples.
	maxSampleBytes = 2 << 20
)

// settle decides, in order, by which template each unread page of the backlog is read, and has it read. With final, no
// more pages are to be waited for.
func (l *loop) settle(ctx context.Context, final bool) {
	l.unsettled, l.lookingAhead = false, false
	decided := true // all the pages so far
	for i, c := range l.backlog {
		if c.unread == nil || c.reading {
			continue
		}
		if c.light.reader == nil && c.compared < len(l.job.templates.all()) {
			c.compared = len(l.job.templates.all())
			if found, known := l.job.knownLight(c.unread.looks, &PastPage{}); known {
				c.light = found
			}
		}
		if c.light.reader != nil && l.helping < cap(l.tasks) {
			l.startReading(ctx, c)
		}
		if c.light.reader == nil && decided {
			decided = false
			defer l.found(ctx, i, final) // once the later pages have been compared too
		}
	}
}

// found learns the template of the backlog's first undecided page, or lets that be read alone, or waits for more pages.
func (l *loop) found(ctx context.Context, at int, final bool) {
	if l.studying {
		return
	}
	first, list := l.backlog[at], l.job.templates.all()
	mates, neighbours, complete := pagesAhead(l.backlog[at:])
	if l.lookingAhead = !complete && !final && !l.job.env.NoLookAhead; l.lookingAhead {
		return
	}
	if len(mates) < site.MinSamples {
		mates = nil
	}
	if len(neighbours) < site.MinSamples || commonTo(list, first.unread.host) >= 0 {
		neighbours = nil
	}
	if mates == nil && neighbours == nil {
		first.light = l.job.loneLight(list, first.unread.host)
		l.unsettled = true
		return
	}
	l.studying = true
	page := first.unread.looks
	l.help(ctx, func() func() {
		learnt := l.job.study(ctx, page, mates, neighbours)
		return func() {
			l.studying, first.learnt = false, learnt
			if l.job.addTemplates(learnt); mates == nil {
				first.light = l.job.loneLight(l.job.templates.all(), page.host)
			}
		}
	})
}

// pagesAhead returns the undecided pages, from the first on, that resemble the first, and those of its host. complete says
// that later pages could not change either.
func pagesAhead(backlog []*committed) (mates, neighbours []*unread, complete bool) {
	first, pages, apart, bytes := backlog[0], 0, 0, 0
	for i, c := range backlog {
		if c.state.Charged() {
			size := cmp.Or(c.bodyBytes, len(c.row.json)) // the row of a page with bodyBytes may not be there yet
			pages, apart, bytes = pages+1, apart+min(1, size), bytes+size
		}
		if c.unread != nil && c.light.reader == nil && c.unread.host == first.unread.host {
			if len(neighbours) < site.MaxSamples {
				neighbours = append(neighbours, c.unread)
			}
			if c.unread.resembles(first.unread.looks) {
				mates, apart = append(mates, c.unread), 0
			}
		}
		if len(mates) == site.MaxSamples || apart == maxPagesApart || pages == maxPagesAhead || bytes > maxBytesAhead || i+1 == maxBacklog {
			return mates, neighbours, true
		}
	}
	return mates, neighbours, false
}

// study learns the frame that neighbours share, and the template of mates. Either may be nil.
func (j *job) study(ctx context.Context, first looks, mates, neighbours []*unread) (learnt []*site.Template) {
	docs := map[*unread]*dom.Document{}
	if neighbours != nil {
		learnt = append(learnt, j.studyPages(ctx, looks{host: first.host}, neighbours, docs))
	}
	if mates != nil {
		learnt = append(learnt, j.studyPages(ctx, first, mates, docs))
	}
	return learnt
}

// studyPages gives a template that says nothing if it meets a fault. It keeps the pages' trees in docs, but releases
// their parser slots, for which they would otherwise wait on each other.
func (j *job) studyPages(ctx context.Context, of looks, pages []*unread, docs map[*unread]*dom.Document) (learnt *site.Template) {
	defer func() {
		if recover() != nil && j.env.OnPanic != nil {
			j.env.OnPanic(debug.Stack())
		}
		if learnt == nil {
			learnt = &site.Template{Layout: of.layout}
		}
		learnt.Host = of.host
	}()
	var samples []*dom.Document
	bytes := 0
	for _, page := range pages {
		if bytes += len(page.page.Body); bytes > maxSampleBytes && len(samples) >= site.MinSamples {
			break
		}
		if docs[page] == nil {
			p, _ := j.loader.Reopen(ctx, page.page) // it was read before, so only the end of ctx can fail it
			docs[page] = p.Doc
			p.Release()
		}
		samples = append(samples, docs[page])
	}
	if !slices.Contains(samples, nil) {
		learnt, _ = j.reader.Study(ctx, samples, of.layout)
	}
	return learnt
}

func (l *loop) startReading(ctx context.Context, c *committed) {
	c.reading = true
	waited, by := c.outcome, c.light
	l.help(ctx, func() func() {
		out := l.job.readLater(ctx, waited, by)
		return func() {
			l.weigh(waited, -1)
			l.weigh(out, +1)
			c.outcome = out
		}
	})
}

// help does some work beside the loop, which then calls the function that the work returns.
func (l *loop) help(ctx context.Context, work func() func()) {
	l.helping++
	l.visitors.Go(func() {
		if done := work(); ctx.Err() == nil { // what an interruption cut short is not recorded
			l.helped <- done
		}
	})
}
