// Package notify keeps a Postgres LISTEN alive across lost connections.
package notify

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// redialPause is the wait between attempts to reach a database that went away.
const redialPause = 250 * time.Millisecond

// Subscription says what to listen to. Its functions run one at a time.
type Subscription struct {
	Channel string
	// OnConnect runs on each new connection, once it listens. Notices sent
	// while there was none are lost, so this is the place to catch up.
	OnConnect func(context.Context, *pgx.Conn) error
	OnNotice  func(ctx context.Context, payload string)
}

// Listen returns once the subscription is live, on a connection of its own.
// It lasts until stop, which waits for the connection to close.
func Listen(ctx context.Context, pool *pgxpool.Pool, sub Subscription) (stop func(), err error) {
	conn, err := sub.connect(ctx, pool)
	if err != nil {
		return nil, fmt.Errorf("listen to %s: %w", sub.Channel, err)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; conn != nil; conn = sub.reconnect(ctx, pool) {
			sub.receive(ctx, conn)
		}
	}()
	return func() { cancel(); <-done }, nil
}

func (s Subscription) connect(ctx context.Context, pool *pgxpool.Pool) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	if _, err = conn.Exec(ctx, "LISTEN "+pgx.Identifier{s.Channel}.Sanitize()); err == nil {
		err = s.OnConnect(ctx, conn)
	}
	if err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// reconnect returns nil once ctx has ended.
func (s Subscription) reconnect(ctx context.Context, pool *pgxpool.Pool) *pgx.Conn {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialPause):
		}
		if conn, err := s.connect(ctx, pool); err == nil {
			return conn
		}
	}
}

func (s Subscription) receive(ctx context.Context, conn *pgx.Conn) {
	defer conn.Close(ctx)
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		s.OnNotice(ctx, notice.Payload)
	}
}
