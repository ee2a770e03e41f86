package fleet

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/crawl/pace"
)

// claimLife lets a busy process miss a few renewals and keep its slots.
const claimLife = 6 * pace.RenewEvery

// Share implements pace.Peers. It makes no query when this is the only process.
func (m *Member) Share(ctx context.Context, host string, claim pace.Claim) (share pace.Share, err error) {
	if m.Size() <= 1 {
		return share, nil
	}
	digest := m.Key.Digest(host)
	// A batch is one transaction and one round trip, so a frozen process holds no lock.
	var batch pgx.Batch
	batch.Queue(`SELECT pg_advisory_xact_lock(hashtextextended(encode($1, 'hex'), 0))`, digest)
	batch.Queue(`
		INSERT INTO host_claims VALUES ($1, $2, $3, clock_timestamp() + $4, clock_timestamp() + $5)
		ON CONFLICT (host, process) DO UPDATE SET (slots, rest_until, expires_at) = (excluded.slots, excluded.rest_until, excluded.expires_at)`,
		digest, m.ID, claim.Slots, claim.Rest, claimLife)
	batch.Queue(`
		SELECT count(*), coalesce(sum(slots), 0), greatest(max(rest_until) - clock_timestamp(), '0')
		FROM host_claims WHERE host = $1 AND process <> $2 AND expires_at > clock_timestamp()`, digest, m.ID,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&share.Others, &share.Taken, &share.Rest) })
	err = m.Pool.SendBatch(ctx, &batch).Close()
	return share, err
}

// Leave implements pace.Peers.
func (m *Member) Leave(ctx context.Context, host string) error {
	if m.Size() <= 1 {
		return nil
	}
	_, err := m.Pool.Exec(ctx, `DELETE FROM host_claims WHERE host = $1 AND process = $2`, m.Key.Digest(host), m.ID)
	return err
}

// SweepClaims removes the lapsed claims that dead processes left.
func (m *Member) SweepClaims(ctx context.Context) error {
	_, err := m.Pool.Exec(ctx, `DELETE FROM host_claims WHERE expires_at < now()`)
	return err
}
