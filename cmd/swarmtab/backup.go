package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/deploy/backup"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue/settings"
)

func newBackupCommand() *cobra.Command {
	return newRescueCommand("backup FILE", "Save the database, the key and the files, also while the server runs",
		"Saves settings, spaces with their logins, saved jobs, monitors, artifacts, the Inbox and Outbox, the tokens and the key.\n"+
			"It uses the running server's database; with none running, --database-url or else the private Postgres.", saveBackup)
}

// newRescueCommand makes a command that works on a data folder, its database and a backup file.
func newRescueCommand(use, short, long string, run func(cmd *cobra.Command, flags databaseFlags, dir datadir.Dir, path string) error) *cobra.Command {
	var flags databaseFlags
	cmd := &cobra.Command{
		Use: use, Short: short, Long: long,
		Args:    cobra.ExactArgs(1),
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" {
				return errors.New("FILE must be a file: a backup does not go through standard input or output")
			}
			dir, dirErr := dataDir(cmd)
			path, pathErr := filepath.Abs(args[0])
			if err := errors.Join(dirErr, pathErr); err != nil {
				return err
			}
			err := run(cmd, flags, dir, path)
			if err != nil && cmd.Context().Err() != nil {
				return exitError{exitInterrupted, fmt.Errorf("the %s was interrupted, and is undone", cmd.Name())}
			}
			return err
		},
	}
	flags.registerURL(cmd.Flags())
	flags.registerBinDir(cmd.Flags())
	return cmd
}

func saveBackup(cmd *cobra.Command, flags databaseFlags, dir datadir.Dir, path string) error {
	ctx := cmd.Context()
	if err := cmp.Or(backup.CheckDestination(path, dir), dir.CheckRestored()); err != nil {
		return err
	}
	url, done, err := reachDatabase(ctx, flags, dir)
	if err != nil {
		return err
	}
	defer done()
	summary, err := writeBackup(ctx, url, dir, path)
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("the disk is full: the backup does not fit in %s", filepath.Dir(path))
	} else if err != nil {
		return err
	}
	for _, skipped := range summary.Skipped {
		cmd.PrintErrf("Left out %q, which is a link or a device.\n", skipped)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved %s (%.1f MiB; spaces: %d, jobs: %d, monitors: %d, files: %d).\n"+
		"It holds the key and the tokens, so anyone who has it can read your saved logins. Only you, its owner, may read it (mode 0600): keep it that way.\n",
		path, float64(summary.Bytes)/(1<<20), summary.Rows["spaces"], summary.Rows["jobs"], summary.Rows["monitors"], summary.Files)
	return err
}

// writeBackup first makes sure that the folder's key opens the database, since the backup would otherwise be of no use.
func writeBackup(ctx context.Context, url string, dir datadir.Dir, path string) (none backup.Summary, err error) {
	pool, err := connectDatabase(ctx, url)
	if err != nil {
		return none, err
	}
	defer pool.Close()
	if used, err := migrations.HoldsData(ctx, pool); err != nil || !used {
		return none, cmp.Or(err, errors.New("the database holds no data of Swarmtab's, so there is nothing to back up"))
	}
	key, err := existingKey(dir)
	if err != nil {
		return none, err
	}
	if err := settings.CheckKey(ctx, pool, key); err != nil {
		return none, err
	}
	return backup.Write(ctx, path, pool, dir, release)
}

// reachDatabase returns the connection string of the folder's database, which keeps running until done is called.
func reachDatabase(ctx context.Context, flags databaseFlags, dir datadir.Dir) (url string, done func(), err error) {
	if flags.databaseURL != "" {
		return flags.databaseURL, func() {}, nil
	}
	for deadline := time.Now().Add(readyTimeout); ; time.Sleep(pollInterval) {
		if url := runningDatabase(dir); url != "" {
			return url, keepServerBusy(ctx, dir), nil
		}
		if !postgres.Exists(dir.Postgres()) {
			return "", nil, fmt.Errorf("the data folder %s has no private Postgres: name the server's folder with --data-dir, or its database with --database-url", dir)
		}
		lock, err := dir.Lock()
		if _, busy := errors.AsType[*datadir.BusyError](err); busy && ctx.Err() == nil && time.Now().Before(deadline) {
			continue // a server is starting or stopping
		} else if err != nil {
			return "", nil, err
		}
		cluster, err := postgres.Start(ctx, dir.Postgres(), postgres.Options{BinDir: flags.postgresBin, KeepVersion: true})
		if err != nil {
			lock.Release()
			return "", nil, blameFullDisk(dir, err)
		}
		return cluster.URL(), func() { cluster.Stop(); lock.Release() }, nil
	}
}

// keepServerBusy holds a session, so that a background server does not exit and take its Postgres along. A server that
// has no session to give is busy already.
func keepServerBusy(ctx context.Context, dir datadir.Dir) (done func()) {
	if client, err := local.Connect(ctx, dir); err == nil {
		if hold, err := client.Hold(ctx, policy.Given{}); err == nil {
			return hold.Release
		}
	}
	return func() {}
}
