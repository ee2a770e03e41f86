package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/seal"
)

// Postgres is the outbox of saved jobs and monitors. Delivery writes in single statements, so that it never holds a
// lock that a checkpoint would wait for.
type Postgres struct {
	pool *pgxpool.Pool
	key  *seal.Key
}

// NewPostgres returns the outbox of a migrated database.
func NewPostgres(pool *pgxpool.Pool, key *seal.Key) *Postgres { return &Postgres{pool: pool, key: key} }

func label(id, part string) string { return "webhook/" + id + "/" + part }

// Create stores the hook of a job or a monitor with its first events, in the transaction that stores that.
func (p *Postgres) Create(ctx context.Context, tx pgx.Tx, id, space string, target Target, events []Event) error {
	created, err := tx.Exec(ctx, `INSERT INTO webhooks (id, space, target) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		id, space, p.key.Seal(label(id, "target"), encode(target)))
	if err != nil || created.RowsAffected() == 0 {
		return err
	}
	return p.Add(ctx, tx, id, events)
}

// AddClauses are part of a WITH list. They store events if the clause named written before them gave a row, and Prepare
// gives their arguments. New events cut a long wait for the next attempt short.
const AddClauses = `
	hook AS (
		UPDATE webhooks SET stored = stored + cardinality(@hook_events::bytea[]), newest_at = now(),
			due_at = CASE WHEN due_at <= now() + @hook_wait::interval THEN due_at END
		WHERE id = @hook AND EXISTS (SELECT FROM written)
		RETURNING id, stored - cardinality(@hook_events::bytea[]) AS first
	), hook_event AS (
		INSERT INTO webhook_events SELECT id, first + place - 1, sealed FROM hook, unnest(@hook_events::bytea[]) WITH ORDINALITY AS event (sealed, place)
	)`

// Prepare seals events for AddClauses. With none, the arguments add nothing.
func (p *Postgres) Prepare(id string, events []Event) pgx.NamedArgs {
	if len(events) == 0 {
		return nil
	}
	sealed := make([][]byte, len(events))
	for i, event := range events {
		sealed[i] = p.key.Seal(label(id, "event"), encode(event))
	}
	return pgx.NamedArgs{"hook": id, "hook_events": sealed, "hook_wait": quickWait}
}

// Add stores events, in the transaction of the change that they tell of.
func (p *Postgres) Add(ctx context.Context, tx pgx.Tx, id string, events []Event) error {
	if len(events) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `WITH written AS (SELECT), `+AddClauses+` SELECT`, p.Prepare(id, events))
	return err
}

func (p *Postgres) Tally(ctx context.Context, id string) (tally Tally, err error) {
	var lastError []byte
	err = p.pool.QueryRow(ctx, `SELECT delivered, stored - delivered - dropped, dropped, last_error FROM webhooks WHERE id = $1`, id).
		Scan(&tally.Delivered, &tally.Waiting, &tally.Dropped, &lastError)
	tally.LastError = p.openError(id, lastError)
	return tally, err
}

func (p *Postgres) openError(id string, sealed []byte) string {
	plain, _ := p.key.Open(label(id, "error"), sealed) // with none, there is nothing to open
	return string(plain)
}

const hasWaiting = `stored > delivered + dropped`

func (p *Postgres) Waiting(ctx context.Context) (waiting bool, err error) {
	err = p.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM webhooks WHERE `+hasWaiting+`)`).Scan(&waiting)
	return waiting, err
}

func (p *Postgres) tickets(ctx context.Context, sql string, args ...any) ([]dispatch.Ticket, error) {
	rows, _ := p.pool.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[dispatch.Ticket])
}

func (p *Postgres) Wake(ctx context.Context) ([]dispatch.Ticket, error) {
	return p.tickets(ctx, `
		UPDATE webhooks SET epoch = epoch + 1, due_at = now()
		WHERE id IN (SELECT id FROM webhooks WHERE due_at IS NULL AND `+hasWaiting+` FOR NO KEY UPDATE SKIP LOCKED) RETURNING id, epoch`)
}

func (p *Postgres) Overdue(ctx context.Context, slack time.Duration) ([]dispatch.Ticket, error) {
	return p.tickets(ctx, `SELECT id, epoch FROM webhooks WHERE due_at < now() - $1::interval AND `+hasWaiting, slack)
}

// holds is true of the hook whose valid ticket is $1 and $2.
const holds = `id = $1 AND epoch = $2 AND due_at IS NOT NULL`

func (p *Postgres) Postpone(ctx context.Context, ticket dispatch.Ticket, delay time.Duration) (dispatch.Ticket, error) {
	err := p.pool.QueryRow(ctx, `UPDATE webhooks SET epoch = epoch + 1, due_at = now() + $3 WHERE `+holds+` RETURNING epoch`,
		ticket.ID, ticket.Epoch, delay).Scan(&ticket.Epoch)
	return ticket, staleIfNoRows(err)
}

func (p *Postgres) Next(ctx context.Context, ticket dispatch.Ticket) (next Pending, err error) {
	var target, event, lastError []byte
	err = p.pool.QueryRow(ctx, `
		SELECT target, sealed, delivered, dropped, sent, failing_since, last_error, newest_at
		FROM webhooks LEFT JOIN webhook_events ON webhook = id AND number = delivered + dropped WHERE `+holds+` AND `+hasWaiting,
		ticket.ID, ticket.Epoch).
		Scan(&target, &event, &next.Delivered, &next.Dropped, &next.Sent, (*zeronull.Timestamptz)(&next.FailingSince), &lastError, &next.NewestAt)
	if err != nil {
		return next, staleIfNoRows(err)
	}
	next.LastError = p.openError(ticket.ID, lastError)
	next.Damaged = p.key.OpenJSON(label(ticket.ID, "target"), target, &next.Target) != nil || p.key.OpenJSON(label(ticket.ID, "event"), event, &next.Event) != nil
	return next, nil
}

func (p *Postgres) Save(ctx context.Context, ticket dispatch.Ticket, progress Progress) error {
	var lastError []byte
	if progress.LastError != "" {
		lastError = p.key.Seal(label(ticket.ID, "error"), []byte(progress.LastError))
	}
	return staleIfNoRows(p.pool.QueryRow(ctx, `
		WITH saved AS (
			UPDATE webhooks SET delivered = $3, dropped = $4, sent = $5, failing_since = $6, last_error = $7, due_at = CASE WHEN stored > $8 THEN due_at END
			WHERE `+holds+` RETURNING id
		), settled AS (
			DELETE FROM webhook_events USING saved WHERE webhook = id AND number = $8 - 1
		)
		SELECT FROM saved`,
		ticket.ID, ticket.Epoch, progress.Delivered, progress.Dropped, progress.Sent, zeronull.Timestamptz(progress.FailingSince), lastError, progress.settled()).Scan())
}

// Sweep deletes the hooks that have no event left, and no job or monitor to get one from.
func (p *Postgres) Sweep(ctx context.Context) error {
	_, err := p.pool.Exec(ctx, `
		DELETE FROM webhooks WHERE NOT `+hasWaiting+`
			AND NOT EXISTS (SELECT FROM jobs WHERE id = webhooks.id) AND NOT EXISTS (SELECT FROM monitors WHERE id = webhooks.id)`)
	return err
}

func staleIfNoRows(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrStale
	}
	return err
}
