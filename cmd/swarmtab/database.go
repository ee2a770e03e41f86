package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/disk"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue/seal"
)

const (
	// poolConnections covers River, the listeners and checkpoints at once, and
	// lets several processes share Postgres's default of 100.
	poolConnections = 16
	connectTimeout  = 10 * time.Second
)

// databaseFlags say which Postgres to use.
type databaseFlags struct {
	databaseURL string
	postgresBin string
}

func (f *databaseFlags) registerURL(flags *pflag.FlagSet) {
	flags.StringVar(&f.databaseURL, "database-url", "", "Postgres connection `URL`")
}

// registerBinDir is for the commands that may run the private Postgres.
func (f *databaseFlags) registerBinDir(flags *pflag.FlagSet) {
	flags.StringVar(&f.postgresBin, "postgres-bin", "", "`folder` of the programs that run the private Postgres (default: the newest installed)")
}

func connectDatabase(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("--database-url: %w", err)
	}
	config.MaxConns = max(config.MaxConns, poolConnections)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("the database does not answer: %w", err)
	}
	return pool, nil
}

// runningDatabase is the connection string that the folder's server uses, or empty if none is ready.
func runningDatabase(dir datadir.Dir) string {
	if server, _ := dir.Running(); server.URL != "" {
		return cmp.Or(server.DatabaseURL, postgres.RunningURL(dir.Postgres()))
	}
	return ""
}

// serverKey reads the folder's key. It makes one only for a database that holds nothing sealed.
func serverKey(ctx context.Context, pool *pgxpool.Pool, dir datadir.Dir, log *slog.Logger) (*seal.Key, error) {
	sealed, err := migrations.HoldsData(ctx, pool)
	if err != nil {
		return nil, err
	}
	if sealed {
		return existingKey(dir)
	}
	if _, err := os.Stat(dir.Key()); err == nil {
		log.Warn("the database is empty, though the data folder has a key; if it should hold jobs and spaces, check --database-url or restore a backup")
	}
	return seal.LoadOrCreateKey(dir.Key())
}

func existingKey(dir datadir.Dir) (*seal.Key, error) {
	key, err := seal.LoadKey(dir.Key())
	if errors.Is(err, os.ErrNotExist) {
		return nil, missingKey(dir)
	}
	return key, err
}

func missingKey(dir datadir.Dir) error {
	return fmt.Errorf("%s is missing, and the stored data is sealed with it: put it back from a copy, or restore a backup. "+
		"No other key opens the data; to start again without it, use a new data folder and an empty database", dir.Key())
}

// blameFullDisk names the disk in an error of the private Postgres, which has many ways to fail on a full one.
func blameFullDisk(dir datadir.Dir, err error) error {
	if full := disk.Require(string(dir), 0); full != nil && !errors.As(err, new(*disk.FullError)) {
		return fmt.Errorf("%w: %s", full, err.Error()) // not wrapped, so that the disk is not named again
	}
	return err
}
