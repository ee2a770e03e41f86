package dbretry_test

import (
	"context"
	"io"
	"math"
	"net"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/dbretry"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// shortConn ends once it has read the bytes that are left.
type shortConn struct {
	net.Conn
	left int
}

func (c *shortConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.Conn.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}

// connectFor returns a connection that is lost after that many more bytes from Postgres.
func connectFor(t *testing.T, url string, bytes int) *pgx.Conn {
	config, err := pgx.ParseConfig(url)
	require.NoError(t, err)
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return &shortConn{conn, math.MaxInt}, err
	}
	conn, err := pgx.ConnectConfig(t.Context(), config)
	require.NoError(t, err)
	conn.PgConn().Conn().(*shortConn).left = bytes
	return conn
}

func TestAConnectionLostAtAnyByteIsAnOutage(t *testing.T) {
	url, ctx := pgtest.URL(t), t.Context()
	const query = "SELECT generate_series(1, $1::int)"
	for name, exchange := range map[string]func(*pgx.Conn) error{
		"rows": func(conn *pgx.Conn) error {
			rows, _ := conn.Query(ctx, query, 2)
			_, err := pgx.CollectRows(rows, pgx.RowTo[int])
			return err
		},
		"batch": func(conn *pgx.Conn) error {
			var batch pgx.Batch
			batch.Queue(query, 1)
			batch.Queue(query, 1)
			return conn.SendBatch(ctx, &batch).Close()
		},
		"transaction": func(conn *pgx.Conn) error {
			return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
				_, err := tx.Exec(ctx, query, 1)
				return err
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			for bytes := 0; ; bytes++ {
				conn := connectFor(t, url, bytes)
				err := exchange(conn)
				_ = conn.Close(ctx)
				if err == nil {
					require.Positive(t, bytes)
					return
				}
				require.True(t, dbretry.Transient(err), "after %d bytes: %v", bytes, err)
			}
		})
	}
}

func TestAFaultyStatementIsNoOutage(t *testing.T) {
	conn := connectFor(t, pgtest.URL(t), math.MaxInt)
	defer conn.Close(t.Context())
	_, err := conn.Exec(t.Context(), "SELECT 1/0")
	require.ErrorContains(t, err, "division by zero")
	require.False(t, dbretry.Transient(err))
}
