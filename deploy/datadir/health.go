package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Prepare readies a locked folder for its server. It refuses a half-restored one, and mends the modes that a copy or an
// archive may have lost: what is open to every user, or closed to its owner, becomes the owner's alone. It
// follows no link.
func (d Dir) Prepare() error {
	if err := d.CheckRestored(); err != nil {
		return err
	}
	for _, name := range restoredNames() {
		info, err := os.Lstat(d.path(name))
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		private, needed := fs.FileMode(0o600), fs.FileMode(0o400)
		if info.IsDir() {
			private, needed = 0o700, 0o700
		}
		mode := info.Mode().Perm()
		if name == inboxName || name == outboxName {
			private |= mode // the owner may share these with other users
		}
		// A folder that only its owner may enter already hides what is in it.
		if mode&needed != needed || mode&0o007 != 0 && d.isOpenToAll() {
			_ = os.Chmod(d.path(name), private) // a key on a read-only mount still works
		}
	}
	return nil
}

func (d Dir) isOpenToAll() bool {
	info, err := os.Stat(string(d))
	return err == nil && info.Mode()&0o001 != 0
}

// Explain adds the cause and the remedy to an error about a file in the folder, where the cause is a full disk or
// another owner. It returns any other error as it is.
func (d Dir) Explain(err error) error {
	path, inside := d.pathIn(err)
	switch {
	case !inside:
		return err
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("the disk is full: free some space for %s (%w)", d, err)
	case !errors.Is(err, fs.ErrPermission):
		return err
	}
	info, statErr := os.Stat(path)
	for statErr != nil && path != string(d) {
		path = filepath.Dir(path)
		info, statErr = os.Stat(path)
	}
	if statErr != nil {
		return err
	}
	owner, self := int(info.Sys().(*syscall.Stat_t).Uid), os.Geteuid()
	if owner == self {
		return fmt.Errorf("%w: the mode of %s shuts out its owner; run `chmod -R u+rwX %s`", err, path, shellWord(string(d)))
	}
	return fmt.Errorf("%w: %s belongs to the user %s, and this command runs as %s; run it as that user, or take the data folder over with `sudo chown -R %[4]s %s`",
		err, path, userName(owner), userName(self), shellWord(string(d)))
}

func (d Dir) pathIn(err error) (path string, inside bool) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		path = failure.Path
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		path = failure.New
	}
	relative, relErr := filepath.Rel(string(d), path)
	return filepath.Clean(path), relErr == nil && filepath.IsLocal(relative)
}

func userName(uid int) string {
	id := strconv.Itoa(uid)
	if account, err := user.LookupId(id); err == nil {
		return account.Username
	}
	return id
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
