package monitor

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// KeepChanges is the length of a history. It holds one check in which every page of a crawl changed, at
// the default max_crawl_pages.
const KeepChanges = 5000

// keepChangeBytes bounds a history as it is stored, since a change holds a row of any size.
const keepChangeBytes = 64 << 20

// FirstChange is the number of the oldest change that the history still holds.
func (t Tally) FirstChange() int { return max(t.Changes-KeepChanges, t.Forgotten) }

func (m Monitor) changeLabel(number int) string { return m.label("change/" + strconv.Itoa(number)) }

// Snapshot returns what m's last check left.
func (s *Store) Snapshot(ctx context.Context, m Monitor) (snapshot Snapshot, err error) {
	var sealed []byte
	if err := s.pool.QueryRow(ctx, `SELECT pages FROM monitors WHERE id = $1 AND epoch = $2`, m.ID, m.Epoch).Scan(&sealed); err != nil {
		return snapshot, notFoundIfNoRows(err)
	}
	if (sealed != nil || m.Pages > 0) && s.key.OpenJSON(m.label("pages"), sealed, &snapshot) != nil {
		return snapshot, &DamagedError{m.ID}
	}
	return snapshot, nil
}

// Commit records the check that m's epoch names, and returns m with the next one due. The changes, their events, the
// snapshot and the choice of kept pages are stored together or not at all. An outcome with an empty snapshot leaves the stored one as it is.
func (s *Store) Commit(ctx context.Context, m Monitor, outcome Outcome) (_ Monitor, err error) {
	now, first := time.Now().UTC(), m.Changes
	m.Warnings, m.FailedPages = outcome.Warnings, outcome.FailedPages
	if m.FailedChecks++; !outcome.Failed {
		m.FailedChecks = 0
	}
	m.Checks, m.CheckedAt, m.Changes, m.Note = m.Checks+1, &now, first+len(outcome.Changes), outcome.Note
	var pages []byte
	if outcome.Snapshot.Pages != nil || outcome.Snapshot.Closers != nil {
		m.Pages = len(outcome.Snapshot.Pages)
		if pages, err = s.key.SealJSON(m.label("pages"), outcome.Snapshot); err != nil {
			return m, err
		}
	}
	if outcome.Fresh {
		m.Shelf = m.NextShelf().Name
	}
	changes, err := s.sealChanges(m, outcome.Changes[max(0, m.FirstChange()-first):])
	if err != nil {
		return m, err
	}
	events, err := m.announce(first, outcome.Changes)
	if err != nil {
		return m, err
	}
	err = dbretry.Transact(ctx, s.pool, func(tx pgx.Tx) error {
		// The next check keeps to the schedule, unless this one was more than half a period late.
		err := tx.QueryRow(ctx, `
			UPDATE monitors SET epoch = epoch + 1, pages = coalesce($3, pages), check_again = NULL,
				due_at = CASE WHEN check_again THEN now() WHEN due_at + $4::interval / 2 > now() THEN due_at + $4 ELSE now() + $4 END
			WHERE id = $1 AND epoch = $2 RETURNING epoch, due_at, due_at <= now()`,
			m.ID, m.Epoch, pages, time.Duration(m.EverySeconds)*time.Second).Scan(&m.Epoch, &m.DueAt, &m.Due)
		if err == nil && len(changes) > 0 {
			m.Forgotten, err = addChanges(ctx, tx, m, changes)
		}
		if err == nil {
			err = s.outbox.Add(ctx, tx, m.ID, events)
		}
		if err != nil {
			return err
		}
		tally, err := s.key.SealJSON(m.label("tally"), m.Tally)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE monitors SET tally = $2 WHERE id = $1`, m.ID, tally); err != nil {
			return err
		}
		return s.pages.DeleteOthers(ctx, tx, m.ID, m.Shelf)
	})
	return m, notFoundIfNoRows(err)
}

// announce returns the events for m's webhook, of changes that are numbered from first.
func (m Monitor) announce(first int, changes []Change) (events []webhook.Event, err error) {
	if !m.Hooked {
		return nil, nil
	}
	encoded := make([][]byte, len(changes))
	for i, change := range changes {
		if encoded[i], err = json.Marshal(change); err != nil {
			return nil, err
		}
	}
	for at, batch := range webhook.Batches(encoded) {
		events = append(events, webhook.NewEvent(webhook.MonitorChanged, map[string]any{"monitor": m.ID, "offset": first + at, "changes": batch}))
	}
	return events, nil
}

// sealChanges takes the last of m's changes.
func (s *Store) sealChanges(m Monitor, changes []Change) (sealed [][]byte, err error) {
	sealed = make([][]byte, len(changes))
	for i, change := range changes {
		if sealed[i], err = s.key.SealJSON(m.changeLabel(m.Changes-len(changes)+i), change); err != nil {
			return nil, err
		}
	}
	return sealed, nil
}

// addChanges stores the last of m's changes, deletes those that no longer fit, and returns the number of the first left.
func addChanges(ctx context.Context, tx pgx.Tx, m Monitor, sealed [][]byte) (first int, err error) {
	_, err = tx.Exec(ctx, `INSERT INTO monitor_changes SELECT $1, $2 + place - 1, sealed FROM unnest($3::bytea[]) WITH ORDINALITY AS change (sealed, place)`,
		m.ID, m.Changes-len(sealed), sealed)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, `
		WITH fitting AS (
			SELECT min(number) AS first
			FROM (SELECT number, sum(octet_length(sealed)) OVER (ORDER BY number DESC) AS bytes FROM monitor_changes WHERE monitor = $1) AS history
			WHERE number >= $2 AND bytes <= $3
		), forgotten AS (
			DELETE FROM monitor_changes USING fitting WHERE monitor = $1 AND number < first
		)
		SELECT first FROM fitting`, m.ID, m.FirstChange(), keepChangeBytes).Scan(&first)
	return first, err
}

// Changes returns m's changes numbered [from, to), oldest first. It stops at maxBytes of JSON, but
// never before the first change.
func (s *Store) Changes(ctx context.Context, m Monitor, from, to, maxBytes int) ([]Change, error) {
	changes := []Change{}
	rows, _ := s.pool.Query(ctx, `SELECT sealed FROM monitor_changes WHERE monitor = $1 AND number >= $2 AND number < $3 ORDER BY number`, m.ID, from, to)
	stored, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
	if err != nil {
		return nil, err
	}
	if len(stored) < to-from {
		return nil, &DamagedError{m.ID}
	}
	for i, sealed := range stored {
		var change Change
		plain, err := s.key.Open(m.changeLabel(from+i), sealed)
		if err != nil || json.Unmarshal(plain, &change) != nil {
			return nil, &DamagedError{m.ID}
		}
		if maxBytes -= len(plain); maxBytes < 0 && i > 0 {
			break
		}
		changes = append(changes, change)
	}
	return changes, nil
}
