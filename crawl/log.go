package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
	"github.com/swarmtab/swarmtab/schema/site"
)

// Log is where a job's progress is kept. Run calls it from one goroutine at a time.
type Log interface {
	// Restore returns the last head (zero for a new job) and every URL segment, in order.
	Restore(ctx context.Context) (Head, [][]byte, error)
	// Append stores a checkpoint atomically. An error ends Run; the next Run does
	// again whatever was not stored.
	Append(ctx context.Context, checkpoint Checkpoint) error
	// Room is how many more bytes of rows may be appended.
	Room(ctx context.Context) (int64, error)
}

// Checkpoint is what a job has committed since the last one.
type Checkpoint struct {
	Head Head
	// URLs is an opaque segment of the frontier. It may be empty.
	URLs []byte
	// Rows holds each Row as JSON, with no newline.
	Rows [][]byte
	// Pages holds the kept page of every visit that the checkpoint commits.
	Pages kept.Batch
}

// Head is a job's counts and its place in the frontier.
type Head struct {
	Visited  int `json:"visited"`
	Pending  int `json:"pending"`
	Rows     int `json:"rows"`
	Complete int `json:"complete"`
	Failed   int `json:"failed"`
	// Skipped counts the distinct URLs that were found and not visited, by reason.
	Skipped map[string]int `json:"skipped,omitempty"`
	// SkippedURLs names the first of them for each reason.
	SkippedURLs map[string][]string `json:"skipped_urls,omitempty"`
	// KeepFailures tells why the first URLs under keep_failed failed.
	KeepFailures []Failure `json:"keep_failures,omitempty"`
	// Filled counts, for each field, the rows that have a value for it.
	Filled map[string]int `json:"filled,omitempty"`
	// Warned counts the rows with each code of Warning.
	Warned map[string]int `json:"warned,omitempty"`
	// Learnt reports what the examples taught.
	Learnt json.RawMessage `json:"learnt,omitempty"`
	// Note explains the job's last stop, when there is more to say than its reason.
	Note string `json:"note,omitempty"`
	// Refused lists origins that redirects, links or subresources led to and that had no grant.
	Refused []string `json:"refused,omitempty"`
	// Login says that the job shows the site a login, and StartWorked that its start URL was read.
	Login       bool `json:"login,omitempty"`
	StartWorked bool `json:"start_worked,omitempty"`
	// RetryAt is when a site that asked for a long pause may be asked again.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Closers are the pages that asked for such a pause.
	Closers []frontier.Key `json:"closers,omitempty"`
	// Changes counts a refresh's pages. Unsure counts the changed ones that another edition read before, and that were not kept.
	Changes Changes `json:"changes,omitzero"`
	Unsure  int     `json:"unsure,omitempty"`
	// Refetched counts the pages that a reextract had to fetch, and Damaged the kept ones that a refresh could not use.
	Refetched int `json:"refetched,omitempty"`
	Damaged   int `json:"damaged,omitempty"`
	// Redrawn counts the changed pages that no longer resemble any template of the earlier job.
	Redrawn int `json:"redrawn,omitempty"`
	// Review sums up the extracted data, also that of released rows and of pages that were the same.
	Review *review.Tally `json:"review,omitempty"`
	// Position is the number of the next URL to commit.
	Position int `json:"position"`
}

// Remarks tells, in sentences, where a reextract or a refresh had to do without kept pages.
func (h Head) Remarks() (remarks []string) {
	for _, remark := range []struct {
		pages  int
		format string
	}{
		{h.Refetched, "%d pages were no longer kept, or not in the form needed, and were fetched."},
		{h.Damaged, "%d kept pages were altered or cut, and were downloaded again."},
		{h.Unsure, "%d of the changed pages may only read differently: they were not kept, and the earlier rows are from another version or were released."},
	} {
		if remark.pages > 0 {
			remarks = append(remarks, fmt.Sprintf(remark.format, remark.pages))
		}
	}
	return remarks
}

// Warnings returns the reasons to doubt the job's data. ended says that no more pages will come.
func (h Head) Warnings(ended bool) []review.Warning {
	warnings, compared := h.Review.Warnings(ended), h.Changes.Changed+h.Changes.Same
	if h.Redrawn >= site.MinSamples && 2*h.Redrawn > compared && len(review.Drifts(warnings)) == 0 {
		message := fmt.Sprintf("%d of %d pages changed and have another layout than before. The site may have been redesigned.", h.Redrawn, compared)
		return append([]review.Warning{{Code: review.Drift, Message: message}}, warnings...)
	}
	return warnings
}

// Failure is a page that failed and has no row.
type Failure struct {
	URL string `json:"url"`
	// Status is the last reply's, or zero when there was none.
	Status int            `json:"status"`
	Error  *errcode.Error `json:"error"`
}

// Stop is why Run ended.
type Stop string

// A job is over at StopExhausted and StopLimit. After the others it can be run again.
const (
	StopExhausted Stop = "exhausted"
	StopLimit     Stop = "limit"
	StopRetention Stop = "retention"
	StopNetwork   Stop = "network"
)
