package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// predecessorWait is how long an earlier server may take to finish stopping.
const predecessorWait = 20 * time.Second

// lockFile is what Postgres writes in postmaster.pid, and beside its socket.
type lockFile struct {
	pid       int
	socketDir string
}

func pidFile(dir string) string { return filepath.Join(dir, dataFolder, "postmaster.pid") }

func readLockFile(path string) (lock lockFile) {
	const socketLine = 4
	content, _ := os.ReadFile(path)
	lines := strings.Split(string(content), "\n")
	pid, _ := strconv.Atoi(lines[0])
	lock.pid = max(pid, 0)
	if len(lines) > socketLine {
		lock.socketDir = lines[socketLine]
	}
	return lock
}

func (l lockFile) alive() bool {
	return l.pid > 0 && !errors.Is(syscall.Kill(l.pid, 0), syscall.ESRCH)
}

func (l lockFile) listens() bool {
	conn, err := net.Dial("unix", filepath.Join(l.socketDir, socketName))
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// retirePredecessor frees dir from the server that postmaster.pid names. That may be one that a killed process left
// here, an unrelated process that was given the same ID, or, if dir is a copy, the original's server. Only a server
// that proves to be running in this very folder is stopped.
//
// Removing a lock that is in fact held does no harm: Postgres also refuses a folder whose shared memory is in use.
func retirePredecessor(ctx context.Context, dir string) error {
	defer removeSocketDir(dir)
	ctx, cancel := context.WithTimeout(ctx, predecessorWait)
	defer cancel()
	for stopping := false; ; time.Sleep(pollInterval) {
		lock := readLockFile(pidFile(dir))
		switch {
		case lock.pid > 0 && !lock.alive():
			return nil // Postgres replaces the lock of a dead server
		case lock.socketDir != "" && !isSocketDir(lock.socketDir):
			return nil // someone started that server by hand, and Postgres will name it
		case lock.socketDir == "" || !stopping && !lock.listens():
			return removeIfThere(pidFile(dir))
		case ctx.Err() != nil:
			return fmt.Errorf("an earlier Postgres (process %d, named in %s) neither answers nor stops: %w", lock.pid, pidFile(dir), ctx.Err())
		case stopping:
			continue
		}
		here, err := runsIn(ctx, lock.socketDir, filepath.Join(dir, dataFolder))
		if errors.Is(err, syscall.ENOSPC) {
			return err
		}
		if err == nil && !here {
			return removeIfThere(pidFile(dir))
		}
		if here {
			stopping = true
			_ = syscall.Kill(lock.pid, syscall.SIGINT)
		}
	}
}

// runsIn asks the server at a socket whether it sees a file that is made in dataDir for the purpose.
func runsIn(ctx context.Context, socketDir, dataDir string) (here bool, err error) {
	conn, err := pgx.Connect(ctx, socketURL(socketDir, mainDatabase))
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	probe, err := os.CreateTemp(dataDir, "probe-")
	if err != nil {
		return false, err
	}
	probe.Close()
	defer os.Remove(probe.Name())
	err = conn.QueryRow(ctx, `SELECT size IS NOT NULL FROM pg_stat_file($1, true)`, filepath.Base(probe.Name())).Scan(&here)
	return here, err
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
