package crawl

import (
	"cmp"
	"context"
	"iter"
	"math"
	"runtime"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

// ReadPages reads saved pages as one job would, with no network, and gives write each row in order. A page whose URL
// is not a web address is read without one. If pages ends with an error, so does ReadPages, after the rows before it.
func ReadPages(ctx context.Context, reader *schema.Reader, siteEvidence bool, shared *load.Shared, pages iter.Seq2[*kept.Page, error], write func(row []byte) error) (Head, error) {
	route, err := egress.NewGuard().Route(func() egress.Grants { return egress.Grants{} }, "")
	if err != nil {
		return Head{}, err
	}
	defer route.Close()
	spec := Spec{Kind: KindBatch, URLs: []string{""}, Concurrency: runtime.GOMAXPROCS(0), Past: &Past{Replay: true}}
	spec.Page.Render, spec.Page.SiteEvidence, spec.Page.Formats = load.RenderAuto, &siteEvidence, reader.Others()
	plan := &Plan{spec: spec, limits: Limits{}.withDefaults(), reader: reader, format: reader.Format()}
	log := &writerLog{write: write}
	l := newLoop(newJob(plan, Env{Env: load.Env{Route: route, Shared: shared}}), log)

	next, stop := iter.Pull2(pages)
	defer stop()
	var readErr error
	l.feed.next = func() *kept.Page {
		page, err, _ := next()
		if readErr = err; page == nil || err != nil {
			return nil
		}
		saved := *page
		saved.Render, saved.FinalURL = load.RenderAuto, cmp.Or(page.FinalURL, page.URL) // it is read as it is, scripts or not
		return &saved
	}
	_, err = l.runToStop(ctx)
	return log.head, cmp.Or(err, readErr)
}

// feed is the part of a loop that takes its pages from files, as visitors come free.
type feed struct {
	// next gives nil after the last page. It is nil then, and in any other job.
	next func() *kept.Page
	// listed holds the pages that are in the frontier and not yet handed out.
	listed []*kept.Page
}

func (l *loop) takeFromFeed() {
	for f := &l.feed; f.next != nil && len(f.listed)+l.busy < cap(l.tasks); {
		page := f.next()
		if page == nil {
			f.next = nil
			return
		}
		l.frontier.Add(frontier.Entry{URL: page.URL, Key: frontier.Key(l.next + len(f.listed))})
		f.listed = append(f.listed, page)
	}
}

// take returns the page of the next entry, or nil in a job with no feed.
func (f *feed) take() (page *kept.Page) {
	if len(f.listed) > 0 {
		page, f.listed[0], f.listed = f.listed[0], nil, f.listed[1:]
	}
	return page
}

// writerLog is the Log of a job that is never resumed, and whose rows are written out at once.
type writerLog struct {
	head  Head
	write func(row []byte) error
}

func (*writerLog) Restore(context.Context) (Head, [][]byte, error) { return Head{}, nil, nil }

func (l *writerLog) Append(_ context.Context, checkpoint Checkpoint) error {
	l.head = checkpoint.Head
	for _, row := range checkpoint.Rows {
		if err := l.write(row); err != nil {
			return err
		}
	}
	return nil
}

func (*writerLog) Room(context.Context) (int64, error) { return math.MaxInt64, nil }
