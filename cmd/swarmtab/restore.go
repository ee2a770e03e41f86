package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/deploy/backup"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/disk"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/queue/seal"
)

func newRestoreCommand() *cobra.Command {
	return newRescueCommand("restore FILE", "Fill an empty data folder from a backup",
		"Fills an empty data folder from a file that `swarmtab backup` made, on any supported Postgres.\n"+
			"The rows go into a private Postgres, or into the empty database at --database-url.", restoreBackup)
}

func restoreBackup(cmd *cobra.Command, flags databaseFlags, dir datadir.Dir, path string) error {
	saved, err := backup.Open(cmd.Context(), path)
	if err != nil {
		return err
	}
	defer saved.Close()
	restoring, err := dir.BeginRestore()
	if err != nil {
		return err
	}
	if err := fillFolder(cmd.Context(), saved, flags, dir); err != nil {
		return errors.Join(fmt.Errorf("%s was not restored: %w", path, err), restoring.Abandon())
	}
	if err := restoring.Finish(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Restored the backup of %s into %s.\n"+
		"`swarmtab serve` starts on it. Detached jobs and monitors then go on, and the old tokens work.\n", saved.CreatedAt.Local().Format(time.DateTime), dir)
	return err
}

// fillFolder commits the rows last, so that a failure leaves a database at --database-url ready for another try.
func fillFolder(ctx context.Context, saved *backup.Backup, flags databaseFlags, dir datadir.Dir) error {
	need := saved.FileBytes
	if flags.databaseURL == "" {
		need += postgres.NewClusterBytes + saved.TableBytes
	}
	if err := disk.Require(string(dir), need); err != nil {
		return err
	}
	if err := saved.RestoreFiles(ctx, dir); err != nil {
		return err
	}
	if _, err := seal.LoadKey(dir.Key()); err != nil {
		return errors.New("it holds no usable seal.key")
	}
	if flags.databaseURL == "" {
		cluster, err := postgres.Start(ctx, dir.Postgres(), postgres.Options{BinDir: flags.postgresBin})
		if err != nil {
			return err
		}
		defer cluster.Stop()
		flags.databaseURL = cluster.URL()
	}
	pool, err := connectDatabase(ctx, flags.databaseURL)
	if err != nil {
		return err
	}
	defer pool.Close()
	return saved.RestoreDatabase(ctx, pool)
}
