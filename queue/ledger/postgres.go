package ledger

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// Postgres is the ledger of saved jobs. It keeps nothing in memory. Whatever
// locks both a job and its space locks the job first.
type Postgres struct {
	pool     *pgxpool.Pool
	key      *seal.Key
	pages    *archive.Postgres
	outbox   *webhook.Postgres
	announce Announce
}

// NewPostgres returns the ledger of a migrated database.
func NewPostgres(pool *pgxpool.Pool, key *seal.Key, pages *archive.Postgres, announce Announce) *Postgres {
	return &Postgres{pool: pool, key: key, pages: pages, outbox: webhook.NewPostgres(pool, key), announce: announce}
}

func (p *Postgres) Archive() archive.Store { return p.pages }

func (p *Postgres) Outbox() webhook.Outbox { return p.outbox }

const selectJob = `
	SELECT id, space, created_at, epoch, checkpoints, bytes, control, head,
		coalesce((SELECT pages FROM shelves WHERE holder = jobs.id AND name = jobs.id), 0),
		coalesce((SELECT gap FROM shelves WHERE holder = jobs.id AND name = jobs.id), '')
	FROM jobs `

// scan reads and unseals a row of selectJob. With a DamagedError it still returns the fields that a list shows.
func (p *Postgres) scan(row pgx.Row) (Job, error) {
	plain := Job{Saved: true}
	var bytes int64
	var control, head []byte
	err := row.Scan(&plain.ID, &plain.Owner, &plain.CreatedAt, &plain.Epoch, &plain.Checkpoints, &bytes, &control, &head, &plain.Kept.Pages, &plain.Kept.Gap)
	if err != nil {
		return Job{}, notFoundIfNoRows(err)
	}
	job := Job{ID: plain.ID, Owner: plain.Owner, Saved: true, CreatedAt: plain.CreatedAt, Kept: plain.Kept}
	err = errors.Join(p.key.OpenJSON(job.controlLabel(), control, &job.Control), p.key.OpenJSON(label(job.ID, "head"), head, &job.Progress))
	if err != nil || job.Epoch != plain.Epoch || job.Checkpoints != plain.Checkpoints || job.Bytes() != bytes {
		damage := plain.damaged("head")
		plain.Kind, plain.URL = job.Kind, job.URL
		plain.State, plain.Reason, plain.Note = Failed, ReasonDamaged, damage.Error()
		return plain, damage
	}
	return job, nil
}

func label(id, part string) string { return "job/" + id + "/" + part }

// controlLabel names the space, so that a job cannot be moved to another.
func (j Job) controlLabel() string { return label(j.ID, "control/"+j.Owner) }

func (j Job) damaged(part string) error { return &DamagedError{ID: j.ID, Space: j.Owner, Part: part} }

func notFoundIfNoRows(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

func (p *Postgres) Create(ctx context.Context, job Job, spec crawl.Spec) error {
	sealedSpec, specErr := p.key.SealJSON(label(job.ID, "spec"), spec)
	control, controlErr := p.key.SealJSON(job.controlLabel(), job.Control)
	head, headErr := p.key.SealJSON(label(job.ID, "head"), Progress{})
	if err := errors.Join(specErr, controlErr, headErr); err != nil {
		return err
	}
	return dbretry.Transact(ctx, p.pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			INSERT INTO jobs (id, space, created_at, state, epoch, spec, control, head) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT DO NOTHING`,
			job.ID, job.Owner, job.CreatedAt, job.State, job.Epoch, sealedSpec, control, head)
		if err == nil && job.From != "" {
			err = p.pages.Inherit(ctx, tx, job.EarlierShelf())
		}
		if err == nil && !spec.NoArchive {
			err = p.pages.Create(ctx, tx, job.Shelf())
		}
		if err == nil && job.Webhook != nil {
			err = p.outbox.Create(ctx, tx, job.ID, job.Owner, job.target(), p.announce(Job{}, job, nil))
		}
		return err
	})
}

func (p *Postgres) Get(ctx context.Context, id string) (Job, error) {
	return p.scan(p.pool.QueryRow(ctx, selectJob+`WHERE id = $1`, id))
}

func (p *Postgres) Spec(ctx context.Context, id string) (spec crawl.Spec, err error) {
	job := Job{ID: id}
	var sealed []byte
	if err := p.pool.QueryRow(ctx, `SELECT space, spec FROM jobs WHERE id = $1`, id).Scan(&job.Owner, &sealed); err != nil {
		return spec, notFoundIfNoRows(err)
	}
	if p.key.OpenJSON(label(id, "spec"), sealed, &spec) != nil {
		return spec, job.damaged("list of arguments")
	}
	return spec, nil
}

func (p *Postgres) List(ctx context.Context, filter Filter) ([]Job, error) {
	// Planned afresh each time, so that the planner drops the absent conditions and uses an index.
	rows, _ := p.pool.Query(ctx, selectJob+`
		WHERE ($1 = '' OR space = $1) AND ($2::text[] IS NULL OR state = ANY ($2)) AND ($4::timestamptz IS NULL OR retry_at <= $4)
		ORDER BY created_at DESC, id LIMIT nullif($3::bigint, 0)`,
		pgx.QueryExecModeCacheDescribe, filter.Owner, filter.States, filter.Limit, zeronull.Timestamptz(filter.RetryBy))
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Job, error) {
		job, err := p.scan(row)
		if _, damaged := errors.AsType[*DamagedError](err); damaged {
			return job, nil
		}
		return job, err
	})
}

func (p *Postgres) Count(ctx context.Context, owner string) (map[State]int, error) {
	counts := map[State]int{}
	var state State
	var count int
	rows, _ := p.pool.Query(ctx, `SELECT state, count(*) FROM jobs WHERE $1 = '' OR space = $1 GROUP BY state`, pgx.QueryExecModeCacheDescribe, owner)
	_, err := pgx.ForEachRow(rows, []any{&state, &count}, func() error {
		counts[state] = count
		return nil
	})
	return counts, err
}

func (p *Postgres) Update(ctx context.Context, id string, change func(*Job) error) (Job, error) {
	return p.rewrite(ctx, id, func(_ pgx.Tx, job *Job) error { return change(job) })
}

// rewrite locks a job, lets change alter its Control, and stores that.
func (p *Postgres) rewrite(ctx context.Context, id string, change func(pgx.Tx, *Job) error) (job Job, err error) {
	err = dbretry.Transact(ctx, p.pool, func(tx pgx.Tx) (err error) {
		if job, err = p.scan(tx.QueryRow(ctx, selectJob+`WHERE id = $1 FOR NO KEY UPDATE`, id)); err != nil {
			return err
		}
		draft := job
		if err := change(tx, &draft); err != nil {
			return err
		}
		if draft.State.Ended() && !job.State.Ended() {
			if err := p.pages.End(ctx, tx, id); err != nil {
				return err
			}
		}
		if err := p.outbox.Add(ctx, tx, id, p.announce(job, draft, nil)); err != nil {
			return err
		}
		job.Control = draft.Control
		control, err := p.key.SealJSON(job.controlLabel(), job.Control)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE jobs SET state = $2, epoch = $3, bytes = $4, control = $5, retry_at = $6 WHERE id = $1 RETURNING pg_notify($7, $8)`,
			id, job.State, job.Epoch, job.Bytes(), control, zeronull.Timestamptz(job.RetryAt), Channel, job.change().Payload())
		return err
	})
	return job, err
}

// Delete works on a damaged job too.
func (p *Postgres) Delete(ctx context.Context, id string) error {
	return dbretry.Transact(ctx, p.pool, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `
			WITH job AS (DELETE FROM jobs WHERE id = $1 RETURNING space, bytes)
			UPDATE spaces SET saved_bytes = saved_bytes - job.bytes FROM job WHERE name = job.space RETURNING pg_notify($2, $3)`,
			id, Channel, Deletion(id).Payload())
		if err != nil {
			return err
		}
		if deleted.RowsAffected() == 0 {
			return ErrNotFound
		}
		return p.pages.Delete(ctx, tx, id)
	})
}

func (p *Postgres) Usage(ctx context.Context, id string) (used Bounds, err error) {
	err = p.pool.QueryRow(ctx, `SELECT bytes, saved_bytes + holder_bytes FROM jobs JOIN spaces ON name = space WHERE id = $1`, id).
		Scan(&used.Job, &used.Agent)
	return used, notFoundIfNoRows(err)
}
