package postgres

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// emptyFolders are those that Postgres needs and that may hold nothing, so that some archives leave them out.
func emptyFolders() []string {
	return []string{
		"pg_commit_ts", "pg_dynshmem", "pg_logical/mappings", "pg_logical/snapshots", "pg_notify", "pg_replslot", "pg_serial",
		"pg_snapshots", "pg_stat", "pg_stat_tmp", "pg_subtrans", "pg_tblspc", "pg_twophase", "pg_wal/archive_status",
	}
}

func ownerOf(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Uid }

// checkOwner refuses a cluster that is another user's, with fs.ErrPermission. Root could take such a cluster over, but
// its user could then no longer start it. It does take one that root's own server made under any account.
func checkOwner(dir string, account *syscall.Credential) error {
	dataDir := filepath.Join(dir, dataFolder)
	data, err := os.Stat(dataDir)
	if err != nil {
		return err
	}
	parent, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if ownerOf(data) == uint32(os.Geteuid()) || account != nil && (ownerOf(data) == account.Uid || ownerOf(parent) == 0) {
		return nil
	}
	return &fs.PathError{Op: "use", Path: dataDir, Err: fs.ErrPermission}
}

// mend gives an existing cluster the owner, modes and folders that a copy or an archive may have lost.
func mend(dir string, account *syscall.Credential) error {
	if err := checkOwner(dir, account); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	dataDir := filepath.Join(dir, dataFolder)
	if err := os.Chmod(dataDir, 0o700); err != nil {
		return err
	}
	// Through a Root, no link leads a change of owner or mode out of the cluster.
	root, err := os.OpenRoot(dataDir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := mendTree(root, account); err != nil {
		return err
	}
	incomplete := false
	for _, folder := range emptyFolders() {
		if _, err := os.Stat(filepath.Join(dataDir, folder)); errors.Is(err, fs.ErrNotExist) {
			incomplete = true
			if err := root.MkdirAll(folder, 0o700); err != nil {
				return err
			}
		}
	}
	if incomplete {
		return mendTree(root, account)
	}
	return nil
}

func mendTree(root *os.Root, account *syscall.Credential) error {
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = mendEntry(root, name, entry, account)
		}
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			failure.Path = filepath.Join(root.Name(), name)
		}
		if errors.Is(err, fs.ErrNotExist) { // a server that is still stopping removed it
			return nil
		}
		return err
	})
}

func mendEntry(root *os.Root, name string, entry fs.DirEntry, account *syscall.Credential) error {
	info, err := entry.Info()
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return err
	}
	switch {
	case account == nil && ownerOf(info) != uint32(os.Geteuid()):
		return &fs.PathError{Op: "use", Path: name, Err: fs.ErrPermission}
	case account != nil && ownerOf(info) != account.Uid:
		if err := root.Lchown(name, int(account.Uid), int(account.Gid)); err != nil {
			return err
		}
	}
	mode := fs.FileMode(0o600)
	if info.IsDir() {
		mode = 0o700
	}
	if info.Mode().Perm() == mode {
		return nil
	}
	return root.Chmod(name, mode)
}
