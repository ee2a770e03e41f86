package queue

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const pgDiskFull = "53100"

// errNoChange ends a ledger Update that finds nothing to do.
var errNoChange = errors.New("the job needs no change")

func noSuchJob(id string) error {
	return errcode.Errorf(errcode.NotFound, "job %.60q is not one of this session's or its space's; `jobs` lists those, and a saved job needs `space use` first", id)
}

// explain turns a ledger's error about a job into a message for its agent.
func (p *process) explain(id string, err error) error {
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return noSuchJob(id)
	case diskFull(err):
		return fmt.Errorf("the disk is full: free some space, then try again: %w", err)
	case dbretry.Transient(err) && p.config.DiskFull != nil && p.config.DiskFull():
		return fmt.Errorf("the database's disk is full: free some space first: %w", err)
	}
	return err
}

func diskFull(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == pgDiskFull || errors.Is(err, syscall.ENOSPC)
}

// ignoreGone passes over a job that was deleted, or found damaged, meanwhile.
func ignoreGone(err error) error {
	if _, damaged := errors.AsType[*ledger.DamagedError](err); damaged || errors.Is(err, ledger.ErrNotFound) {
		return nil
	}
	return err
}
