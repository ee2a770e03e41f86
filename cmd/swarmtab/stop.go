package main

import (
	"fmt"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/deploy/datadir"
)

// stopPatience is longer than every step of a shutdown together.
const stopPatience = time.Minute

func newStopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the data folder's server; its saved jobs keep their place",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			server, held := dir.Running()
			if !held {
				cmd.PrintErrln("No server is running on", dir)
				return nil
			}
			if server.PID <= 0 { // the lock's holder is a process that this one cannot see
				return fmt.Errorf("the server on %s runs in another container or on another machine: stop it there", dir)
			}
			if err := syscall.Kill(server.PID, syscall.SIGTERM); err != nil {
				return fmt.Errorf("stop process %d: %w", server.PID, err)
			}
			if !awaitExit(dir, server) {
				return fmt.Errorf("the server (process %d) is still stopping after %v", server.PID, stopPatience)
			}
			cmd.PrintErrln("Stopped.")
			return nil
		},
	}
}

// awaitExit reports whether the server released the data folder in time.
func awaitExit(dir datadir.Dir, server datadir.Server) bool {
	for deadline := time.Now().Add(stopPatience); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if holder, held := dir.Running(); !held || holder.PID != server.PID {
			return true
		}
	}
	return false
}
