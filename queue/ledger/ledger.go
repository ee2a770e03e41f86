// Package ledger keeps a job's record: its state, its rows and what a resume
// needs. Memory holds private jobs and Postgres holds saved ones, sealed.
//
// Both give two guarantees. A checkpoint is appended whole or not at all, with its kept pages, only by
// the run that holds the job's epoch, and only within the retention bounds. And a change is stored together
// with the webhook events that tell of it.
package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Ledger is the record of many jobs. It is safe for concurrent use.
type Ledger interface {
	// Archive holds the jobs' kept pages.
	Archive() archive.Store
	// Outbox holds the events that wait for the jobs' webhooks.
	Outbox() webhook.Outbox

	// Create may be repeated before the job has run. A job that has From gets a copy of that job's kept pages.
	Create(ctx context.Context, job Job, spec crawl.Spec) error
	Get(ctx context.Context, id string) (Job, error)
	Spec(ctx context.Context, id string) (crawl.Spec, error)
	// List returns jobs newest first. A damaged job is listed as failed.
	List(ctx context.Context, filter Filter) ([]Job, error)
	// Count tells how many of an owner's jobs, or of all, are in each state.
	Count(ctx context.Context, owner string) (map[State]int, error)
	// Update stores what change makes of the job's Control, with no other write
	// in between. If change fails, nothing is stored.
	Update(ctx context.Context, id string, change func(*Job) error) (Job, error)
	Delete(ctx context.Context, id string) error

	// Append adds the checkpoint that follows job, and returns job with it. It
	// may be repeated after an error that left the outcome unknown.
	Append(ctx context.Context, job Job, checkpoint crawl.Checkpoint, bounds Bounds) (Job, error)
	// Usage returns the bytes that count against each bound.
	Usage(ctx context.Context, id string) (Bounds, error)
	// Restore returns the job's URL segments, in order.
	Restore(ctx context.Context, id string) ([][]byte, error)
	// Verify reads all that is stored of a job, looking for damage.
	Verify(ctx context.Context, id string) error

	// Rows yields up to limit rows from offset, and returns the job as it was
	// at that same moment. Yield must not change a row or call the ledger.
	Rows(ctx context.Context, id string, offset, limit int, yield func(row []byte) bool) (Job, error)
	// Release frees the rows before offset.
	Release(ctx context.Context, id string, offset int) (Job, error)
}

// Announce returns the events for a job's webhook when the job goes from before to after, and gains rows. For a new
// job, before is zero. It must not call the ledger.
type Announce func(before, after Job, rows [][]byte) []webhook.Event

// FirstRetained is the offset of the first row that has not been released.
const FirstRetained = -1

// State is a job's stage in its lifecycle.
type State string

// The states of a job.
const (
	Queued    State = "queued"
	Running   State = "running"
	Paused    State = "paused"
	Done      State = "done"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// Active reports whether the job will go on by itself.
func (s State) Active() bool { return s == Queued || s == Running }

// Ended reports whether the job will never run again.
func (s State) Ended() bool { return s == Done || s == Cancelled || s == Failed }

// Job is a job's record without its spec, URLs and rows.
type Job struct {
	ID string
	// Owner is a saved job's space, or a private job's agent.
	Owner     string
	Saved     bool
	CreatedAt time.Time
	// Login is what a private job's agent had when it submitted the job. It is
	// never stored: a saved job uses its space's.
	Login identity.Login
	// Kept is read from the archive, which may drop pages at any time.
	Kept archive.Tally
	// Webhook is given to Create, and never read back.
	Webhook *webhook.Hook
	Control
	Progress
}

// Control is the part of a record that changes when the job is paused, resumed, claimed or ended.
type Control struct {
	Kind     string        `json:"kind"`
	URL      string        `json:"url"`
	Grants   egress.Grants `json:"grants"`
	Detached bool          `json:"detached,omitempty"`
	// From is the job that this one reads or runs again, and Refresh says that it runs it again.
	From    string `json:"from,omitempty"`
	Refresh bool   `json:"refresh,omitempty"`
	// Events are the types of event that the job's webhook wants. They are nil if it has none.
	Events []string `json:"events,omitzero"`
	// Front is what the Firecrawl front stored with a job of its own.
	Front json.RawMessage `json:"front,omitempty"`
	// Limits are the owner's limits at the time the job was submitted.
	Limits crawl.Limits `json:"limits"`

	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
	Note   string `json:"note,omitempty"`
	// AtAgentBound marks a retention pause that another job's release can end.
	AtAgentBound bool      `json:"at_agent_bound,omitempty"`
	ChangedAt    time.Time `json:"changed_at"`

	// RetryAt is when a job that its site paused goes on by itself, and RetryWait how long its last such wait was.
	RetryAt   time.Time     `json:"retry_at,omitzero"`
	RetryWait time.Duration `json:"retry_wait,omitempty"`

	// Epoch numbers the job's runs. Once it is raised, the previous run can no longer write.
	Epoch int64 `json:"epoch"`
	// Server is the process that started or resumed the job; Runner runs it.
	Server string `json:"server,omitempty"`
	Runner string `json:"runner,omitempty"`
	// Crashes counts the runs that died with CrashedAt pages visited.
	Crashes   int `json:"crashes,omitempty"`
	CrashedAt int `json:"crashed_at,omitempty"`

	FirstRow      int   `json:"first_row"`
	ReleasedBytes int64 `json:"released_bytes"`
}

// Progress is the part of a record that each checkpoint rewrites.
type Progress struct {
	Head        crawl.Head `json:"head"`
	Checkpoints int64      `json:"checkpoints"`
	URLSegments int        `json:"url_segments"`
	// Rows and RowBytes count released rows too.
	Rows     int   `json:"rows"`
	RowBytes int64 `json:"row_bytes"`
}

// Bytes is the size of the rows that the job retains.
func (j Job) Bytes() int64 { return j.RowBytes - j.ReleasedBytes }

func (j Job) target() webhook.Target { return webhook.Target{Hook: *j.Webhook, Grants: j.Grants} }

// Shelf is where the job keeps its pages.
func (j Job) Shelf() archive.Shelf { return archive.Shelf{Owner: j.Owner, Holder: j.ID, Name: j.ID} }

// EarlierShelf is the job's copy of the pages that From kept. It lasts until the job ends.
func (j Job) EarlierShelf() archive.Shelf {
	return archive.Shelf{Owner: j.Owner, Holder: j.ID, Name: j.From}
}

func (p Progress) after(checkpoint crawl.Checkpoint) Progress {
	p.Head = checkpoint.Head
	p.Checkpoints++
	if len(checkpoint.URLs) > 0 {
		p.URLSegments++
	}
	p.Rows += len(checkpoint.Rows)
	p.RowBytes += size(checkpoint.Rows)
	return p
}

func (j Job) at(progress Progress) Job {
	j.Progress = progress
	return j
}

// span returns the indexes [from, to) that a read of the job's rows covers.
func (j Job) span(offset, limit int) (from, to int, err error) {
	if offset == FirstRetained {
		offset = j.FirstRow
	}
	if offset < j.FirstRow {
		return 0, 0, &ReleasedError{Offset: offset, First: j.FirstRow}
	}
	from = min(offset, j.Rows)
	return from, from + min(limit, j.Rows-from), nil
}

func size(rows [][]byte) (bytes int64) {
	for _, row := range rows {
		bytes += int64(len(row))
	}
	return bytes
}

// Bounds are bytes of retained rows: of one job, and of its agent in all.
type Bounds struct{ Job, Agent int64 }

// Filter chooses jobs. Its zero value chooses all.
type Filter struct {
	Owner  string
	States []State
	// RetryBy chooses the jobs that go on by themselves at that time or before.
	RetryBy time.Time
	Limit   int
}

func (f Filter) admits(job Job) bool {
	return (f.States == nil || slices.Contains(f.States, job.State)) &&
		(f.RetryBy.IsZero() || !job.RetryAt.IsZero() && !job.RetryAt.After(f.RetryBy))
}

var (
	// ErrNotFound means that the ledger holds no such job.
	ErrNotFound = errors.New("no such job")
	// ErrFenced refuses a run whose job was paused, ended or given to another.
	ErrFenced = errors.New("the job has passed to a later epoch")
	// ErrFull refuses a checkpoint whose rows would pass a bound.
	ErrFull = errors.New("the rows would pass a retention bound")
	// ErrForgotten means that an ended private job has lost its spec and URLs to newer ones.
	ErrForgotten = errcode.New(errcode.NotFound, "this private job's list of pages has made room for those of newer jobs; its rows stay readable, and a job in a space keeps its list")
	// ErrPastEnd refuses to release rows that do not exist yet.
	ErrPastEnd = errors.New("the offset is past the last row")
)

// ReleasedError answers a read of rows that are gone.
type ReleasedError struct{ Offset, First int }

func (e *ReleasedError) Error() string {
	return fmt.Sprintf("offset %d was released; first_offset is %d, so read from there", e.Offset, e.First)
}

// ErrorCode implements errcode.Coded.
func (*ReleasedError) ErrorCode() errcode.Code { return errcode.NotFound }

// ReasonDamaged is the reason given for a job whose stored data is damaged.
const ReasonDamaged = string(errcode.CheckpointInvalid)

// DamagedError reports that some stored part of a job is missing or was altered.
type DamagedError struct{ ID, Space, Part string }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the checkpoint of job %s is refused: its stored %s was altered or is missing. Delete the job (release with no offset) and start it again", e.ID, e.Part)
}

// ErrorCode implements errcode.Coded.
func (*DamagedError) ErrorCode() errcode.Code { return errcode.CheckpointInvalid }
