package queue

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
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
	rows, job, err := js.readRows(ctx, job, offset, cmp.Or(max(limit, 0), defaultRowsLimit), maxBytes)
	if err != nil {
		return RowPage{}, js.process.explain(id, err)
	}
	page := RowPage{Status: js.status(ctx, job), Rows: rows}
	if next := max(offset, job.FirstRow) + len(page.Rows); next < job.Rows || !job.State.Ended() {
		page.NextOffset = &next
	}
	return page, nil
}

// readRows also returns the job as of that read.
func (js *Jobs) readRows(ctx context.Context, job ledger.Job, offset, limit, maxBytes int) (rows []json.RawMessage, now ledger.Job, err error) {
	now, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		rows = []json.RawMessage{}
		room := cmp.Or(maxBytes, math.MaxInt)
		return js.store.ledgerOf(job).Rows(ctx, job.ID, offset, limit, func(row []byte) bool {
			if room -= len(row) + len(","); room < 0 && len(rows) > 0 {
				return false
			}
			rows = append(rows, row)
			return true
		})
	})
	return rows, now, err
}

// MatchPage is a RowPage of the rows that pass a filter. Its offsets count only those.
type MatchPage struct {
	RowPage
	// Matched counts all the retained rows that pass.
	Matched int `json:"matched"`
}

// Matches is as Rows, for the rows that pass a filter. It reads every retained row once, and keeps only those it returns.
func (js *Jobs) Matches(ctx context.Context, a Agent, id string, filter query.Filter, offset, limit, maxBytes int) (MatchPage, error) {
	passes, err := filter.Compile()
	if err := cmp.Or(err, checkPaging(offset, limit)); err != nil {
		return MatchPage{}, err
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return MatchPage{}, err
	}
	var page MatchPage
	jobs, end := js.store.ledgerOf(job), offset+cmp.Or(limit, defaultRowsLimit)
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		page = MatchPage{RowPage: RowPage{Rows: []json.RawMessage{}}} // an attempt may have broken off half-way
		room := cmp.Or(maxBytes, math.MaxInt)
		return jobs.Rows(ctx, id, FirstRetained, math.MaxInt, func(row []byte) bool {
			if !passes(query.ParseRow(row)) {
				return ctx.Err() == nil
			}
			if offset <= page.Matched && page.Matched < end {
				if room -= len(row) + len(","); room >= 0 || len(page.Rows) == 0 {
					page.Rows = append(page.Rows, bytes.Clone(row)) // a row shares its memory with its whole segment
				}
			}
			page.Matched++
			return ctx.Err() == nil
		})
	})
	if err := cmp.Or(js.process.explain(id, err), ctx.Err()); err != nil {
		return MatchPage{}, err
	}
	page.Status = js.status(ctx, job)
	if next := offset + len(page.Rows); next < page.Matched || !job.State.Ended() {
		page.NextOffset = &next
	}
	return page, nil
}

// Query answers q from the rows that a job retains, and returns the job's status as of that read.
func (js *Jobs) Query(ctx context.Context, a Agent, id string, q query.Query) (query.Result, Status, error) {
	if err := q.Check(); err != nil {
		return query.Result{}, Status{}, err
	}
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return query.Result{}, Status{}, err
	}
	// A scan needs no layout, and finds no records where each names no list.
	layout, err := js.layout(ctx, job, q.Each)
	if _, misnamed := errors.AsType[*schema.ArgError](err); err != nil && !misnamed {
		return query.Result{}, Status{}, err
	}
	var scan *query.Scan
	var scanErr error
	jobs := js.store.ledgerOf(job)
	job, err = dbretry.Briefly(ctx, func() (ledger.Job, error) {
		scan, scanErr = query.NewScan(q, layout) // an attempt may have broken off half-way
		return jobs.Rows(ctx, id, FirstRetained, math.MaxInt, func(row []byte) bool {
			scanErr = scan.Add(row)
			return scanErr == nil
		})
	})
	if err := cmp.Or(js.process.explain(id, err), scanErr); err != nil {
		return query.Result{}, Status{}, err
	}
	result := scan.Result()
	result.Released = job.FirstRow
	return result, js.status(ctx, job), nil
}
