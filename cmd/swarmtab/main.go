// Swarmtab is a crawl and extraction engine for AI agents, with browser tools in front.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	// exitBusy tells the command that started a background server that another server took the data folder first.
	exitBusy = 3
	// exitInterrupted is what shells report for Ctrl-C.
	exitInterrupted = 130
)

// exitError ends the program with a status other than 1.
type exitError struct {
	status int
	error
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	cmd, err := newRootCommand().ExecuteContextC(ctx)
	if err == nil {
		return
	}
	if dir, dirErr := dataDir(cmd); dirErr == nil {
		err = dir.Explain(err)
	}
	fmt.Fprintln(os.Stderr, "swarmtab:", printableLines(err.Error()))
	if exit, ok := errors.AsType[exitError](err); ok {
		os.Exit(exit.status)
	}
	os.Exit(1)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "swarmtab",
		Short:         "A crawl and extraction engine for AI agents, with browser tools in front",
		Version:       release,
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRunE: checkEnding,
	}
	root.PersistentFlags().String(dataDirFlag, "", "`folder` for the database, keys and files (SWARMTAB_DATA_DIR; default: your user data folder)")
	// Flags are named after the tools' arguments, so max_chars is as good as max-chars.
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	addGroup(root, "Collect pages:",
		newCrawlCommand(), newBatchCommand(), newScrapeCommand(), newMapCommand(), newSearchCommand(),
		newJobsCommand(), newResumeCommand(), newReleaseCommand(), withRows(newExtractCommand()))
	addGroup(root, "Go back to them:",
		newRowsCommand(), newExportCommand(), newReviewCommand(), newReextractCommand(), newRefreshCommand(), newMonitorCommand(), newMonitorsCommand(), newCheckCommand())
	addGroup(root, "Serve agents:",
		newServeCommand(), newWorkerCommand(), newMCPCommand(), newConnectCommand(), newStopCommand())
	addGroup(root, "Look after the server:",
		newConsoleCommand(), newApprovalsCommand(), newConfigCommand(), newArchiveCommand(),
		newBackupCommand(), newRestoreCommand(), newDoctorCommand(), newVersionCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		explainArguments(cmd)
		root.AddCommand(cmd)
	}
}

// explainArguments adds the command's usage to a refusal of its arguments.
func explainArguments(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		explainArguments(child)
	}
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		switch {
		case err == nil:
			return nil
		case slices.Contains(args, "true") || slices.Contains(args, "false"):
			return errors.New("a switch takes its value after =, as in --main-only=false")
		}
		return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
	}
}
