// Package datadir is the layout of a data folder, and the lock that gives it to
// one server at a time.
package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

const (
	tokensName    = "tokens.json"
	keyName       = "seal.key"
	postgresName  = "postgres"
	artifactsName = "artifacts"
	inboxName     = "inbox"
	outboxName    = "outbox"
	agentsName    = "agents"
	profilesName  = "profiles"
	cacheName     = "cache"
	logName       = "server.log"
	lockName      = "server.lock"
	addressName   = "server.json"
	// restoringName marks a folder that a restore has not finished filling.
	restoringName = "restore.unfinished"
)

// Dir is the absolute path of a data folder.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Tokens is the file of the two bearer tokens.
func (d Dir) Tokens() string { return d.path(tokensName) }

// Key is the file of the key that seals what Postgres stores.
func (d Dir) Key() string { return d.path(keyName) }

// Postgres is the folder of the private cluster.
func (d Dir) Postgres() string { return d.path(postgresName) }

// Artifacts is the folder of the ended jobs' files.
func (d Dir) Artifacts() string { return d.path(artifactsName) }

// Profiles is the folder of Chromium's own files.
func (d Dir) Profiles() string { return d.path(profilesName) }

// Cache is the folder of what can be made again.
func (d Dir) Cache() string { return d.path(cacheName) }

// Log is the output of a server that was started in the background.
func (d Dir) Log() string { return d.path(logName) }

func (d Dir) lockFile() string    { return d.path(lockName) }
func (d Dir) addressFile() string { return d.path(addressName) }

// Create makes the folder, for its owner alone, unless it exists.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("the data folder cannot be used: %w", err)
	}
	return nil
}

// Server tells where the folder's server is.
type Server struct {
	// URL reaches the server from this machine.
	URL string `json:"url"`
	// PublicURL is its address behind a reverse proxy, if it has one.
	PublicURL string `json:"public_url,omitempty"`
	// DatabaseURL is its --database-url, which `backup` needs. It is empty with the private Postgres.
	DatabaseURL string `json:"database_url,omitempty"`
	PID         int    `json:"-"`
}

// BusyError is a folder that another server holds.
type BusyError struct {
	Dir    Dir
	Server Server
}

func (e *BusyError) Error() string {
	state := "is starting or stopping"
	if e.Server.URL != "" {
		state = "is already running at " + e.Server.URL
	}
	return fmt.Sprintf("a server (process %d) %s on the data folder %s: use it, end it with `swarmtab stop`, or choose another --data-dir", e.Server.PID, state, e.Dir)
}

// Lock is a server's hold on its folder. The system lifts it when the process
// ends, however that happens.
type Lock struct {
	dir  Dir
	file *os.File
}

// Lock takes the folder, or returns a *BusyError. The holder must not call
// Running: closing any descriptor of the lock file would lift the lock.
func (d Dir) Lock() (*Lock, error) {
	if err := d.Create(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(d.lockFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("the data folder cannot be used: %w", err)
	}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}); err != nil {
		file.Close()
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
			server, _ := d.Running()
			return nil, &BusyError{d, server}
		}
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	lock := &Lock{d, file}
	lock.Withdraw() // a killed server's address
	return lock, nil
}

// Publish tells the other commands that the server is ready, and where.
func (l *Lock) Publish(server Server) error {
	content, err := json.Marshal(server)
	if err != nil {
		return err
	}
	return renameio.WriteFile(l.dir.addressFile(), content, 0o600)
}

// Withdraw undoes Publish.
func (l *Lock) Withdraw() { _ = os.Remove(l.dir.addressFile()) }

// Release frees the folder.
func (l *Lock) Release() {
	l.Withdraw()
	l.file.Close()
}

// Running reports whether a server holds the folder. Its URL is empty unless it is ready.
func (d Dir) Running() (server Server, held bool) {
	file, err := os.Open(d.lockFile())
	if err != nil {
		return server, false
	}
	defer file.Close()
	holder := syscall.Flock_t{Type: syscall.F_WRLCK}
	if syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &holder) != nil || holder.Type == syscall.F_UNLCK {
		return server, false
	}
	if content, err := os.ReadFile(d.addressFile()); err == nil {
		_ = json.Unmarshal(content, &server) // Publish writes it whole
	}
	server.PID = int(holder.Pid)
	return server, true
}
