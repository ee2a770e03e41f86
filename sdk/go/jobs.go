package swarmtab

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"
)

const (
	// rowsPerCall is the most that the server gives at once.
	rowsPerCall = 1000
	// longestWait is the longest that the server waits for a job to stop.
	longestWait = 50 * time.Second
	// pollInterval is used when the available wait is under a second, the shortest that the server accepts.
	pollInterval = 200 * time.Millisecond
	// keepAlive is the interval of the calls that keep the session alive while the caller processes a page of rows.
	keepAlive = time.Second
)

// Status is a job's progress, with rows if they were asked for.
type Status struct {
	Job       string    `json:"job"`
	Kind      string    `json:"kind"`
	URL       string    `json:"url"`
	Space     string    `json:"space"`
	CreatedAt time.Time `json:"created_at"`
	// State is queued, running, paused, done, cancelled or failed.
	State string `json:"state"`
	// Reason says why the job stopped, and Note what to do about it.
	Reason      string          `json:"reason"`
	Note        string          `json:"note"`
	Detached    bool            `json:"detached"`
	Visited     int             `json:"visited"`
	Pending     int             `json:"pending"`
	RowCount    int             `json:"row_count"`
	Complete    int             `json:"complete"`
	Failed      int             `json:"failed"`
	Bytes       int64           `json:"bytes"`
	Skipped     map[string]int  `json:"skipped"`
	Filled      map[string]int  `json:"filled"`
	Learnt      json.RawMessage `json:"learnt"`
	Refused     []string        `json:"refused"`
	FirstOffset int             `json:"first_offset"`
	Artifact    *Artifact       `json:"artifact"`
	Rows        []Row           `json:"rows"`
	// Warnings are the reasons to doubt the extracted data.
	Warnings []Warning `json:"warnings,omitempty"`
	// Warned counts the rows with each code of RowWarning.
	Warned map[string]int `json:"warned,omitempty"`
	// SkippedURLs holds the first URLs that were skipped for each reason.
	SkippedURLs  map[string][]string `json:"skipped_urls,omitempty"`
	KeepFailures []KeepFailure       `json:"keep_failures,omitempty"`
	// Login says that the job carries a login.
	Login bool `json:"login,omitempty"`
	// RetryAt, unless zero, is when a site that asked for a pause may be tried again.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// From is the job that a reextract or a refresh came from, and Changes counts a refresh's pages by their change.
	From    string         `json:"from,omitempty"`
	Changes map[string]int `json:"changes,omitempty"`
	// Archived counts the kept pages. ArchiveGap, unless empty, says why there are not more.
	Archived   int    `json:"archived"`
	ArchiveGap string `json:"archive_gap,omitempty"`
	// Webhook is nil unless the job has one.
	Webhook *WebhookStatus `json:"webhook,omitempty"`
	// NextOffset is nil once the job has ended and no row is left.
	NextOffset *int `json:"next_offset"`
}

// Active reports whether the job is queued or running.
func (s *Status) Active() bool { return s.State == "queued" || s.State == "running" }

// KeepFailure is a page that failed and is no row because of keep. Its links were not followed.
type KeepFailure struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
	Error  *Error `json:"error"`
}

// Artifact is the file that an ended job of a saved space publishes.
type Artifact struct {
	URI         string `json:"uri"`
	Path        string `json:"path"`
	Bytes       int64  `json:"bytes"`
	FirstOffset int    `json:"first_offset"`
}

// StoppedError is a job that paused or failed before its last row.
type StoppedError struct{ Status *Status }

func (e *StoppedError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("job %s is %s (%s). %s", e.Status.Job, e.Status.State, e.Status.Reason, e.Status.Note))
}

// StartJob submits a "crawl" or a "batch" and returns the job's ID.
func (c *Client) StartJob(ctx context.Context, action string, args Args) (string, error) {
	status, err := c.siteStatus(ctx, action, args)
	if err != nil {
		return "", err
	}
	return status.Job, nil
}

// Reextract starts a job that reads a stopped job's kept pages again. What args lacks stays as it was.
func (c *Client) Reextract(ctx context.Context, job string, args Args) (*Status, error) {
	return c.siteStatus(ctx, "reextract", withArgs(args, Args{"job": job}))
}

// Refresh starts a job that runs an ended job again, and gives each row its Change.
func (c *Client) Refresh(ctx context.Context, job string, args Args) (*Status, error) {
	return c.siteStatus(ctx, "refresh", withArgs(args, Args{"job": job}))
}

// WaitJob returns once the job is neither queued nor running. Only ctx sets a deadline.
func (c *Client) WaitJob(ctx context.Context, job string) (*Status, error) {
	for {
		status, err := c.siteStatus(ctx, "status", Args{"job": job, "wait": c.nextWait(longestWait)})
		if err != nil || !status.Active() {
			return status, err
		}
	}
}

// nextWait returns the wait for the next status call, at most half of a request's timeout. If that rounds to zero
// seconds, it sleeps for pollInterval instead.
func (c *Client) nextWait(wanted time.Duration) (seconds int) {
	if seconds = int(min(wanted, c.http.Timeout/2).Seconds()); seconds == 0 {
		time.Sleep(pollInterval)
	}
	return seconds
}

// JobResults returns the job's status with up to limit rows from offset on.
func (c *Client) JobResults(ctx context.Context, job string, offset, limit int) (*Status, error) {
	return c.siteStatus(ctx, "status", Args{"job": job, "offset": offset, "limit": limit})
}

// IterOptions configure IterResults.
type IterOptions struct {
	// Offset is the first row wanted. Nil means the first that is still retained.
	Offset *int
	// Release frees the rows already yielded when the job pauses for retention.
	Release bool
	// BeforeRelease runs before those rows are freed, so that the caller can store them. An error stops the release.
	BeforeRelease func() error
	// OnStatus sees each status, after its rows were yielded.
	OnStatus func(*Status)
}

// IterResults yields every row of a job, waiting while it runs. It ends with a *StoppedError if the job fails, or
// pauses and cannot be resumed by a release.
func (c *Client) IterResults(ctx context.Context, job string, options IterOptions) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		args := Args{"job": job, "limit": rowsPerCall, "offset": options.Offset}
		for {
			status, err := c.siteStatus(ctx, "status", args)
			if err != nil {
				yield(Row{}, err)
				return
			}
			if !c.yieldRows(ctx, status, yield) {
				return
			}
			if options.OnStatus != nil {
				options.OnStatus(status)
			}
			if status.NextOffset == nil {
				if status.State == "failed" {
					yield(Row{}, &StoppedError{status})
				}
				return
			}
			args["offset"], args["wait"] = *status.NextOffset, nil
			if *status.NextOffset < status.RowCount {
				continue
			}
			if status.Active() {
				args["wait"] = c.nextWait(time.Second)
			} else if err := c.liftPause(ctx, status, options); err != nil {
				yield(Row{}, err)
				return
			}
		}
	}
}

func (c *Client) yieldRows(ctx context.Context, page *Status, yield func(Row, error) bool) bool {
	lastCall := time.Now()
	for _, row := range page.Rows {
		if !yield(row, nil) {
			return false
		}
		if time.Since(lastCall) > keepAlive {
			if _, err := c.Site(ctx, "status", Args{"job": page.Job}); err != nil {
				yield(Row{}, err)
				return false
			}
			lastCall = time.Now()
		}
	}
	return true
}

func (c *Client) liftPause(ctx context.Context, status *Status, options IterOptions) error {
	if !options.Release || status.Reason != "retention" || *status.NextOffset <= status.FirstOffset {
		return &StoppedError{status}
	}
	if options.BeforeRelease != nil {
		if err := options.BeforeRelease(); err != nil {
			return err
		}
	}
	_, err := c.Site(ctx, "release", Args{"job": status.Job, "offset": *status.NextOffset})
	return err
}

func (c *Client) siteStatus(ctx context.Context, action string, args Args) (*Status, error) {
	return siteData[Status](ctx, c, action, args)
}
