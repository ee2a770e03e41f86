// Package migrations brings a database to the stored format of this release.
// The number of the last SQL file is that format's version.
package migrations

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed *.sql
var files embed.FS

// formatTable records which migrations a database has had.
const formatTable = "swarmtab_format"

// NewerFormatError says that a later release has already changed the database.
type NewerFormatError struct{ Stored, Supported int64 }

func (e *NewerFormatError) Error() string {
	return fmt.Sprintf("the database was written by a newer Swarmtab (stored format %d; this release reads up to %d): upgrade Swarmtab; nothing was changed",
		e.Stored, e.Supported)
}

// Apply runs Swarmtab's and River's pending migrations. Processes that start
// together take turns.
func Apply(ctx context.Context, pool *pgxpool.Pool) error { return ApplyUpTo(ctx, pool, math.MaxInt64) }

// ApplyUpTo stops at an earlier format, in which that release's data can be loaded.
func ApplyUpTo(ctx context.Context, pool *pgxpool.Pool, format int64) error {
	turn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	defer turn.Close(ctx) // which also gives up the lock
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_lock(hashtextextended('swarmtab migrations', 0))`); err != nil {
		return fmt.Errorf("wait for another process's migrations: %w", err)
	}
	if err := applyOwn(ctx, pool, format); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate River's tables: %w", err)
	}
	return nil
}

func applyOwn(ctx context.Context, pool *pgxpool.Pool, format int64) error {
	db := stdlib.OpenDBFromPool(pool)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName(formatTable))
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	stored, supported, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the stored format's version: %w", err)
	}
	if stored > supported {
		return &NewerFormatError{Stored: stored, Supported: supported}
	}
	if _, err := provider.UpTo(ctx, format); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
