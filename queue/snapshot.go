package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// A snapshot's rows are read in batches of at most this size, so that a slow reader holds no database connection.
const snapshotBatchRows, snapshotBatchBytes = 5000, 8 << 20

// Snapshot is the rows that a job retained at one moment, ready for export.
type Snapshot struct {
	export.Job
	Status Status
}

// Snapshot prepares the export of a job's rows. A nil q takes them all.
func (js *Jobs) Snapshot(ctx context.Context, a Agent, id string, q *query.Query) (Snapshot, error) {
	job, err := js.store.find(ctx, a, id)
	if err != nil {
		return Snapshot{}, err
	}
	each := ""
	if q != nil {
		each = q.Each
	}
	layout, err := js.layout(ctx, job, each)
	if err != nil {
		return Snapshot{}, err
	}
	rows := func(visit func([]byte) error) error { return js.visitRows(ctx, job, visit) }
	return Snapshot{export.Job{Rows: rows, Layout: layout, Query: q}, js.status(ctx, job)}, nil
}

// FileName names an export of the snapshot, and shows if that lacks released rows.
func (s Snapshot) FileName(format export.Format) string {
	if released := s.Status.FirstOffset; released > 0 {
		return fmt.Sprintf("%s-last-%d-of-%d-rows%s", s.Status.Job, s.Status.RowCount-released, s.Status.RowCount, format.Ending())
	}
	return s.Status.Job + format.Ending()
}

// layout is zero for a private job that has lost its arguments to newer ones.
func (js *Jobs) layout(ctx context.Context, job ledger.Job, each string) (query.Layout, error) {
	spec, err := dbretry.Briefly(ctx, func() (crawl.Spec, error) { return js.store.ledgerOf(job).Spec(ctx, job.ID) })
	switch {
	case errors.Is(err, ledger.ErrForgotten):
		return query.Layout{}, nil
	case err != nil:
		return query.Layout{}, js.process.explain(job.ID, err)
	}
	return query.LayoutOf(spec.Page.Options, spec.Page.Formats, each)
}

// visitRows visits the rows that job counts, and fails if it can no longer read them all.
func (js *Jobs) visitRows(ctx context.Context, job ledger.Job, visit func([]byte) error) error {
	for offset := job.FirstRow; offset < job.Rows; {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows, _, err := js.readRows(ctx, job, offset, min(job.Rows-offset, snapshotBatchRows), snapshotBatchBytes)
		if _, released := errors.AsType[*ledger.ReleasedError](err); released || err == nil && len(rows) == 0 {
			return errcode.Errorf(errcode.NotFound, "rows of job %s were released while they were being exported; export it again", job.ID)
		}
		if err != nil {
			return js.process.explain(job.ID, err)
		}
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		offset += len(rows)
	}
	return nil
}
