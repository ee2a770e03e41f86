package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/queue/seal"
)

func newWorkerCommand() *cobra.Command {
	var flags nodeFlags
	var keyFile string
	cmd := &cobra.Command{
		Use:     "worker --database-url URL --key-file FILE",
		Short:   "Run saved-space jobs for a server elsewhere",
		Long:    "Runs saved-space jobs and monitors from a Postgres that it shares with a server.\nEvery flag also has a SWARMTAB_* variable, such as SWARMTAB_KEY_FILE.",
		Args:    cobra.NoArgs,
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			return work(cmd.Context(), flags, dir, keyFile)
		},
	}
	flags.register(cmd.Flags())
	cmd.Flags().StringVar(&keyFile, "key-file", "", "the server's seal.key `file`, from its data folder")
	return cmd
}

func work(ctx context.Context, flags nodeFlags, dir datadir.Dir, keyFile string) (err error) {
	switch {
	case flags.databaseURL == "":
		return errors.New("--database-url is required: a worker shares its server's Postgres")
	case keyFile == "":
		return errors.New("--key-file is required: it is the seal.key in the server's data folder")
	case flags.workers < 1:
		return errors.New("--workers must be at least 1")
	}
	key, err := seal.LoadKey(keyFile)
	if err != nil {
		return fmt.Errorf("--key-file: %w", err)
	}
	var n node
	defer n.close()
	if n.Logger, err = flags.logger(); err != nil {
		return err
	}
	if err := n.connect(ctx, flags.databaseURL); err != nil {
		return err
	}
	if err := n.open(ctx, flags, dir, key); err != nil {
		return err
	}
	if err := n.startJobs(ctx); err != nil {
		return err
	}
	n.Logger.Info("worker ready", "version", release, "workers", flags.workers)
	<-ctx.Done()
	n.Logger.Info("stopping")
	return nil
}
