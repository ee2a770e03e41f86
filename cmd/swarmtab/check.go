package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	// checkWait is the seconds for which the server waits for a check. A longer one is polled, with the space left free.
	checkWait = 2
	checkPoll = 250 * time.Millisecond
)

func newCheckCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "check MONITOR",
		Short: "Run a monitor's next check now, and print its changes",
		Long:  "Runs a monitor's next check now, waits for it, and prints what it found as JSON lines.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			before, err := findMonitor(cmd, ids[0])
			if err != nil {
				return err
			}
			if err = runCheck(cmd, before); cmd.Context().Err() != nil {
				return exitError{exitInterrupted, errors.New("interrupted\nThe check goes on. Its changes: " +
					commandLine(cmd, "monitors", before.Monitor, "--offset", fmt.Sprint(before.ChangeCount)))}
			} else if err != nil {
				return err
			}
			return printChanges(cmd, before.Monitor, before.ChangeCount, output)
		},
	}
	addOutputFlag(cmd, &output)
	return cmd
}

func runCheck(cmd *cobra.Command, before queue.MonitorStatus) error {
	a, err := startAgent(cmd, nil, before.Space)
	if err != nil {
		return err
	}
	check, err := a.CheckMonitor(cmd.Context(), before.Monitor, swarmtab.Args{"wait": checkWait})
	a.close()
	if err != nil || check.Finished {
		return err
	}
	cmd.PrintErrln("Waiting for the check." + line(check.Note))
	for {
		now, err := findMonitor(cmd, before.Monitor)
		switch {
		case err != nil:
			return err
		case now.NextAt == nil:
			return fmt.Errorf("monitor %s was cancelled during the check", now.Monitor)
		case now.Checks >= check.Check:
			return nil
		}
		time.Sleep(checkPoll)
	}
}
