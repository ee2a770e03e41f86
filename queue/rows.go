package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// FirstRetained, as an offset, is the first row that has not been released.
	FirstRetained = ledger.FirstRetained

	defaultRowsLimit = 10
	// maxOffset keeps sums of offsets and limits far from overflow.
	maxOffset = math.MaxInt32
)

// RowPage is a job's status with some of its rows.
type RowPage struct {
	Status
	Rows []json.RawMessage `json:"rows"`
	// NextOffset is nil only when the job has ended and no row is left.
	NextOffset *int `json:"next_offset"`
}

func checkPaging(offset, limit int) error {
	switch {
	case offset < 0 || offset > maxOffset:
		return errcode.Errorf(errcode.InvalidArguments, "offset: must be from 0 to %d", maxOffset)
	case limit < 0 || limit > maxOffset:
		return errcode.Errorf(errcode.InvalidArguments, "limit: must be from 1 to %d", maxOffset)
	}
	return nil
}

// Rows returns up to limit rows (zero is 10) from offset. It returns fewer to stay within maxBytes (zero is no bound),
// but always includes the first.
func (js *Jobs) Rows(ctx context.Context, a Agent, id string, offset, limit, maxBytes int) (RowPage, error) {
	if err := checkPaging(offset, limit); err != nil && offset != FirstRetained {
		return RowPage{}, err
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return RowPage{}, err
	}
	var page RowPage
	jobs := js.store.ledgerOf(job)
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		page.Rows = []json.RawMessage{}
		room := cmp.Or(maxBytes, math.MaxInt)
		return jobs.Rows(ctx, id, offset, cmp.Or(max(limit, 0), defaultRowsLimit), func(row []byte) bool {
			if room -= len(row) + len(","); room < 0 && len(page.Rows) > 0 {
				return false
			}
			page.Rows = append(page.Rows, row)
			return true
		})
	})
	if err != nil {
		return RowPage{}, js.process.explain(id, err)
	}
	page.Status = js.status(ctx, job)
	if next := max(offset, job.FirstRow) + len(page.Rows); next < job.Rows || !job.State.Ended() {
		page.NextOffset = &next
	}
	return page, nil
}

// Query answers q from the rows that a job retains, and returns the job's status as of that read.
func (js *Jobs) Query(ctx context.Context, a Agent, id string, q query.Query) (query.Result, Status, error) {
	scan, err := query.NewScan(q)
	if err != nil {
		return query.Result{}, Status{}, err
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return query.Result{}, Status{}, err
	}
	var scanErr error
	jobs := js.store.ledgerOf(job)
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		scan, scanErr = query.NewScan(q) // an attempt may have broken off half-way
		return jobs.Rows(ctx, id, FirstRetained, math.MaxInt, func(row []byte) bool {
			scanErr = scan.Add(row)
			return scanErr == nil
		})
	})
	if err := cmp.Or(js.process.explain(id, err), scanErr); err != nil {
		return query.Result{}, Status{}, err
	}
	return scan.Result(), js.status(ctx, job), nil
}
