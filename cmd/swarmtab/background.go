package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/disk"
)

const (
	backgroundIdle = time.Minute
	// readyTimeout covers a first start, and Postgres's recovery from a crash.
	readyTimeout = 3 * time.Minute
	pollInterval = 15 * time.Millisecond
)

// runningServer returns the data folder's server, and starts none.
func runningServer(cmd *cobra.Command) (*local.Client, error) {
	dir, err := dataDir(cmd)
	if err != nil {
		return nil, err
	}
	return local.Connect(cmd.Context(), dir)
}

// anyServer returns the data folder's server, starting one in the background if none runs.
func anyServer(ctx context.Context, cmd *cobra.Command) (*local.Client, error) {
	dir, err := dataDir(cmd)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	var exited <-chan error // set while a server that we started is alive
	for {
		client, notReady := local.Connect(ctx, dir)
		if notReady == nil {
			return client, nil
		}
		if _, held := dir.Running(); !held && exited == nil {
			if exited, err = startInBackground(dir); err != nil {
				return nil, fmt.Errorf("start a server: %w", err)
			}
		}
		select {
		case err := <-exited:
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != exitBusy {
				return nil, fmt.Errorf("the server did not start: %s (its log is %s)", exitMessage(dir), dir.Log())
			}
			exited = nil
		case <-ctx.Done():
			return nil, notReady
		case <-time.After(pollInterval):
		}
	}
}

// retireBackground stops a background server that is idle, to free its data folder. Any other server keeps running, and
// the error from the folder's lock then names it.
func retireBackground(ctx context.Context, dir datadir.Dir) {
	client, err := local.Connect(ctx, dir)
	if err != nil {
		return
	}
	if retired, _ := client.Retire(ctx); retired {
		awaitExit(dir, client.Server)
	}
}

func startInBackground(dir datadir.Dir) (<-chan error, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := dir.Create(); err != nil {
		return nil, err
	}
	const fresh = os.O_WRONLY | os.O_CREATE | os.O_APPEND | os.O_TRUNC
	log, err := os.OpenFile(dir.Log(), fresh, 0o600)
	if errors.Is(err, os.ErrPermission) && os.Remove(dir.Log()) == nil { // a command run with sudo left it
		log, err = os.OpenFile(dir.Log(), fresh, 0o600)
	}
	if err != nil {
		return nil, err
	}
	defer log.Close()
	server := exec.Command(self, "serve", "--data-dir", string(dir), "--idle-exit", backgroundIdle.String())
	server.Stdout, server.Stderr = log, log
	server.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // it outlives this command and its terminal
	if err := server.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- server.Wait() }()
	return exited, nil
}

// exitMessage returns the error with which the background server ended.
func exitMessage(dir datadir.Dir) string {
	log, _ := os.ReadFile(dir.Log())
	const prefix = "swarmtab: "
	if at := strings.LastIndex(string(log), prefix); at >= 0 {
		return strings.TrimSpace(string(log[at+len(prefix):]))
	}
	if full := disk.Require(string(dir), 0); full != nil { // its log had no room
		return full.Error()
	}
	return "it ended without saying why"
}
