package queue

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/outage"
)

const pgDiskFull = "53100"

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
	case outage.Transient(err) && e.config.DiskFull != nil && e.config.DiskFull():
		return fmt.Errorf("the database's disk is full: free some space first: %w", err)
	}
	return err
}

func diskFull(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == pgDiskFull || errors.Is(err, syscall.ENOSPC)
}
