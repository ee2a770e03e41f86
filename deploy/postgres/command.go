package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// launcher runs Postgres programs under an account that they accept.
type launcher struct {
	binDir string
	// account is nil unless we are root, as which Postgres refuses to run.
	account *syscall.Credential
}

// serviceAccount returns the account that Postgres runs as, or nil for our own.
func serviceAccount() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseInt(account.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(account.Gid, 10, 64)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("there is no `postgres` account to run Postgres as: create one, or run as an ordinary user")
}

// own hands dir to the account that Postgres runs as.
func (l launcher) own(dir string) error {
	if l.account == nil {
		return nil
	}
	return os.Chown(dir, int(l.account.Uid), int(l.account.Gid))
}

// program prepares one of Postgres's programs.
func (l launcher) program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(l.binDir, name), args...)
	cmd.Dir = "/"
	// Our own PG* variables must not steer it, and on a Mac it needs a locale.
	cmd.Env = []string{"LC_ALL=C"}
	// In its own process group, Ctrl-C reaches us first and we stop it last.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: l.account}
	return cmd
}

// command prepares a program to work on the open data directory. Nothing cancels it.
func (l launcher) command(name string, data *os.File, args ...string) *exec.Cmd {
	cmd := l.program(context.Background(), name)
	path := data.Name()
	if l.account != nil && runtime.GOOS == "linux" {
		// The account may be unable to enter the folders above the data, such as
		// root's home. An inherited descriptor leads past them.
		cmd.ExtraFiles = []*os.File{data}
		path = "/proc/self/fd/3"
	}
	cmd.Args = append(append(cmd.Args, "-D", path), args...)
	return cmd
}

// startTethered starts cmd so that it gets SIGINT, Postgres's fast shutdown,
// however this process ends. A shell waits on a pipe that only we hold open;
// unlike a parent-death signal, that also works on macOS. Call release once
// cmd has exited.
func startTethered(cmd *exec.Cmd) (release func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", `read pid; read eof; kill -INT "$pid"`)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	release = func() {
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	fmt.Fprintln(tether, cmd.Process.Pid)
	return release, nil
}
