// Package fleet knows which processes share a database. Each holds a lease,
// timed by the database's clock, and an advisory lock that lasts exactly as
// long as its connection.
package fleet

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/seal"
)

// Joined is the payload with which a new process announces itself.
const Joined = "joined"

// Config describes this process.
type Config struct {
	Pool  *pgxpool.Pool
	Key   *seal.Key
	Guard *egress.Guard
	// Serves is true for `serve`.
	Serves bool
	// Ports are this process's own. Every process's guard forbids them.
	Ports []int
	// Lease is how long a process may be silent before it is taken for dead.
	Lease time.Duration
}

// Member is this process's place in the fleet.
type Member struct {
	ID string
	Config

	// steadySince and renewedAt belong to the goroutine that calls Renew and Reap.
	steadySince, renewedAt time.Time

	mu        sync.Mutex
	size      int
	forbidden []func()
}

// New returns a member that joins with its first Renew.
func New(config Config) *Member {
	return &Member{ID: strings.ToLower(rand.Text()[:16]), Config: config}
}

// Lock marks this process as alive for as long as conn lasts.
func (m *Member) Lock(ctx context.Context, conn *pgx.Conn) error {
	// Shared, since the server may not yet have noticed that an earlier connection is gone.
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared(hashtextextended($1, 0))`, m.ID)
	return err
}

// Renew extends this process's lease. Call it several times per lease period.
func (m *Member) Renew(ctx context.Context) error {
	_, err := m.Pool.Exec(ctx, `
		INSERT INTO processes VALUES ($1, $2, coalesce($3::integer[], '{}'), now() + $4)
		ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until`, m.ID, m.Serves, m.Ports, m.Lease)
	now := time.Now().Round(0) // the wall clock, which also runs while a laptop sleeps
	if err != nil || now.Sub(m.renewedAt) > m.Lease/2 {
		m.steadySince = now
	}
	if err == nil {
		m.renewedAt = now
	}
	return err
}

// Reap removes the processes whose leases ran out, and reports whether there were any. After the database has been down
// every lease has run out, so a member first gives the others half a lease in which to renew.
func (m *Member) Reap(ctx context.Context) (bool, error) {
	if time.Since(m.steadySince) < m.Lease/2 {
		return false, nil
	}
	reaped, err := m.Pool.Exec(ctx, `DELETE FROM processes WHERE lease_until < now() AND id <> $1`, m.ID)
	return reaped.RowsAffected() > 0, err
}

// ReapPredecessors removes the processes whose connections are gone, without waiting for their leases to end.
// It is for a process that is starting. A worker never removes a server, since that would pause the jobs of one
// that is only reconnecting.
func (m *Member) ReapPredecessors(ctx context.Context) error {
	_, err := m.Pool.Exec(ctx, `
		DELETE FROM processes
		WHERE id <> $1 AND ($2 OR NOT serves) AND pg_try_advisory_xact_lock(hashtextextended(id, 0))`, m.ID, m.Serves)
	return err
}

// Roster returns the IDs of the living processes, and forbids their ports.
func (m *Member) Roster(ctx context.Context) ([]string, error) {
	var ids []string
	var forbidden []func()
	var id string
	var ports []int
	rows, _ := m.Pool.Query(ctx, `SELECT id, ports FROM processes`)
	_, err := pgx.ForEachRow(rows, []any{&id, &ports}, func() error {
		ids = append(ids, id)
		for _, port := range ports {
			forbidden = append(forbidden, m.Guard.Forbid(port))
		}
		return nil
	})
	if err == nil {
		m.mu.Lock()
		m.size, m.forbidden, forbidden = len(ids), forbidden, m.forbidden
		m.mu.Unlock()
	}
	for _, undo := range forbidden {
		undo()
	}
	return ids, err
}

// Size is how many processes the last Roster found.
func (m *Member) Size() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.size
}

// Resign gives up the lease.
func (m *Member) Resign(ctx context.Context) error {
	m.mu.Lock()
	for _, undo := range m.forbidden {
		undo()
	}
	m.mu.Unlock()
	_, err := m.Pool.Exec(ctx, `DELETE FROM processes WHERE id = $1`, m.ID)
	return err
}
