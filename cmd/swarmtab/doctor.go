package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
)

func newDoctorCommand() *cobra.Command {
	var flags nodeFlags
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check what Swarmtab needs, and say how to install what is missing",
		Args:    cobra.NoArgs,
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			var verdict error
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, check := range []struct {
				name string
				run  func(context.Context, nodeFlags, datadir.Dir) (string, error)
			}{{"Data folder", checkFolder}, {"Postgres", checkPostgres}, {"Chromium", checkChromium}, {"Server", checkServer}} {
				found, err := check.run(cmd.Context(), flags, dir)
				mark := "ok"
				if err != nil {
					mark, found, verdict = "PROBLEM", printable(err.Error()), errors.New("something needs attention")
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", mark, check.name, found)
			}
			return errors.Join(table.Flush(), verdict)
		},
	}
	flags.registerNeeds(cmd.Flags())
	return cmd
}

func checkFolder(_ context.Context, _ nodeFlags, dir datadir.Dir) (string, error) {
	if err := dir.Create(); err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp(string(dir), "doctor-")
	if err != nil {
		return "", fmt.Errorf("cannot write there: %w", err)
	}
	return string(dir), os.Remove(probe)
}

func checkPostgres(ctx context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	if flags.databaseURL == "" {
		installed, err := postgres.Find(dir.Postgres())
		return fmt.Sprintf("version %d, in %s", installed.Major, installed.Dir), err
	}
	pool, err := connectDatabase(ctx, flags.databaseURL)
	if err != nil {
		return "", err
	}
	pool.Close()
	return "the database at --database-url answers", nil
}

// checkChromium starts the browser, since an installed one may still lack its sandbox.
func checkChromium(ctx context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	path, err := chrome.Find(flags.chromium)
	if err != nil {
		return "", err
	}
	nowhere, err := egress.NewGuard().Route(nil, "")
	if err != nil {
		return "", err
	}
	defer nowhere.Close()
	browsers := render.NewPool(render.Config{ExecPath: path, ProfileDir: dir.Profiles(), NoSandbox: flags.noSandbox})
	defer browsers.Close()
	_, err = browsers.Open(ctx, render.ContextOptions{Route: nowhere})
	return path, err
}

func checkServer(ctx context.Context, _ nodeFlags, dir datadir.Dir) (string, error) {
	server, held := dir.Running()
	if !held {
		return "not running; `swarmtab serve` starts it", nil
	}
	_, err := local.Connect(ctx, dir)
	return fmt.Sprintf("process %d, at %s", server.PID, server.URL), err
}
