// Package postgres runs a private Postgres cluster as a child of this process:
// reachable only through a Unix socket, restarted if it dies, and stopped when
// this process ends, however it ends.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	role       = "swarmtab"
	dataFolder = "data"
	socketName = ".s.PGSQL.5432"
	// startTimeout leaves room for crash recovery on a slow disk.
	startTimeout = 2 * time.Minute
	// predecessorWait is how long an earlier server may take to finish stopping.
	predecessorWait = 20 * time.Second
	pollInterval    = 10 * time.Millisecond
	restartDelay    = time.Second
)

// Options tune a cluster. The zero value is a durable one.
type Options struct {
	// Disposable gives up crash safety for speed.
	Disposable bool
}

// Cluster is a running private Postgres.
type Cluster struct {
	dir       string
	socketDir string
	options   Options
	run       launcher
	stop      context.CancelFunc
	stopped   chan struct{}
}

// Start runs the cluster kept in dir, creating it on first use, and returns
// once it accepts connections. The caller must be the only user of dir.
func Start(ctx context.Context, dir string, options Options) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, options: options, stopped: make(chan struct{})}
	installed, err := Find(dir)
	if err != nil {
		return nil, err
	}
	if c.run, err = newLauncher(installed.Dir); err != nil {
		return nil, err
	}
	if err := ensureCreated(c.run, c.dataDir(), options); err != nil {
		return nil, err
	}
	c.retirePredecessor()
	if err := c.makeSocketDir(); err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	c.stop = stop
	exited, err := c.launch(life)
	if err != nil {
		stop()
		c.removeSocketDir()
		return nil, err
	}
	if err := c.awaitReady(ctx, exited); err != nil {
		stop()
		<-exited
		c.removeSocketDir()
		return nil, err
	}
	go c.supervise(life, exited)
	return c, nil
}

// URL is the connection string of the cluster's database.
func (c *Cluster) URL() string { return c.DatabaseURL("postgres") }

// DatabaseURL is the connection string of another database in the cluster.
func (c *Cluster) DatabaseURL(name string) string {
	query := url.Values{"host": {c.socketDir}, "port": {"5432"}, "sslmode": {"disable"}}
	return "postgres://" + role + "@/" + name + "?" + query.Encode()
}

// Stop shuts the cluster down and waits for it.
func (c *Cluster) Stop() {
	c.stop()
	<-c.stopped
	c.removeSocketDir()
}

// PID is the process ID of the server, or 0 while there is none.
func (c *Cluster) PID() int {
	content, _ := os.ReadFile(filepath.Join(c.dataDir(), "postmaster.pid"))
	firstLine, _, _ := strings.Cut(string(content), "\n")
	pid, _ := strconv.Atoi(firstLine)
	return max(pid, 0)
}

func (c *Cluster) dataDir() string    { return filepath.Join(c.dir, dataFolder) }
func (c *Cluster) logPath() string    { return filepath.Join(c.dir, "postgres.log") }
func (c *Cluster) socketLink() string { return filepath.Join(c.dir, "socket") }

// makeSocketDir puts the socket under /tmp, because its path may hold only
// about 100 bytes. A link records the place, for psql and for the next start.
func (c *Cluster) makeSocketDir() (err error) {
	if c.socketDir, err = os.MkdirTemp("/tmp", "swarmtab-pg-"); err != nil {
		return err
	}
	return errors.Join(c.run.own(c.socketDir), os.Symlink(c.socketDir, c.socketLink()))
}

func (c *Cluster) removeSocketDir() {
	if dir, err := os.Readlink(c.socketLink()); err == nil {
		for _, name := range []string{socketName, socketName + ".lock", "."} {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	_ = os.Remove(c.socketLink())
}

// retirePredecessor ends the server that a killed process left, which is
// usually stopping already. The recorded ID may have passed to an unrelated
// process, so it is signalled only if the old socket still answers.
func (c *Cluster) retirePredecessor() {
	defer c.removeSocketDir()
	oldDir, err := os.Readlink(c.socketLink())
	pid := c.PID()
	if err != nil || pid == 0 {
		return
	}
	if conn, err := net.Dial("unix", filepath.Join(oldDir, socketName)); err == nil {
		conn.Close()
		_ = syscall.Kill(pid, syscall.SIGINT)
	}
	deadline := time.Now().Add(predecessorWait)
	for c.PID() == pid && syscall.Kill(pid, 0) == nil && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}

// launch starts the server, which runs until life ends. The channel closes
// when it has exited.
func (c *Cluster) launch(life context.Context) (<-chan struct{}, error) {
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
	for {
		conn, err := pgconn.Connect(ctx, c.URL())
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-exited:
			if c.DiskFull() { // its log may have had no room to say so
				return fmt.Errorf("the private Postgres did not start, and the disk is full: free some space for %s", c.dir)
			}
			log, _ := os.ReadFile(c.logPath())
			return fmt.Errorf("the private Postgres did not start: %s", lastLines(log))
		case <-ctx.Done():
			return fmt.Errorf("waiting for the private Postgres: %w (see %s)", err, c.logPath())
		case <-time.After(pollInterval):
		}
	}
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
