package archive

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/dbretry"
)

// postgresSource is the kept.Source of some of a space's segments. It waits for a database that is restarting.
type postgresSource struct {
	*Postgres
	space string
	list  func(context.Context) ([]kept.Listing, error)
}

func (p *Postgres) Source(shelf Shelf) kept.Source {
	return postgresSource{p, shelf.Owner, func(ctx context.Context) (listings []kept.Listing, err error) {
		var count int
		var number *int
		var listing kept.Listing
		rows, _ := p.pool.Query(ctx, `
			SELECT id, segments, number, addresses FROM shelves LEFT JOIN kept_segments ON shelf = id WHERE holder = $1 AND name = $2 ORDER BY number`,
			shelf.Holder, shelf.Name)
		_, err = pgx.ForEachRow(rows, []any{&listing.Shelf, &count, &number, &listing.Addresses}, func() error {
			if number != nil {
				listing.Number = len(listings)
				listings = append(listings, listing)
			}
			return nil
		})
		if err == nil && len(listings) != count {
			return nil, kept.ErrDamaged
		}
		return listings, err
	}}
}

// Recent reads what a space has kept since a time. With urls, it may leave out all other pages.
func (p *Postgres) Recent(space string, since time.Time, urls []string) kept.Source {
	return postgresSource{p, space, func(ctx context.Context) ([]kept.Listing, error) {
		rows, _ := p.pool.Query(ctx, `
			SELECT id, number, addresses FROM shelves JOIN kept_segments AS segment ON shelf = id
			WHERE space = $1 AND shelves.newest >= $2 AND segment.newest >= $2 AND (cardinality($3::bigint[]) = 0 OR addresses && $3)
			ORDER BY segment.newest`, space, since, addressesOf(keysOf(urls), p.addressIn(space)))
		return pgx.CollectRows(rows, pgx.RowToStructByPos[kept.Listing])
	}}
}

func (s postgresSource) Address(url string) int64 { return s.addressIn(s.space)(url) }

func (s postgresSource) Segments(ctx context.Context) ([]kept.Listing, error) {
	return dbretry.UntilCancelled(ctx, func() ([]kept.Listing, error) { return s.list(ctx) })
}

// Segment joins the shelf, which tells a segment that was dropped from one that is missing. So does Volume.
func (s postgresSource) Segment(ctx context.Context, id kept.SegmentID) ([]byte, error) {
	return dbretry.UntilCancelled(ctx, func() ([]byte, error) {
		var name string
		var sealed []byte
		err := s.pool.QueryRow(ctx, `SELECT name, sealed FROM shelves LEFT JOIN kept_segments ON shelf = id AND number = $2 WHERE id = $1 AND segments > 0`,
			id.Shelf, id.Number).Scan(&name, &sealed)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil, kept.ErrDropped
		} else if err != nil {
			return nil, err
		}
		return s.open(segmentLabel(s.space, name, id.Number), sealed)
	})
}

func (s postgresSource) Volume(ctx context.Context, id kept.SegmentID, volume int64) ([]byte, error) {
	return dbretry.UntilCancelled(ctx, func() (packed []byte, err error) {
		var sealed []byte
		pieces := 0
		rows, _ := s.pool.Query(ctx, `SELECT sealed FROM shelves LEFT JOIN kept_pieces ON volume = $2 WHERE id = $1 AND segments > 0 ORDER BY number`, id.Shelf, volume)
		_, err = pgx.ForEachRow(rows, []any{&sealed}, func() error {
			piece, err := s.open(pieceLabel(s.space, volume, pieces), sealed)
			packed, pieces = append(packed, piece...), pieces+1
			return err
		})
		if err == nil && pieces == 0 {
			return nil, kept.ErrDropped
		}
		return packed, err
	})
}

func (s postgresSource) open(label string, sealed []byte) ([]byte, error) {
	plain, err := s.key.Open(label, sealed)
	if err != nil {
		return nil, kept.ErrDamaged
	}
	return plain, nil
}
