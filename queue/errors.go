package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/swarmtab/swarmtab/queue/ledger"
)

const (
	// retryPause is the wait between attempts on a database that is away.
	retryPause = 200 * time.Millisecond
	// patience is how long an agent's call waits for the database to come back.
	patience = 15 * time.Second

	pgDiskFull = "53100"
)

// Error is a refusal that an agent can act on.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

// ErrorCode is the code that a caller sees.
func (e *Error) ErrorCode() string { return e.Code }

func refuse(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// codedError is any error that was worded for an agent.
type codedError interface {
	error
	ErrorCode() string
}

// errNoChange ends a ledger Update that finds nothing to do.
var errNoChange = errors.New("the job needs no change")

func noSuchJob(id string) error {
	return refuse("not_found", "job %.60q is not one of this session's or its space's; `jobs` lists those, and a saved job needs `space use` first", id)
}

// explain words a ledger's error about a job for its agent.
func (e *Engine) explain(id string, err error) error {
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return noSuchJob(id)
	case diskFull(err):
		return fmt.Errorf("the disk is full: free some space, then try again: %w", err)
	case transient(err) && e.config.DiskFull != nil && e.config.DiskFull():
		return fmt.Errorf("the database is not answering, and its disk is full; no row is lost, so free some space and try again: %w", err)
	case transient(err):
		return fmt.Errorf("the database is not answering; no row is lost, so try again shortly: %w", err)
	}
	return err
}

func diskFull(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == pgDiskFull || errors.Is(err, syscall.ENOSPC)
}

// transient reports whether the database is away or restarting.
func transient(err error) bool {
	// A site's network errors look like the database's, but come with a code.
	if _, coded := errors.AsType[codedError](err); coded || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes of lost connections, rollbacks and shutdowns; an idle transaction that was ended.
		return slices.Contains([]string{"08", "40", "57"}, refusal.Code[:2]) || refusal.Code == "25P03"
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || pgconn.SafeToRetry(err) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

// persist repeats do while it fails in a way that again accepts, until ctx ends.
func persist[T any](ctx context.Context, again func(error) bool, do func() (T, error)) (T, error) {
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

// patiently lets an agent's call ride out a restart of the database.
func patiently[T any](ctx context.Context, do func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return persist(ctx, transient, do)
}
