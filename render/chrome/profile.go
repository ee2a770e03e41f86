package chrome

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const profilePrefix = "swarmtab-profile-"

// profile is one browser's folder. Its owner holds a lock on it, which the
// kernel drops however the owner ends, so an unlocked one is safe to delete.
type profile struct{ dir *os.File }

func newProfile(parent string) (*profile, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	// No other process may sweep between the making of the folder and its lock.
	guard, err := lock(parent, syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	sweep(parent)
	path, err := os.MkdirTemp(parent, profilePrefix)
	if err != nil {
		return nil, err
	}
	dir, err := lock(path, syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	return &profile{dir}, nil
}

func (p *profile) path() string { return p.dir.Name() }

// remove deletes the folder. What it cannot delete is left to the next sweep.
func (p *profile) remove() {
	_ = os.RemoveAll(p.path())
	p.dir.Close()
}

// SweepProfiles deletes the profiles under parent that dead processes left.
func SweepProfiles(parent string) {
	if guard, err := lock(parent, syscall.LOCK_EX); err == nil {
		defer guard.Close()
		sweep(parent)
	}
}

// sweep deletes the profiles whose owners have died.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), profilePrefix) {
			continue
		}
		if dir, err := lock(filepath.Join(parent, entry.Name()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			(&profile{dir}).remove()
		}
	}
}

func lock(path string, how int) (*os.File, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), how); err != nil {
		dir.Close()
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return dir, nil
}
