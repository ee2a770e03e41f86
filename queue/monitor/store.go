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
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/schema/errcode"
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
}

// Tally sums up a monitor's checks.
type Tally struct {
	Checks    int        `json:"checks"`
	CheckedAt *time.Time `json:"checked_at"`
	Pages     int        `json:"pages"`
	// Changes includes the changes that the history no longer holds.
	Changes int    `json:"changes"`
	Note    string `json:"note,omitempty"`
}

// Store keeps monitors, sealed.
type Store struct {
	pool *pgxpool.Pool
	key  *seal.Key
}

// NewStore returns a Store on a migrated database.
func NewStore(pool *pgxpool.Pool, key *seal.Key) *Store { return &Store{pool: pool, key: key} }

func (m Monitor) label(part string) string { return "monitor/" + m.ID + "/" + part + "/" + m.Space }

// Create stores a monitor that is due at once, unless that ID is stored already.
func (s *Store) Create(ctx context.Context, id, space string, terms Terms) (Monitor, error) {
	m := Monitor{ID: id, Space: space}
	sealedTerms, err := s.key.SealJSON(m.label("terms"), terms)
	if err != nil {
		return m, err
	}
	_, err = s.pool.Exec(ctx, `
		WITH forgotten AS (
			DELETE FROM monitors WHERE id IN (SELECT id FROM monitors WHERE space = $2 AND due_at IS NULL ORDER BY created_at DESC OFFSET $6))
		INSERT INTO monitors (id, space, due_at, terms, tally)
		SELECT $1, $2, now(), $3, $4 WHERE (SELECT count(due_at) FROM monitors WHERE space = $2) < $5 ON CONFLICT DO NOTHING`,
		m.ID, space, sealedTerms, s.key.Seal(m.label("tally"), []byte("{}")), MaxActive, keepCancelled)
	if err != nil {
		return m, err
	}
	if m, err = s.Get(ctx, id); errors.Is(err, ErrNotFound) {
		return m, ErrTooMany
	}
	return m, err
}

func (s *Store) query(ctx context.Context, rest string, args ...any) ([]Monitor, error) {
	rows, _ := s.pool.Query(ctx, `SELECT id, space, created_at, epoch, due_at, terms, tally FROM monitors `+rest, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Monitor, err error) {
		var terms, tally []byte
		if err := row.Scan(&m.ID, &m.Space, &m.CreatedAt, &m.Epoch, &m.DueAt, &terms, &tally); err != nil {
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
	err := s.pool.QueryRow(ctx, `UPDATE monitors SET epoch = epoch + 1, due_at = now() + $3 WHERE id = $1 AND epoch = $2 RETURNING epoch, due_at`,
		m.ID, m.Epoch, delay).Scan(&m.Epoch, &m.DueAt)
	return m, notFoundIfNoRows(err)
}

// Cancel stops a monitor for good, and interrupts any check under way. The history stays.
func (s *Store) Cancel(ctx context.Context, id string) error {
	_, err := s.pool.Exec(ctx, `UPDATE monitors SET epoch = epoch + 1, due_at = NULL, pages = NULL WHERE id = $1 RETURNING pg_notify($2, $3)`,
		id, ledger.Channel, ledger.Deletion(id).Payload())
	return err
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
