package archive

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/seal"
)

// Postgres is the archive of saved jobs and monitors. Locks are taken in this order: a job or monitor, its space, shelves
// by their IDs, and the space's total.
type Postgres struct {
	pool *pgxpool.Pool
	key  *seal.Key
	room Room
}

// Room tells how much may be kept, afresh at each call.
type Room struct {
	Bytes func() int64
	// DiskLow, if set, reports that the database's disk has room only for what must be stored.
	DiskLow func() bool
}

// NewPostgres returns the archive of a migrated database.
func NewPostgres(pool *pgxpool.Pool, key *seal.Key, room Room) *Postgres {
	return &Postgres{pool: pool, key: key, room: room}
}

// The labels name the space, so that nothing can be moved to another, and not the holder, so that a copy opens.
func segmentLabel(space, shelf string, number int) string {
	return fmt.Sprintf("kept/segment/%s/%d/%s", shelf, number, space)
}

func pieceLabel(space string, volume int64, number int) string {
	return fmt.Sprintf("kept/piece/%d/%d/%s", volume, number, space)
}

func (p *Postgres) addressIn(space string) func(url string) int64 {
	return func(url string) int64 {
		return int64(binary.BigEndian.Uint64(p.key.Digest("kept/" + url + " " + space)))
	}
}

// openShelf makes no shelf for a holder that is being deleted. Pages that the holder has from a login mark the new shelf
// too, since it will point at them.
const openShelf = `
	WITH job AS (
		SELECT FROM jobs WHERE id = $3 FOR KEY SHARE
	), monitor AS (
		SELECT FROM monitors WHERE id = $3 AND due_at IS NOT NULL FOR SHARE
	)
	INSERT INTO shelves (id, space, holder, name, login)
	SELECT $1, $2, $3, $4, $5 OR EXISTS (SELECT FROM shelves WHERE holder = $3 AND login AND segments > 0)
	WHERE EXISTS (SELECT FROM job) OR EXISTS (SELECT FROM monitor)
	ON CONFLICT (holder, name) DO UPDATE SET login = shelves.login OR excluded.login
	RETURNING gap`

// Create makes a new job's shelf, in the transaction that makes the job.
func (p *Postgres) Create(ctx context.Context, tx pgx.Tx, shelf Shelf) error {
	_, err := tx.Exec(ctx, openShelf, rand.Int64(), shelf.Owner, shelf.Holder, shelf.Name, false)
	return err
}

func (p *Postgres) Open(ctx context.Context, shelf Shelf, login bool) (gap Gap, err error) {
	err = p.pool.QueryRow(ctx, openShelf, rand.Int64(), shelf.Owner, shelf.Holder, shelf.Name, login).Scan(&gap)
	if errors.Is(err, pgx.ErrNoRows) {
		return Dropped, nil
	}
	return gap, err
}

func (p *Postgres) Close(ctx context.Context, shelf Shelf, why Gap) error {
	_, err := p.pool.Exec(ctx, `UPDATE shelves SET gap = $3 WHERE holder = $1 AND name = $2 AND gap = ''`, shelf.Holder, shelf.Name, why)
	return err
}

// segmentBytes is what a row of kept_segments is charged.
const segmentBytes = `(octet_length(sealed) + 8 * cardinality(addresses))`

// PutClauses are the end of a WITH list that adds a batch, if the clause named written before them gave a row. So a
// checkpoint and its pages are one statement. Prepare gives their arguments.
const PutClauses = `
	shelf AS (
		UPDATE shelves SET segments = segments + 1, pages = pages + @kept_pages, newest = greatest(newest, @kept_newest)
		WHERE id = @kept_shelf AND segments = @kept_number AND gap = '' AND EXISTS (SELECT FROM written)
		RETURNING id, space
	), kept_segment AS (
		INSERT INTO kept_segments SELECT id, @kept_number, @kept_newest, @kept_addresses, @kept_volumes, @kept_segment FROM shelf
	), kept_piece AS (
		INSERT INTO kept_pieces SELECT piece.* FROM shelf, unnest(@piece_volumes::bigint[], @piece_numbers::bigint[], @pieces::bytea[]) AS piece
	), kept_total AS (
		INSERT INTO kept_totals SELECT space, @kept_bytes FROM shelf ON CONFLICT (space) DO UPDATE SET bytes = kept_totals.bytes + excluded.bytes
	)`

// Prepare makes room for a batch and seals it. If the batch is empty, or the shelf is closed, the arguments add nothing.
func (p *Postgres) Prepare(ctx context.Context, shelf Shelf, batch kept.Batch) (_ pgx.NamedArgs, gap Gap, err error) {
	if batch.Empty() {
		return pgx.NamedArgs{}, "", nil
	}
	var id int64
	var number int
	err = p.pool.QueryRow(ctx, `SELECT id, segments, gap FROM shelves WHERE holder = $1 AND name = $2`, shelf.Holder, shelf.Name).Scan(&id, &number, &gap)
	if errors.Is(err, pgx.ErrNoRows) {
		return pgx.NamedArgs{}, Dropped, nil
	}
	if err != nil || gap != "" {
		return pgx.NamedArgs{}, gap, err
	}
	segment := p.key.Seal(segmentLabel(shelf.Owner, shelf.Name, number), batch.Segment)
	size := int64(len(segment) + addressBytes*len(batch.Keys))
	var volumes []int64
	var numbers []int
	var pieces [][]byte
	for _, piece := range batch.Pieces {
		sealed := p.key.Seal(pieceLabel(shelf.Owner, piece.Volume, piece.Number), piece.Packed)
		volumes, numbers, pieces = append(volumes, piece.Volume), append(numbers, piece.Number), append(pieces, sealed)
		size += int64(len(sealed))
	}
	if gap, err = p.makeRoom(ctx, size); gap != "" {
		err = p.Close(ctx, shelf, gap)
	}
	if err != nil || gap != "" {
		return pgx.NamedArgs{}, gap, err
	}
	return pgx.NamedArgs{
		"kept_shelf": id, "kept_number": number, "kept_pages": batch.Pages, "kept_newest": batch.Newest, "kept_bytes": size, "kept_segment": segment,
		"kept_addresses": addressesOf(batch.Keys, p.addressIn(shelf.Owner)), "kept_volumes": append([]int64{}, batch.Volumes...),
		"piece_volumes": volumes, "piece_numbers": numbers, "pieces": pieces,
	}, "", nil
}

// Put adds a batch that belongs to no checkpoint.
func (p *Postgres) Put(ctx context.Context, shelf Shelf, batch kept.Batch) (Gap, error) {
	args, gap, err := p.Prepare(ctx, shelf, batch)
	if err == nil && len(args) > 0 {
		_, err = p.pool.Exec(ctx, `WITH written AS (SELECT), `+PutClauses+` SELECT`, args)
	}
	return gap, err
}

// makeRoom returns why that many more bytes cannot be kept, if they cannot.
func (p *Postgres) makeRoom(ctx context.Context, size int64) (Gap, error) {
	if p.room.DiskLow != nil && p.room.DiskLow() {
		return DiskFull, nil
	}
	if fits, err := p.evictDownTo(ctx, p.room.Bytes()-size); err != nil || fits {
		return "", err
	}
	return Full, nil
}

// Trim drops the pages of ended jobs until the archive is within a bound that the owner has lowered.
func (p *Postgres) Trim(ctx context.Context) error {
	_, err := p.evictDownTo(ctx, p.room.Bytes())
	return err
}

func (p *Postgres) evictDownTo(ctx context.Context, bytes int64) (fits bool, err error) {
	for bytes >= 0 {
		var oldest *string
		err := p.pool.QueryRow(ctx, `
			SELECT coalesce(sum(bytes), 0) <= $1, (SELECT holder FROM shelves WHERE ended_at IS NOT NULL ORDER BY ended_at LIMIT 1) FROM kept_totals`,
			bytes).Scan(&fits, &oldest)
		if err != nil || fits || oldest == nil {
			return fits, err
		}
		if _, err := p.drop(ctx, Evicted, `holder = $1`, *oldest); err != nil {
			return false, err
		}
	}
	return false, nil
}

// Usage tells what the pages take in all, and for each holder that has any.
func (p *Postgres) Usage(ctx context.Context) (total int64, holders []Holding, err error) {
	if err := p.pool.QueryRow(ctx, `SELECT coalesce(sum(bytes), 0) FROM kept_totals`).Scan(&total); err != nil {
		return 0, nil, err
	}
	rows, _ := p.pool.Query(ctx, `
		WITH held AS (
			SELECT holder, volumes, `+segmentBytes+` AS bytes FROM shelves JOIN kept_segments ON shelf = id
		), parts AS (
			SELECT holder, bytes FROM held
			UNION ALL
			SELECT holder, octet_length(sealed) FROM (SELECT DISTINCT holder, unnest(volumes) AS volume FROM held) AS used JOIN kept_pieces USING (volume)
		)
		SELECT holder, space, pages, bytes
		FROM (SELECT holder, sum(bytes)::bigint AS bytes FROM parts GROUP BY holder) AS sizes
		JOIN (SELECT holder, space, max(pages) AS pages FROM shelves GROUP BY holder, space) AS counts USING (holder)`)
	holders, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Holding])
	return total, holders, err
}
