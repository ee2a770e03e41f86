// Package artifact publishes the rows of a saved job that has ended, as a file
// of JSON lines in a folder of the job's own.
package artifact

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/singleflight"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

const (
	// Keep is how long an artifact outlives its job.
	Keep = 30 * 24 * time.Hour

	uriPrefix = "swarmtab://jobs/"
)

// ErrNotFound means that no artifact has that URI.
var ErrNotFound = errors.New("no such artifact")

// Artifact describes a published file.
type Artifact struct {
	URI         string `json:"uri"`
	Path        string `json:"path"`
	Bytes       int64  `json:"bytes"`
	FirstOffset int    `json:"first_offset"`
	// Space is empty once the space has been deleted.
	Space string `json:"-"`
}

// Due reports whether a job has, or is to have, an artifact.
func Due(job ledger.Job) bool {
	return job.Saved && job.State.Ended() && job.Reason != ledger.ReasonDamaged && job.Front == nil
}

// Store writes artifacts from the ledger, and records which space each belongs to.
type Store struct {
	pool    *pgxpool.Pool
	jobs    ledger.Ledger
	dir     string
	writing singleflight.Group
}

// NewStore returns a store that keeps its files under dir.
func NewStore(pool *pgxpool.Pool, jobs ledger.Ledger, dir string) *Store {
	return &Store{pool: pool, jobs: jobs, dir: dir}
}

func (s *Store) query(ctx context.Context, where string, args ...any) ([]Artifact, error) {
	rows, _ := s.pool.Query(ctx, `SELECT job, name, bytes, first_offset, coalesce(space, '') FROM artifacts WHERE `+where, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (a Artifact, err error) {
		var job, name string
		err = row.Scan(&job, &name, &a.Bytes, &a.FirstOffset, &a.Space)
		a.URI, a.Path = uriPrefix+job+"/"+name, filepath.Join(s.dir, job, name)
		return a, err
	})
}

// OfJob returns a job's artifact, if it has been written.
func (s *Store) OfJob(ctx context.Context, id string) (Artifact, error) {
	found, err := s.query(ctx, `job = $1`, id)
	if err != nil {
		return Artifact{}, err
	}
	if len(found) == 0 {
		return Artifact{}, ErrNotFound
	}
	return found[0], nil
}

// Find returns the artifact at uri.
func (s *Store) Find(ctx context.Context, uri string) (Artifact, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(uri, uriPrefix), "/")
	if !ledger.WellFormed(id) {
		return Artifact{}, ErrNotFound
	}
	found, err := s.OfJob(ctx, id)
	if err == nil && found.URI != uri {
		return Artifact{}, ErrNotFound
	}
	return found, err
}

// Publish returns the artifact of a job that has ended, and writes it first if
// this is the first call. For a job that is to have none it returns ErrNotFound.
func (s *Store) Publish(ctx context.Context, id string) (Artifact, error) {
	ctx = context.WithoutCancel(ctx) // others may be waiting for the same file
	published, err, _ := s.writing.Do(id, func() (any, error) {
		if found, err := s.OfJob(ctx, id); !errors.Is(err, ErrNotFound) {
			return found, err
		}
		if err := s.write(ctx, id); err != nil {
			return Artifact{}, err
		}
		return s.OfJob(ctx, id)
	})
	return published.(Artifact), err
}

// write records the file only once it is whole and on the disk.
func (s *Store) write(ctx context.Context, id string) error {
	if job, err := s.jobs.Get(ctx, id); err != nil || !Due(job) {
		return cmp.Or(err, ErrNotFound)
	}
	folder := filepath.Join(s.dir, id)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(folder, "draft"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	out := bufio.NewWriterSize(draft, 64<<10)
	job, err := s.jobs.Rows(ctx, id, ledger.FirstRetained, math.MaxInt, func(row []byte) bool {
		_, _ = out.Write(row) // a bufio.Writer repeats its first error
		return out.WriteByte('\n') == nil
	})
	if err := errors.Join(err, out.Flush(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	name := job.Kind + ".jsonl"
	if err := os.Rename(draft.Name(), filepath.Join(folder, name)); err != nil {
		return err
	}
	_, err = s.pool.Exec(ctx, `INSERT INTO artifacts (job, space, name, bytes, first_offset) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		id, job.Owner, name, job.Bytes()+int64(job.Rows-job.FirstRow), job.FirstRow)
	return err
}

// Unpublished lists the jobs that ended while no server was running to publish them.
func (s *Store) Unpublished(ctx context.Context) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `SELECT id FROM jobs WHERE state IN ('done', 'cancelled') AND NOT EXISTS (SELECT FROM artifacts WHERE job = id)`)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// Sweep sets the expiry time of artifacts whose jobs are gone, and deletes the expired ones.
func (s *Store) Sweep(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `UPDATE artifacts SET expires_at = now() + $1 WHERE expires_at IS NULL AND NOT EXISTS (SELECT FROM jobs WHERE id = job)`, Keep)
	if err != nil {
		return err
	}
	expired, err := s.query(ctx, `expires_at < now()`)
	if err != nil {
		return err
	}
	for _, a := range expired {
		folder := filepath.Dir(a.Path)
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		if _, err := s.pool.Exec(ctx, `DELETE FROM artifacts WHERE job = $1`, filepath.Base(folder)); err != nil {
			return err
		}
	}
	return nil
}
