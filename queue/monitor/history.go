package monitor

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// KeepChanges is the length of a history. It holds one check in which every page of a crawl changed, at
// the default max_crawl_pages.
const KeepChanges = 5000

// FirstChange is the number of the oldest change that the history still holds.
func (t Tally) FirstChange() int { return max(t.Changes-KeepChanges, 0) }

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

// commitCheck is one statement, so the changes and the new snapshot are stored together or not at all. The next check
// keeps to the schedule, unless this one was more than half a period late.
const commitCheck = `
	WITH monitor AS (
		UPDATE monitors SET epoch = epoch + 1, tally = @tally, pages = coalesce(@pages, pages),
			due_at = CASE WHEN due_at + @every::interval / 2 > now() THEN due_at ELSE now() END + @every
		WHERE id = @id AND epoch = @epoch RETURNING epoch, due_at
	), added AS (
		INSERT INTO monitor_changes SELECT @id, change.* FROM monitor, unnest(@numbers::bigint[], @changes::bytea[]) AS change
	), forgotten AS (
		DELETE FROM monitor_changes WHERE monitor = @id AND number < @first AND EXISTS (SELECT FROM monitor)
	)
	SELECT epoch, due_at FROM monitor`

// Commit records the check that m's epoch names, and returns m with the next
// one due. An outcome with an empty snapshot leaves the stored one as it is.
func (s *Store) Commit(ctx context.Context, m Monitor, outcome Outcome) (_ Monitor, err error) {
	now, first := time.Now().UTC(), m.Changes
	m.Checks, m.CheckedAt, m.Changes, m.Note = m.Checks+1, &now, first+len(outcome.Changes), outcome.Note
	var pages []byte
	if outcome.Snapshot.Pages != nil || outcome.Snapshot.Closers != nil {
		m.Pages = len(outcome.Snapshot.Pages)
		if pages, err = s.key.SealJSON(m.label("pages"), outcome.Snapshot); err != nil {
			return m, err
		}
	}
	var numbers []int
	var changes [][]byte
	for number := max(first, m.FirstChange()); number < m.Changes; number++ {
		sealed, err := s.key.SealJSON(m.changeLabel(number), outcome.Changes[number-first])
		if err != nil {
			return m, err
		}
		numbers, changes = append(numbers, number), append(changes, sealed)
	}
	tally, err := s.key.SealJSON(m.label("tally"), m.Tally)
	if err != nil {
		return m, err
	}
	err = s.pool.QueryRow(ctx, commitCheck, pgx.NamedArgs{
		"id": m.ID, "epoch": m.Epoch, "every": time.Duration(m.EverySeconds) * time.Second,
		"tally": tally, "pages": pages, "numbers": numbers, "changes": changes, "first": m.FirstChange(),
	}).Scan(&m.Epoch, &m.DueAt)
	return m, notFoundIfNoRows(err)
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
