package postgres

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	socketName = ".s.PGSQL.5432"
	// Sockets are under /tmp, because their paths may hold only about 100 bytes.
	socketParent = "/tmp"
	socketPrefix = "swarmtab-pg-"
)

// socketLink records where the cluster in dir has its socket, for psql and for other commands.
func socketLink(dir string) string { return filepath.Join(dir, "socket") }

func socketURL(socketDir, database string) string {
	query := url.Values{"host": {socketDir}, "port": {"5432"}, "sslmode": {"disable"}}
	return "postgres://" + role + "@/" + url.PathEscape(database) + "?" + query.Encode()
}

// RunningURL is the connection string of the cluster that another process runs in dir, or empty if there is none.
func RunningURL(dir string) string {
	socketDir, err := os.Readlink(socketLink(dir))
	if err != nil {
		return ""
	}
	return socketURL(socketDir, mainDatabase)
}

func isSocketDir(path string) bool {
	return filepath.Dir(path) == socketParent && strings.HasPrefix(filepath.Base(path), socketPrefix)
}

func (c *Cluster) makeSocketDir() (err error) {
	if c.socketDir, err = os.MkdirTemp(socketParent, socketPrefix); err != nil {
		return err
	}
	if err := errors.Join(c.run.own(c.socketDir), os.Symlink(c.socketDir, socketLink(c.dir))); err != nil {
		_ = os.Remove(c.socketDir)
		return err
	}
	return nil
}

// restoreSocketDir makes the folder again if something removed it while Postgres was down.
func (c *Cluster) restoreSocketDir() error {
	if err := os.Mkdir(c.socketDir, 0o700); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return c.run.own(c.socketDir)
}

// removeSocketDir removes the link in dir. It removes the folder too unless a living server holds it, because the link
// in a copy of dir leads to the original's socket.
func removeSocketDir(dir string) {
	socketDir, _ := os.Readlink(socketLink(dir))
	if isSocketDir(socketDir) && !readLockFile(filepath.Join(socketDir, socketName+".lock")).alive() {
		for _, name := range []string{socketName, socketName + ".lock", "."} {
			_ = os.Remove(filepath.Join(socketDir, name))
		}
	}
	_ = os.RemoveAll(socketLink(dir)) // a copy that followed links has a folder here
}
