package ledger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

const (
	urlStream = "urls"
	rowStream = "rows"

	// segmentBytes is where a row segment is closed. Reading one row opens its
	// whole segment.
	segmentBytes = 256 << 10
	// segmentsPerRead bounds the segments fetched at once, since a reader may stop early.
	segmentsPerRead = 8
)

// segment is a stored piece of one of a job's two streams.
type segment struct {
	Number int
	Sealed []byte
}

// rowSegment is an unsealed piece of the row stream. Its stored form is the total size of all earlier rows (8 bytes,
// big-endian), then one row per line.
type rowSegment struct {
	first       int
	bytesBefore int64
	rows        [][]byte
}

func segmentLabel(id, stream string, number int) string {
	return label(id, stream+"/"+strconv.Itoa(number))
}

// sealSegments returns a checkpoint's segments as the columns to insert.
func (p *Postgres) sealSegments(job Job, checkpoint crawl.Checkpoint) (streams []string, numbers []int, sealed [][]byte) {
	add := func(stream string, number int, plain []byte) {
		streams, numbers = append(streams, stream), append(numbers, number)
		sealed = append(sealed, p.key.Seal(segmentLabel(job.ID, stream, number), plain))
	}
	if len(checkpoint.URLs) > 0 {
		add(urlStream, job.URLSegments, checkpoint.URLs)
	}
	var plain []byte
	bytesBefore := job.RowBytes
	for next := 0; next < len(checkpoint.Rows); {
		first := job.Rows + next
		plain = binary.BigEndian.AppendUint64(plain[:0], uint64(bytesBefore))
		for ; next < len(checkpoint.Rows) && len(plain) < segmentBytes; next++ {
			plain = append(append(plain, checkpoint.Rows[next]...), '\n')
			bytesBefore += int64(len(checkpoint.Rows[next]))
		}
		add(rowStream, first, plain)
	}
	return streams, numbers, sealed
}

// appendCheckpoint is one statement, so that no process can die or freeze
// half-way through it. It returns how far the job had got under this epoch
// (null under another), and whether the checkpoint was written.
const appendCheckpoint = `
	WITH job AS (
		SELECT space, bytes, checkpoints FROM jobs WHERE id = @id AND epoch = @epoch FOR NO KEY UPDATE
	), written AS (
		UPDATE spaces SET saved_bytes = saved_bytes + @bytes::bigint FROM job
		WHERE name = job.space AND job.checkpoints = @checkpoints AND (
			@bytes::bigint = 0 OR job.bytes + @bytes <= @job_bound AND saved_bytes + holder_bytes + @bytes <= @agent_bound)
		RETURNING name
	), moved AS (
		UPDATE jobs SET head = @head, checkpoints = checkpoints + 1, bytes = bytes + @bytes
		WHERE id = @id AND EXISTS (SELECT FROM written)
	), appended AS (
		INSERT INTO segments (job, stream, number, sealed)
		SELECT @id, piece.* FROM written, unnest(@streams::text[], @numbers::bigint[], @sealed::bytea[]) AS piece
	), ` + webhook.AddClauses + `, ` + archive.PutClauses + `
	SELECT (SELECT checkpoints FROM job), EXISTS (SELECT FROM written)`

func (p *Postgres) Append(ctx context.Context, job Job, checkpoint crawl.Checkpoint, bounds Bounds) (Job, error) {
	next := job.after(checkpoint)
	head, err := p.key.SealJSON(label(job.ID, "head"), next)
	if err != nil {
		return job, err
	}
	streams, numbers, sealed := p.sealSegments(job, checkpoint)
	args, gap, err := p.pages.Prepare(ctx, job.Shelf(), checkpoint.Pages)
	if err != nil {
		return job, err
	}
	maps.Copy(args, p.outbox.Prepare(job.ID, p.announce(job, job.at(next), checkpoint.Rows)))
	maps.Copy(args, pgx.NamedArgs{
		"id": job.ID, "epoch": job.Epoch, "checkpoints": job.Checkpoints, "head": head,
		"bytes": next.RowBytes - job.RowBytes, "job_bound": bounds.Job, "agent_bound": bounds.Agent,
		"streams": streams, "numbers": numbers, "sealed": sealed,
	})
	var found *int64
	var written bool
	err = p.pool.QueryRow(ctx, appendCheckpoint, args).Scan(&found, &written)
	switch {
	case err != nil:
		return job, err
	case written || found != nil && *found == next.Checkpoints:
		job.Progress, job.Kept.Gap = next, cmp.Or(gap, job.Kept.Gap)
		return job, nil
	case found != nil && *found == job.Checkpoints:
		return job, ErrFull
	}
	return job, ErrFenced
}

// snapshot reads a job and its segments as of one moment, so that a release in
// between is not taken for a missing segment.
func (p *Postgres) snapshot(ctx context.Context, id string, read func(pgx.Tx, Job) error) (job Job, err error) {
	err = pgx.BeginTxFunc(ctx, p.pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		if job, err = p.scan(tx.QueryRow(ctx, selectJob+`WHERE id = $1`, id)); err != nil {
			return err
		}
		return read(tx, job)
	})
	return job, err
}

func (p *Postgres) Restore(ctx context.Context, id string) (urls [][]byte, err error) {
	_, err = p.snapshot(ctx, id, func(tx pgx.Tx, job Job) error {
		return p.eachURLSegment(ctx, tx, job, func(plain []byte) { urls = append(urls, plain) })
	})
	return urls, err
}

func (p *Postgres) eachURLSegment(ctx context.Context, tx pgx.Tx, job Job, yield func([]byte)) error {
	var stored segment
	count := 0
	rows, _ := tx.Query(ctx, `SELECT number, sealed FROM segments WHERE job = $1 AND stream = 'urls' ORDER BY number`, job.ID)
	_, err := pgx.ForEachRow(rows, []any{&stored.Number, &stored.Sealed}, func() error {
		plain, err := p.key.Open(segmentLabel(job.ID, urlStream, count), stored.Sealed)
		if err != nil || stored.Number != count {
			return job.damaged("list of URLs")
		}
		count++
		yield(plain)
		return nil
	})
	if err == nil && count != job.URLSegments {
		return job.damaged("list of URLs")
	}
	return err
}

func (p *Postgres) Verify(ctx context.Context, id string) error {
	if _, err := p.Spec(ctx, id); err != nil {
		return err
	}
	_, err := p.snapshot(ctx, id, func(tx pgx.Tx, job Job) error {
		if err := p.eachURLSegment(ctx, tx, job, func([]byte) {}); err != nil {
			return err
		}
		var surplus bool
		err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM segments WHERE job = $1 AND stream = 'rows' AND number >= $2)`, id, job.Rows).Scan(&surplus)
		if err != nil {
			return err
		}
		if surplus {
			return job.damaged("head")
		}
		return p.eachRowSegment(ctx, tx, job, job.FirstRow, job.Rows, func(rowSegment) bool { return true })
	})
	return err
}

// eachRowSegment yields the segments that hold the rows [from, to), and makes
// sure that none is missing.
func (p *Postgres) eachRowSegment(ctx context.Context, tx pgx.Tx, job Job, from, to int, yield func(rowSegment) bool) error {
	for next := from; next < to; {
		rows, _ := tx.Query(ctx, `
			SELECT number, sealed FROM segments
			WHERE job = $1 AND stream = 'rows' AND number < $3 AND number >= (
				SELECT max(number) FROM segments WHERE job = $1 AND stream = 'rows' AND number <= $2)
			ORDER BY number LIMIT $4`, job.ID, next, to, segmentsPerRead)
		batch, err := pgx.CollectRows(rows, pgx.RowToStructByPos[segment])
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			return job.damaged("row " + strconv.Itoa(next))
		}
		for _, stored := range batch {
			opened, ok := p.openRowSegment(job.ID, stored)
			if !ok || opened.first > next || opened.first+len(opened.rows) <= next {
				return job.damaged("row " + strconv.Itoa(next))
			}
			if !yield(opened) {
				return nil
			}
			next = opened.first + len(opened.rows)
		}
	}
	return nil
}

func (p *Postgres) openRowSegment(id string, stored segment) (rowSegment, bool) {
	plain, err := p.key.Open(segmentLabel(id, rowStream, stored.Number), stored.Sealed)
	if err != nil {
		return rowSegment{}, false
	}
	return rowSegment{
		first:       stored.Number,
		bytesBefore: int64(binary.BigEndian.Uint64(plain)),
		rows:        bytes.Split(plain[8:len(plain)-1], []byte{'\n'}),
	}, true
}

func (p *Postgres) Rows(ctx context.Context, id string, offset, limit int, yield func([]byte) bool) (Job, error) {
	return p.snapshot(ctx, id, func(tx pgx.Tx, job Job) error {
		from, to, err := job.span(offset, limit)
		if err != nil {
			return err
		}
		return p.eachRowSegment(ctx, tx, job, from, to, func(s rowSegment) bool {
			for _, row := range s.rows[max(from-s.first, 0):min(to-s.first, len(s.rows))] {
				if !yield(row) {
					return false
				}
			}
			return true
		})
	})
}

// Release deletes whole segments. Released rows that share a segment with a
// retained one stay stored, but can no longer be read.
func (p *Postgres) Release(ctx context.Context, id string, offset int) (Job, error) {
	return p.rewrite(ctx, id, func(tx pgx.Tx, job *Job) error {
		if offset > job.Rows {
			return ErrPastEnd
		}
		if offset <= job.FirstRow {
			return nil
		}
		keepFrom, released := math.MaxInt, job.RowBytes
		err := p.eachRowSegment(ctx, tx, *job, offset, min(offset+1, job.Rows), func(s rowSegment) bool {
			keepFrom, released = s.first, s.bytesBefore+size(s.rows[:offset-s.first])
			return false
		})
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			WITH freed AS (DELETE FROM segments WHERE job = $1 AND stream = 'rows' AND number < $2)
			UPDATE spaces SET saved_bytes = saved_bytes - $4 WHERE name = $3`, id, keepFrom, job.Owner, released-job.ReleasedBytes)
		job.FirstRow, job.ReleasedBytes = offset, released
		return err
	})
}
