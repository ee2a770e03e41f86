package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"

	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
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

// Page is a job's status with some of its rows.
type Page struct {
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

// Rows returns up to limit rows (zero is 10) from offset. It returns fewer, but
// at least one, rather than pass maxBytes (zero is no bound).
func (e *Engine) Rows(ctx context.Context, a Agent, id string, offset, limit, maxBytes int) (Page, error) {
	if err := checkPaging(offset, limit); err != nil && offset != FirstRetained {
		return Page{}, err
	}
	job, err := e.find(ctx, a, id)
	if err != nil {
		return Page{}, err
	}
	var page Page
	jobs := e.ledgerOf(job)
	job, err = outage.Patiently(ctx, func() (ledger.Job, error) {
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
		return Page{}, e.explain(id, err)
	}
	page.Status = e.status(ctx, job)
	if next := max(offset, job.FirstRow) + len(page.Rows); next < job.Rows || !job.State.Ended() {
		page.NextOffset = &next
	}
	return page, nil
}

// Query answers q from the rows that a job retains, and says where the job stood.
func (e *Engine) Query(ctx context.Context, a Agent, id string, q query.Query) (query.Result, Status, error) {
	scan, err := query.NewScan(q)
	if err != nil {
		return query.Result{}, Status{}, err
	}
	job, err := e.find(ctx, a, id)
	if err != nil {
		return query.Result{}, Status{}, err
	}
	var scanErr error
	jobs := e.ledgerOf(job)
	job, err = outage.Patiently(ctx, func() (ledger.Job, error) {
		scan, scanErr = query.NewScan(q) // an attempt may have broken off half-way
		return jobs.Rows(ctx, id, FirstRetained, math.MaxInt, func(row []byte) bool {
			scanErr = scan.Add(row)
			return scanErr == nil
		})
	})
	if err := cmp.Or(e.explain(id, err), scanErr); err != nil {
		return query.Result{}, Status{}, err
	}
	return scan.Result(), e.status(ctx, job), nil
}

// OpenArtifact opens the file at a swarmtab:// URI, for the holder of its space.
func (e *Engine) OpenArtifact(ctx context.Context, a Agent, uri string) (*os.File, error) {
	found, err := outage.Patiently(ctx, func() (artifact.Artifact, error) { return e.artifacts.Find(ctx, uri) })
	if errors.Is(err, artifact.ErrNotFound) || err == nil && !a.holds(found.Space) {
		return nil, errcode.Errorf(errcode.NotFound, "there is no artifact at %.100q in this session's space; a saved job's status names its artifact once it has ended", uri)
	} else if err != nil {
		return nil, err
	}
	file, err := os.Open(found.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errcode.Errorf(errcode.NotFound, "the artifact's file was moved or deleted; while the job exists, `status` still gives its rows")
	}
	return file, err
}

// Artifacts lists those of the agent's space.
func (e *Engine) Artifacts(ctx context.Context, a Agent) ([]artifact.Artifact, error) {
	return outage.Patiently(ctx, func() ([]artifact.Artifact, error) { return e.artifacts.List(ctx, a.Space) })
}

// publish writes a job's artifact ahead of need. A status reports any failure.
func (e *Engine) publish(ctx context.Context, id string) {
	if _, err := e.artifacts.Publish(ctx, id); ignoreGone(err) != nil {
		e.log.Warn("artifact not written", "job", id, "error", err)
	}
}
