package warc

import (
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// Read yields the pages of a WARC file in order, in one pass. The source must already be decompressed, by compress/gzip.
// What was captured but is no page is reported to passOver by its kind. A page whose body cannot be had has a Failure. If
// the file is damaged, the whole pages before the damage are followed by an error that names the record.
func Read(source io.Reader, passOver func(kind string)) iter.Seq2[*kept.Page, error] {
	return func(yield func(*kept.Page, error) bool) {
		records, ours, others := newScanner(source), ownPages{}, foreignPages{passOver: passOver}
		for {
			r, err := records.next()
			var pages []*kept.Page
			switch {
			case err != nil:
			case r == nil && ours.open != nil:
				err = fmt.Errorf("record %d cannot be read: %w", records.count+1, errCut)
			case r == nil:
				pages = others.giveUp(0)
			case r.isOurs():
				pages = ours.add(r)
			default:
				pages = others.add(r)
			}
			for _, page := range pages {
				if page.Aside {
					passOver("robots.txt, sitemaps and examples")
				} else if !yield(page, nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
			}
			if r == nil {
				return
			}
		}
	}
}

// date is zero if the record has no valid one.
func (r *record) date() time.Time {
	at, _ := time.Parse(time.RFC3339, r.fields.Get(gowarc.WarcDate))
	return at
}
