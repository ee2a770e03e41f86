package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SavedNames are the files and folders that a backup holds beside the database.
func SavedNames() []string {
	return []string{keyName, tokensName, artifactsName, inboxName, outboxName}
}

// restoredNames are all that a restore writes.
func restoredNames() []string { return append(SavedNames(), postgresName) }

// scratchNames hold nothing that must last. `doctor` or a failed start may leave them in a new folder.
func scratchNames() []string {
	return []string{agentsName, profilesName, cacheName, logName, lockName, addressName}
}

// Manages reports whether path, an absolute one in an existing folder, is or lies in one of the data folder's own entries.
func (d Dir) Manages(path string) bool {
	dir, dirErr := filepath.EvalSymlinks(string(d))
	parent, parentErr := filepath.EvalSymlinks(filepath.Dir(path))
	if dirErr != nil || parentErr != nil {
		return false
	}
	path = filepath.Join(parent, filepath.Base(path))
	return slices.ContainsFunc(slices.Concat(restoredNames(), scratchNames(), []string{restoringName}), func(name string) bool {
		entry := filepath.Join(dir, name)
		if target, err := filepath.EvalSymlinks(entry); err == nil {
			entry = target
		}
		return path == entry || strings.HasPrefix(path, entry+string(filepath.Separator))
	})
}

// CheckRestored refuses a folder in which a restore was interrupted.
func (d Dir) CheckRestored() error {
	if _, err := os.Lstat(d.path(restoringName)); err == nil {
		return fmt.Errorf("a restore into %s did not finish: run `swarmtab restore` again", d)
	}
	return nil
}

// Restoring is a hold on a folder that is being filled. No server starts on it before Finish.
type Restoring struct{ lock *Lock }

// BeginRestore takes a folder that is empty, or that holds only what an interrupted restore left.
func (d Dir) BeginRestore() (*Restoring, error) {
	if err := d.checkEmpty(); err != nil {
		return nil, err
	}
	lock, err := d.Lock()
	if err != nil {
		return nil, err
	}
	if err := d.checkEmpty(); err != nil { // again, now that nobody else can write
		lock.Release()
		return nil, err
	}
	r := &Restoring{lock}
	if err := errors.Join(r.clear(), os.WriteFile(d.path(restoringName), nil, 0o600)); err != nil {
		return nil, errors.Join(err, r.Abandon())
	}
	return r, nil
}

func (d Dir) checkEmpty() error {
	entries, err := os.ReadDir(string(d))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("the data folder cannot be used: %w", err)
	}
	ignored := append(scratchNames(), restoringName, "lost+found", ".DS_Store")
	if d.CheckRestored() != nil {
		ignored = append(ignored, restoredNames()...)
	}
	for _, entry := range entries {
		if !slices.Contains(ignored, entry.Name()) {
			return fmt.Errorf("the data folder %s is not empty (it holds %q): restore into a new one with --data-dir, or stop its server and move it away", d, entry.Name())
		}
	}
	return nil
}

func (r *Restoring) clear() (err error) {
	for _, name := range restoredNames() {
		err = errors.Join(err, os.RemoveAll(r.lock.dir.path(name)))
	}
	return err
}

// Finish opens the filled folder to servers.
func (r *Restoring) Finish() error {
	defer r.lock.Release()
	return os.Remove(r.lock.dir.path(restoringName))
}

// Abandon empties the folder again.
func (r *Restoring) Abandon() error {
	defer r.lock.Release()
	if err := r.clear(); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(r.lock.dir.path(restoringName)), os.Remove(r.lock.dir.lockFile()))
}
