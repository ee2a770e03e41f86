// Package dbretry retries work while the database is unreachable or restarting. The work must be safe to do twice,
// since a reply may have been lost.
package dbretry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// retryPause is the wait between attempts.
	retryPause = 200 * time.Millisecond
	// patience is how long an agent's call waits for the database to come back.
	patience = 15 * time.Second
)

// Transient reports whether err means that the database is unreachable or restarting.
func Transient(err error) bool {
	// A site's network errors look like the database's, but come with a code.
	if errcode.Of(err) != "" || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// SQLSTATE classes for lost connections, rollbacks and shutdowns, and the code for an
		// idle transaction's timeout.
		return slices.Contains([]string{"08", "40", "57"}, refusal.Code[:2]) || refusal.Code == "25P03"
	}
	_, broken := errors.AsType[*net.OpError](err)
	ended := errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
	return broken || ended || pgconn.SafeToRetry(err)
}

// While calls do repeatedly, for as long as again(err) is true and ctx has not ended.
func While[T any](ctx context.Context, again func(error) bool, do func() (T, error)) (T, error) {
	for {
		result, err := do()
		if err == nil || !again(err) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, err
		case <-time.After(retryPause):
		}
	}
}

// UntilCancelled waits for the database until ctx ends. It is for work in the background.
func UntilCancelled[T any](ctx context.Context, do func() (T, error)) (T, error) {
	return While(ctx, Transient, do)
}

// Briefly retries do for the limited time that an agent's call may wait for the database.
func Briefly[T any](ctx context.Context, do func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result, err := UntilCancelled(ctx, do)
	if Transient(err) {
		err = fmt.Errorf("the database is not answering; no row is lost, so try again shortly: %w", err)
	}
	return result, err
}

// BrieflyDo is Briefly for work with no result.
func BrieflyDo(ctx context.Context, do func() error) error {
	_, err := Briefly(ctx, func() (any, error) { return nil, do() })
	return err
}
