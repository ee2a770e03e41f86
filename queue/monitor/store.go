package monitor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
)

const (
	// MaxActive bounds the monitors of one space.
	MaxActive = 100
	// keepCancelled is how many of a space's cancelled monitors keep their history.
	keepCancelled = 100
)

var (
	// ErrNotFound means that there is no such monitor, or none at that epoch.
	ErrNotFound = errors.New("no such monitor")
	// ErrTooMany means that the space has MaxActive monitors.
	ErrTooMany = errors.New("too many monitors")
)

// DamagedError reports that some stored part of a monitor is missing or was altered.
type DamagedError struct{ ID string }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("what is stored of monitor %s was altered and is refused: cancel it and set it again", e.ID)
}

// ErrorCode implements errcode.Coded.
func (*DamagedError) ErrorCode() errcode.Code { return errcode.CheckpointInvalid }

// Monitor is a monitor's record without its snapshot and history.
type Monitor struct {
	ID        string
	Space     string
	CreatedAt time.Time
	// Epoch identifies the next check. Only that check may write.
	Epoch int64
	// DueAt is nil once the monitor is cancelled.
	DueAt *time.Time
	// Due says that DueAt had come, by the database's clock, when the monitor was read.
	Due bool
	Terms
	Tally
	// Damage is set if Terms and Tally cannot be unsealed. They are then empty.
	Damage error
}

// Terms are what a monitor was set to do.
type Terms struct {
	Spec         crawl.Spec    `json:"spec"`
	EverySeconds int           `json:"every_seconds"`
	Grants       egress.Grants `json:"grants"`
	Limits       crawl.Limits  `json:"limits"`
	// Webhook is given to Create, and never read back. Hooked says that there was one.
	Webhook *webhook.Hook `json:"-"`
	Hooked  bool          `json:"hooked,omitempty"`
}

// Tally sums up a monitor's checks.
type Tally struct {
	Checks    int        `json:"checks"`
	CheckedAt *time.Time `json:"checked_at"`
	Pages     int        `json:"pages"`
	// FailedChecks counts the latest checks in a row that read no page, and FailedPages those that the last could not read.
	FailedChecks int `json:"failed_checks,omitempty"`
	FailedPages  int `json:"failed_pages,omitempty"`
	// Changes includes the changes that the history no longer holds, of which there are at least Forgotten.
	Changes   int `json:"changes"`
	Forgotten int `json:"forgotten,omitempty"`
	// Shelf names the kept pages that belong to the snapshot.
	Shelf string `json:"shelf,omitempty"`
	Note  string `json:"note,omitempty"`
	// Warnings are those of the last check.
	Warnings []review.Warning `json:"warnings,omitempty"`
}

// Store keeps monitors, sealed.
type Store struct {
	pool   *pgxpool.Pool
	key    *seal.Key
	pages  *archive.Postgres
	outbox *webhook.Postgres
}

// NewStore returns a Store on a migrated database.
func NewStore(pool *pgxpool.Pool, key *seal.Key, pages *archive.Postgres) *Store {
	return &Store{pool: pool, key: key, pages: pages, outbox: webhook.NewPostgres(pool, key)}
}

// LastShelf has the pages that m's snapshot was made from.
func (m Monitor) LastShelf() archive.Shelf {
	return archive.Shelf{Owner: m.Space, Holder: m.ID, Name: m.Shelf}
}

// NextShelf is for the pages of the check that m's epoch names.
func (m Monitor) NextShelf() archive.Shelf {
	return archive.Shelf{Owner: m.Space, Holder: m.ID, Name: fmt.Sprint(m.ID, "/", m.Epoch)}
}

func (m Monitor) label(part string) string { return "monitor/" + m.ID + "/" + part + "/" + m.Space }

// Create stores a monitor, unless that ID is stored already. It is due a period after its baseline, or at once.
func (s *Store) Create(ctx context.Context, id, space string, terms Terms, baseline Baseline) (Monitor, error) {
	m := Monitor{ID: id, Space: space, Tally: Tally{Pages: len(baseline.Pages), Shelf: baseline.job}}
	terms.Hooked = terms.Webhook != nil
	sealedTerms, termsErr := s.key.SealJSON(m.label("terms"), terms)
	tally, tallyErr := s.key.SealJSON(m.label("tally"), m.Tally)
	pages, pagesErr := s.key.SealJSON(m.label("pages"), baseline.Snapshot)
	if err := errors.Join(termsErr, tallyErr, pagesErr); err != nil {
		return m, err
	}
	err := dbretry.Transact(ctx, s.pool, func(tx pgx.Tx) error {
		created, err := tx.Exec(ctx, `
			WITH forgotten AS (
				DELETE FROM monitors WHERE id IN (SELECT id FROM monitors WHERE space = $2 AND due_at IS NULL ORDER BY created_at DESC OFFSET $8))
			INSERT INTO monitors (id, space, due_at, terms, tally, pages)
			SELECT $1, $2, greatest(now(), $3), $4, $5, $6 WHERE (SELECT count(due_at) FROM monitors WHERE space = $2) < $7 ON CONFLICT DO NOTHING`,
			m.ID, space, baseline.at.Add(time.Duration(terms.EverySeconds)*time.Second), sealedTerms, tally, pages, MaxActive, keepCancelled)
		if err != nil || created.RowsAffected() == 0 {
			return err
		}
		if m.Shelf != "" {
			err = s.pages.Inherit(ctx, tx, m.LastShelf())
		}
		if err == nil && terms.Hooked {
			err = s.outbox.Create(ctx, tx, id, space, webhook.Target{Hook: *terms.Webhook, Grants: terms.Grants}, nil)
		}
		return err
	})
	if err != nil {
		return m, err
	}
	if m, err = s.Get(ctx, id); errors.Is(err, ErrNotFound) {
		return m, ErrTooMany
	}
	return m, err
}

func (s *Store) query(ctx context.Context, rest string, args ...any) ([]Monitor, error) {
	rows, _ := s.pool.Query(ctx, `SELECT id, space, created_at, epoch, due_at, (due_at <= now()) IS TRUE, terms, tally FROM monitors `+rest, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Monitor, err error) {
		var terms, tally []byte
		if err := row.Scan(&m.ID, &m.Space, &m.CreatedAt, &m.Epoch, &m.DueAt, &m.Due, &terms, &tally); err != nil {
			return m, err
		}
		if s.key.OpenJSON(m.label("terms"), terms, &m.Terms) != nil || s.key.OpenJSON(m.label("tally"), tally, &m.Tally) != nil {
			m.Damage = &DamagedError{m.ID}
		}
		return m, nil
	})
}

// Get returns one monitor.
func (s *Store) Get(ctx context.Context, id string) (Monitor, error) {
	if !ledger.WellFormed(id) {
		return Monitor{}, ErrNotFound
	}
	found, err := s.query(ctx, `WHERE id = $1`, id)
	if err != nil {
		return Monitor{}, err
	}
	if len(found) == 0 {
		return Monitor{}, ErrNotFound
	}
	return found[0], nil
}

// List returns the monitors of a space, or of all, newest first.
func (s *Store) List(ctx context.Context, space string, offset, limit int) ([]Monitor, error) {
	return s.query(ctx, `WHERE $1 = '' OR space = $1 ORDER BY created_at DESC, id OFFSET $2 LIMIT $3`, space, offset, limit)
}

// Overdue returns the monitors whose checks were due more than slack ago.
func (s *Store) Overdue(ctx context.Context, slack time.Duration) ([]Monitor, error) {
	return s.query(ctx, `WHERE due_at < now() - $1::interval`, slack)
}

// CountActive counts the monitors that are not cancelled.
func (s *Store) CountActive(ctx context.Context) (count int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT count(due_at) FROM monitors`).Scan(&count)
	return count, err
}

// Postpone gives up m's check, and returns m with the next one due after delay.
func (s *Store) Postpone(ctx context.Context, m Monitor, delay time.Duration) (Monitor, error) {
	err := s.pool.QueryRow(ctx, `UPDATE monitors SET epoch = epoch + 1, due_at = now() + $3 WHERE id = $1 AND epoch = $2 RETURNING epoch, due_at, due_at <= now()`,
		m.ID, m.Epoch, delay).Scan(&m.Epoch, &m.DueAt, &m.Due)
	return m, notFoundIfNoRows(err)
}

// Hasten asks for a check that starts after now, and returns the monitor as it then is. If a check is due already it
// may be under way, so the new one follows it. Otherwise the new one is due, and needs a ticket.
func (s *Store) Hasten(ctx context.Context, m Monitor) (_ Monitor, follows bool, err error) {
	var tally []byte
	err = s.pool.QueryRow(ctx, `
		UPDATE monitors SET check_again = due_at <= now(), epoch = epoch + (due_at > now())::int, due_at = least(due_at, now())
		WHERE id = $1 AND due_at IS NOT NULL RETURNING epoch, due_at, check_again, tally`, m.ID).Scan(&m.Epoch, &m.DueAt, &follows, &tally)
	if m.Due = true; err == nil && s.key.OpenJSON(m.label("tally"), tally, &m.Tally) != nil {
		err = &DamagedError{m.ID}
	}
	return m, follows, notFoundIfNoRows(err)
}

// Cancel stops a monitor for good, and interrupts any check under way. The history stays, and the kept pages go.
func (s *Store) Cancel(ctx context.Context, id string) error {
	return dbretry.Transact(ctx, s.pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE monitors SET epoch = epoch + 1, due_at = NULL, pages = NULL WHERE id = $1 RETURNING pg_notify($2, $3)`,
			id, ledger.Channel, ledger.Deletion(id).Payload())
		if err != nil {
			return err
		}
		return s.pages.Delete(ctx, tx, id)
	})
}

// DeleteAll cancels a space's monitors and removes their histories.
func (s *Store) DeleteAll(ctx context.Context, space string) error {
	rows, _ := s.pool.Query(ctx, `SELECT id FROM monitors WHERE space = $1 AND due_at IS NOT NULL`, space)
	active, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, id := range active {
		err = errors.Join(err, s.Cancel(ctx, id))
	}
	if err == nil {
		_, err = s.pool.Exec(ctx, `DELETE FROM monitors WHERE space = $1`, space)
	}
	return err
}

func notFoundIfNoRows(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
