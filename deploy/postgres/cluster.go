// Package postgres runs a private Postgres cluster as a child of this process:
// reachable only through a Unix socket, restarted if it dies, and stopped when
// this process ends, however it ends.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/swarmtab/swarmtab/deploy/disk"
)

const (
	role         = "swarmtab"
	mainDatabase = "postgres"
	dataFolder   = "data"
	// startTimeout leaves room for crash recovery on a slow disk.
	startTimeout = 2 * time.Minute
	// fullDiskTimeout replaces it on a full disk, where recovery can fail and begin again without end.
	fullDiskTimeout = 3 * time.Second
	// abortAfter is how long a server that never became ready may take to stop.
	abortAfter   = 5 * time.Second
	pollInterval = 10 * time.Millisecond
	restartDelay = time.Second
)

// Options tune a cluster. The zero value is a durable one on the newest installed Postgres.
type Options struct {
	// Disposable gives up crash safety for speed.
	Disposable bool
	// BinDir holds the programs of the Postgres to use in place of the newest.
	BinDir string
	// KeepVersion runs an existing cluster on the version that made it, with no upgrade.
	KeepVersion bool
	// Logger hears about upgrades. It may be nil.
	Logger *slog.Logger
}

// Cluster is a running private Postgres.
type Cluster struct {
	dir       string
	socketDir string
	options   Options
	run       launcher
	server    *os.Process
	stop      context.CancelFunc
	stopped   chan struct{}
}

// Start runs the cluster kept in dir, and returns once it accepts connections. It creates the cluster on first use,
// mends one that was copied, and upgrades one that an older Postgres made. The caller must be the only user of dir.
func Start(ctx context.Context, dir string, options Options) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	account, err := serviceAccount()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(undoInterruptedSwap(dir), mend(dir, account)); err != nil {
		return nil, err
	}
	plan, err := Find(dir, options)
	if err != nil {
		return nil, err
	}
	cluster, err := startWith(ctx, dir, launcher{plan.Current.Dir, account}, options)
	if err != nil {
		return nil, err
	}
	discardUpgradeLeftovers(ctx, dir)
	if plan.Upgrades() {
		return cluster.upgrade(ctx, plan)
	}
	return cluster, nil
}

// startWith runs the cluster in dir on one version of Postgres.
func startWith(ctx context.Context, dir string, run launcher, options Options) (*Cluster, error) {
	c := &Cluster{dir: dir, options: options, run: run, stopped: make(chan struct{})}
	if err := ensureCreated(c.run, c.dataDir(), options); err != nil {
		return nil, err
	}
	if err := retirePredecessor(ctx, dir); err != nil {
		return nil, err
	}
	if err := c.makeSocketDir(); err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	c.stop = stop
	exited, err := c.launch(life)
	if err != nil {
		stop()
		removeSocketDir(c.dir)
		return nil, err
	}
	if err := c.awaitReady(ctx, exited); err != nil {
		stop()
		// A server that is recovering again and again may not act on the request to stop.
		server := c.server
		defer time.AfterFunc(abortAfter, func() { _ = server.Signal(syscall.SIGQUIT) }).Stop()
		<-exited
		removeSocketDir(c.dir)
		return nil, err
	}
	go c.supervise(life, exited)
	return c, nil
}

// URL is the connection string of the cluster's database.
func (c *Cluster) URL() string { return c.DatabaseURL(mainDatabase) }

// DatabaseURL is the connection string of another database in the cluster.
func (c *Cluster) DatabaseURL(name string) string { return socketURL(c.socketDir, name) }

// Stop shuts the cluster down and waits for it.
func (c *Cluster) Stop() {
	c.stop()
	<-c.stopped
	removeSocketDir(c.dir)
}

// PID is the process ID of the server, or 0 while there is none.
func (c *Cluster) PID() int { return readLockFile(pidFile(c.dir)).pid }

// DiskFull reports whether the cluster's disk has too little room for it to be sure of running.
func (c *Cluster) DiskFull() bool { return disk.Require(c.dir, 0) != nil }

// DiskLow reports whether the disk has no room to spare beyond what the log may grow to.
func (c *Cluster) DiskLow() bool { return disk.Require(c.dir, logBytes) != nil }

func (c *Cluster) dataDir() string { return filepath.Join(c.dir, dataFolder) }
func (c *Cluster) logPath() string { return filepath.Join(c.dir, "postgres.log") }

// launch starts the server, which runs until life ends. The channel closes
// when it has exited.
func (c *Cluster) launch(life context.Context) (<-chan struct{}, error) {
	if err := c.restoreSocketDir(); err != nil {
		return nil, err
	}
	data, err := os.Open(c.dataDir())
	if err != nil {
		return nil, err
	}
	defer data.Close()
	log, err := os.OpenFile(c.logPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := c.run.command("postgres", data, c.flags()...)
	cmd.Stdout, cmd.Stderr = log, log
	release, err := startTethered(cmd)
	if err != nil {
		return nil, fmt.Errorf("start Postgres: %w", err)
	}
	c.server = cmd.Process
	forget := context.AfterFunc(life, func() { _ = cmd.Process.Signal(syscall.SIGINT) })
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // its log says why
		forget()
		release()
	}()
	return exited, nil
}

func (c *Cluster) flags() []string {
	flags := []string{
		"--listen_addresses=",
		"--unix_socket_directories=" + c.socketDir,
		"--shared_buffers=32MB",
		"--max_wal_size=256MB",
		"--jit=off",
		"--log_checkpoints=off",
		"--log_min_error_statement=panic", // keeps statements out of the log
	}
	if c.options.Disposable {
		flags = append(flags, "--fsync=off", "--wal_level=minimal", "--max_wal_senders=0", "--autovacuum=off", "--max_connections=400")
	}
	return flags
}

func (c *Cluster) awaitReady(ctx context.Context, exited <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for began := time.Now(); ; {
		conn, err := pgconn.Connect(ctx, c.URL())
		if err == nil {
			return conn.Close(ctx)
		}
		if isLasting(err) || time.Since(began) > fullDiskTimeout && c.DiskFull() {
			return c.startFailure(err.Error())
		}
		select {
		case <-exited:
			log, _ := os.ReadFile(c.logPath())
			return c.startFailure(lastLines(log))
		case <-ctx.Done():
			return fmt.Errorf("waiting for the private Postgres: %w (see %s)", err, c.logPath())
		case <-time.After(pollInterval):
		}
	}
}

// isLasting reports whether Postgres refused a connection for a reason other than that it is starting or stopping,
// which are the errors of class 57.
func isLasting(err error) bool {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	return refused && !strings.HasPrefix(refusal.Code, "57")
}

// startFailure blames a full disk first, since Postgres's log may have had no room to say so.
func (c *Cluster) startFailure(said string) error {
	if full := disk.Require(c.dir, 0); full != nil {
		return fmt.Errorf("the private Postgres did not start, and %w", full)
	}
	return fmt.Errorf("the private Postgres did not start: %s", said)
}

// supervise starts the server again whenever it exits, as it does when the
// disk fills, until life ends.
func (c *Cluster) supervise(life context.Context, exited <-chan struct{}) {
	defer close(c.stopped)
	for {
		<-exited
		select {
		case <-life.Done():
			return
		case <-time.After(restartDelay):
		}
		if again, err := c.launch(life); err == nil {
			exited = again
		}
	}
}
