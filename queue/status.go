package queue

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/review"
)

const noteNoWorker = "This server runs no saved jobs or monitors itself, and no `swarmtab worker` is connected."

// Status is a job as its agent sees it. It counts only checkpointed rows.
type Status struct {
	Job       string       `json:"job"`
	Kind      string       `json:"kind"`
	URL       string       `json:"url"`
	Space     *string      `json:"space"`
	CreatedAt time.Time    `json:"created_at"`
	State     ledger.State `json:"state"`
	Reason    *string      `json:"reason"`
	// Note is a sentence on what holds the job up, or why it failed.
	Note string `json:"note,omitempty"`
	// From is the job that this one reads or runs again.
	From     string `json:"from,omitempty"`
	Detached bool   `json:"detached,omitempty"`
	// Login says that a crawl shows its site a login.
	Login bool `json:"login,omitempty"`
	// RetryAt is when a detached job goes on by itself, or when a site that asked for a long pause may be asked again.
	RetryAt time.Time `json:"retry_at,omitzero"`

	Visited  int            `json:"visited"`
	Pending  int            `json:"pending"`
	RowCount int            `json:"row_count"`
	Complete int            `json:"complete"`
	Failed   int            `json:"failed"`
	Bytes    int64          `json:"bytes"`
	Skipped  map[string]int `json:"skipped"`
	// SkippedURLs and KeepFailures name the first of those URLs. A list of jobs leaves them out.
	SkippedURLs  map[string][]string `json:"skipped_urls,omitempty"`
	KeepFailures []crawl.Failure     `json:"keep_failures,omitempty"`
	// Warned counts the rows with each code of warning.
	Warned map[string]int `json:"warned,omitempty"`
	// Filled counts, for each field, the rows that have a value for it.
	Filled map[string]int  `json:"filled,omitempty"`
	Learnt json.RawMessage `json:"learnt,omitempty"`
	// Warnings are the reasons to doubt the extracted data.
	Warnings []review.Warning `json:"warnings,omitempty"`
	// Refused lists the local origins that pages led to without a grant.
	Refused []string `json:"refused,omitempty"`

	// Changes is set for a refresh.
	Changes *crawl.Changes `json:"changes,omitempty"`
	// Archived counts the kept pages. ArchiveGap says why there are not more.
	Archived   int         `json:"archived"`
	ArchiveGap archive.Gap `json:"archive_gap,omitempty"`

	// Webhook counts the events of a job that has one.
	Webhook *webhook.Tally `json:"webhook,omitempty"`

	FirstOffset int                `json:"first_offset"`
	Artifact    *artifact.Artifact `json:"artifact"`

	// Front is as in Terms, and ChangedAt is when the job took its state.
	Front     json.RawMessage `json:"-"`
	ChangedAt time.Time       `json:"-"`
}

// statusOf is what a job's record says by itself.
func statusOf(job ledger.Job) Status {
	s := Status{
		Job: job.ID, Kind: job.Kind, URL: job.URL, CreatedAt: job.CreatedAt.UTC(), State: job.State, Note: job.Note, Detached: job.Detached,
		Visited: job.Head.Visited, Pending: job.Head.Pending, RowCount: job.Rows, Complete: job.Head.Complete, Failed: job.Head.Failed,
		Bytes: job.Bytes(), Skipped: job.Head.Skipped, Filled: job.Head.Filled, Learnt: job.Head.Learnt, Refused: job.Head.Refused,
		SkippedURLs: job.Head.SkippedURLs, KeepFailures: job.Head.KeepFailures, Login: job.Head.Login, RetryAt: retryAt(job),
		Warnings: job.Head.Warnings(job.State == ledger.Done), Warned: job.Head.Warned,
		FirstOffset: job.FirstRow, From: job.From, Archived: job.Kept.Pages, ArchiveGap: job.Kept.Gap,
		Front: job.Front, ChangedAt: job.ChangedAt,
	}
	if job.Refresh {
		s.Changes = &job.Head.Changes
	}
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	if job.Reason != "" {
		s.Reason = &job.Reason
	}
	if job.Saved {
		s.Space = &job.Owner
	}
	s.Note = strings.TrimSpace(strings.Join(slices.Concat([]string{s.Note}, job.Head.Remarks(), []string{job.Kept.Gap.Explain(job.Saved)}), " "))
	return s
}

// status returns a job's status. It first publishes an ended job's artifact if that is missing, so that a
// done status always names one.
func (js *Jobs) status(ctx context.Context, job ledger.Job) Status {
	var published *artifact.Artifact
	switch {
	case job.Saved && job.State == ledger.Queued && js.process.lacksWorkers():
		job.Note = noteNoWorker
	case job.Saved && job.State == ledger.Running && js.process.runs.outOfDisk(job.ID):
		job.Note = noteDiskFull
	case artifact.Due(job):
		if found, err := js.artifacts.store.Publish(ctx, job.ID); err == nil {
			published = &found
		} else {
			job.Note = strings.TrimSpace(job.Note + " The artifact could not be written: " + js.process.explain(job.ID, err).Error())
		}
	}
	s := statusOf(job)
	if s.Artifact = published; job.Events != nil {
		s.Webhook = tallyOf(ctx, js.store.ledgerOf(job).Outbox(), job.ID)
	}
	return s
}

// brief is a job's status as an entry of a list, which could not hold the skipped URLs of every job.
func (js *Jobs) brief(ctx context.Context, job ledger.Job) Status {
	return js.status(ctx, withoutURLs(job))
}

func withoutURLs(job ledger.Job) ledger.Job {
	job.Head.SkippedURLs, job.Head.KeepFailures = nil, nil
	return job
}

// Status returns where a job stands.
func (js *Jobs) Status(ctx context.Context, a Agent, id string) (Status, error) {
	return js.Wait(ctx, a, id, 0)
}

// Wait returns a job's status once it is neither queued nor running, or after
// longest at the latest.
func (js *Jobs) Wait(ctx context.Context, a Agent, id string, longest time.Duration) (Status, error) {
	changed, unwatch := js.store.watchers.watch(id)
	defer unwatch()
	deadline := time.After(longest)
	for last := longest <= 0; ; {
		job, err := js.store.find(ctx, a, id)
		if err != nil {
			return Status{}, err
		}
		if last || !job.State.Active() {
			return js.status(ctx, job), nil
		}
		select {
		case <-changed:
		case <-deadline:
			last = true
		case <-js.process.stopping:
			last = true
		case <-ctx.Done():
			return Status{}, ctx.Err()
		}
	}
}
