package ledger

import (
	"cmp"
	"fmt"
	"math"
)

// Channel is the Postgres channel that carries a Change for each Update and
// Delete of a saved job.
const Channel = "swarmtab_jobs"

// Change says that a job was updated or deleted.
type Change struct {
	ID    string
	State State
	// Epoch is the job's epoch now: any run with an earlier one should stop.
	Epoch int64
}

func (j Job) change() Change { return Change{ID: j.ID, State: j.State, Epoch: j.Epoch} }

// Deletion is the change that stops every run of the work with that ID.
func Deletion(id string) Change { return Change{ID: id, State: "deleted", Epoch: math.MaxInt64} }

// Payload is the change as a notice on Channel.
func (c Change) Payload() string { return fmt.Sprintf("%s %s %d", c.ID, c.State, c.Epoch) }

// ParseChange reads a notice from Channel.
func ParseChange(payload string) (c Change, err error) {
	_, err = fmt.Sscan(payload, &c.ID, &c.State, &c.Epoch)
	return c, err
}

// NewestFirst is the order of List.
func NewestFirst(a, b Job) int {
	return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID))
}
