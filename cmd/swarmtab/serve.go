package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/disk"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/queue"
)

const (
	headerTimeout    = 10 * time.Second
	keepAliveTimeout = 5 * time.Minute
	// drainTimeout is how long shutdown waits for the last replies to be sent.
	drainTimeout = 2 * time.Second
)

type serveFlags struct {
	nodeFlags
	addressFlags
	allowLocal bool
	idleExit   time.Duration
}

func newServeCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the API, the workers and, unless given one, a private Postgres",
		Long: "Runs the API, the workers and, with no --database-url, a private Postgres in the data folder.\n" +
			"Every flag also has a SWARMTAB_* variable, such as SWARMTAB_LISTEN.",
		Args:    cobra.NoArgs,
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			err = serve(cmd.Context(), flags, dir)
			if _, busy := errors.AsType[*datadir.BusyError](err); busy {
				return exitError{exitBusy, err}
			}
			return err
		},
	}
	flags.nodeFlags.register(cmd.Flags())
	flags.registerBinDir(cmd.Flags())
	flags.addressFlags.register(cmd.Flags())
	cmd.Flags().BoolVar(&flags.allowLocal, "allow-local", false, "let agents reach loopback and private addresses without asking, for this run")
	cmd.Flags().DurationVar(&flags.idleExit, "idle-exit", 0, "stop after this long with no session, job, monitor or undelivered webhook event")
	return cmd
}

func serve(ctx context.Context, flags serveFlags, dir datadir.Dir) (err error) {
	if flags.workers < 0 {
		return errors.New("--workers must be 0 or more")
	}
	var n node
	defer n.close()
	if n.Logger, err = flags.logger(); err != nil {
		return err
	}
	if flags.idleExit == 0 {
		retireBackground(ctx, dir)
	}
	lock, err := dir.Lock()
	if err != nil {
		return err
	}
	n.onClose(lock.Release)
	if err := dir.Prepare(); err != nil {
		return err
	}
	address, err := flags.bind()
	if err != nil {
		return err
	}
	n.onClose(func() { address.listener.Close() })
	if err := startServerNode(ctx, &n, flags, dir, address.ownPorts); err != nil {
		if flags.databaseURL == "" {
			return blameFullDisk(dir, err)
		}
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var front *api.Server
	retire := func(ctx context.Context) bool {
		idle := flags.idleExit > 0 && front.Sessions.IdleFor() > 0 && !n.queue.Busy(ctx)
		if idle {
			stop()
		}
		return idle
	}
	front, err = api.New(api.Config{
		Dir: dir, URL: cmp.Or(address.PublicURL, address.URL), PublicURL: address.PublicURL, Hosts: address.hosts, Version: release, Retire: retire,
		Pool: n.Pool, Settings: n.Settings, Spaces: n.Spaces, Guard: n.Guard, Browsers: n.Browsers, Queue: n.queue, Log: n.Logger,
	})
	if err != nil {
		return err
	}
	failed := serveHTTP(&n, front, address.listener)
	address.DatabaseURL = flags.databaseURL
	if err := lock.Publish(address.Server); err != nil {
		return err
	}
	defer lock.Withdraw()
	n.Logger.Info("server ready", "url", address.URL, "version", release, "data_dir", dir)
	if full := disk.Require(string(dir), 0); full != nil {
		n.Logger.Warn(full.Error())
	}
	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\nSwarmtab is ready at %s\n  swarmtab connect   prints the agents' settings\n  swarmtab console   prints the link to your console\n\n", address.URL)
	}

	select {
	case <-ctx.Done():
	case <-whenIdle(ctx, n.queue, front.Sessions, flags.idleExit):
	case err = <-failed:
	}
	n.Logger.Info("stopping")
	return err
}

func startServerNode(ctx context.Context, n *node, flags serveFlags, dir datadir.Dir, ownPorts []int) error {
	if flags.databaseURL == "" {
		cluster, err := postgres.Start(ctx, dir.Postgres(), postgres.Options{BinDir: flags.postgresBin, Logger: n.Logger})
		if err != nil {
			return err
		}
		n.onClose(cluster.Stop)
		flags.databaseURL, n.DiskFull, n.DiskLow = cluster.URL(), cluster.DiskFull, cluster.DiskLow
	}
	if err := n.connect(ctx, flags.databaseURL); err != nil {
		return err
	}
	key, err := serverKey(ctx, n.Pool, dir, n.Logger)
	if err != nil {
		return err
	}
	if err := n.open(ctx, flags.nodeFlags, dir, key); err != nil {
		return err
	}
	if err := n.Settings.BeginRun(ctx, flags.allowLocal); err != nil {
		return err
	}
	for _, port := range ownPorts {
		n.Guard.Forbid(port)
	}
	n.Serve, n.OwnPorts, n.ArtifactDir = true, ownPorts, dir.Artifacts()
	return n.startJobs(ctx)
}

// serveHTTP serves until the node closes. The channel reports a failure before that.
func serveHTTP(n *node, front *api.Server, listener net.Listener) <-chan error {
	server := &http.Server{
		Handler:           front,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       keepAliveTimeout,
		ErrorLog:          slog.NewLogLogger(n.Logger.Handler(), slog.LevelWarn),
	}
	n.onClose(func() {
		n.stopJobs()  // first, so that jobs pause with reason restart and not session_closed
		front.Close() // ends the calls and streams that Shutdown would wait for
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			server.Close()
		}
	})
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	return failed
}

// whenIdle returns a channel that closes once the server has had nothing to do
// for patience. With no patience it never closes.
func whenIdle(ctx context.Context, work *queue.Engine, sessions *session.Manager, patience time.Duration) <-chan struct{} {
	if patience <= 0 {
		return nil
	}
	idle := make(chan struct{})
	go func() {
		defer close(idle)
		for lastJob := time.Now(); ctx.Err() == nil; time.Sleep(min(patience, time.Second)) {
			if work.Busy(ctx) {
				lastJob = time.Now()
			}
			if min(time.Since(lastJob), sessions.IdleFor()) >= patience {
				return
			}
		}
	}()
	return idle
}
