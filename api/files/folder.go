package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Folder is a directory that no name can escape, by ".." or by symbolic links. It is created when first needed.
type Folder struct {
	dir string
	// label names the folder in messages.
	label string
}

// Entry is a file in a listing.
type Entry struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// Dir makes the directory if need be, and returns its absolute path.
func (f Folder) Dir() (string, error) { return f.dir, os.MkdirAll(f.dir, 0o700) }

// Path is the absolute path of a name that List, Save or Name gave.
func (f Folder) Path(name string) string { return filepath.Join(f.dir, name) }

// Name returns the name within the folder of a relative or absolute path, and
// whether the path lies inside. It reads the path alone; Open checks links.
func (f Folder) Name(path string) (name string, inside bool) {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(f.dir, path) // empty on failure, which is not local
	}
	return filepath.Clean(path), filepath.IsLocal(path)
}

// List returns the folder's regular files, by name.
func (f Folder) List() ([]Entry, error) {
	found, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := []Entry{}
	for _, entry := range found {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !isPartial(entry.Name()) {
			entries = append(entries, Entry{entry.Name(), info.Size()})
		}
	}
	return entries, nil
}

// Open opens a regular file, given its name or its absolute path.
func (f Folder) Open(path string) (*os.File, error) {
	root, name, err := f.locate(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Open(name)
}

// Remove deletes a regular file.
func (f Folder) Remove(path string) error {
	root, name, err := f.locate(path)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Remove(name)
}

func (f Folder) locate(path string) (*os.Root, string, error) {
	name, inside := f.Name(path)
	if !inside {
		return nil, "", &OutsideError{path, f.label}
	}
	root, err := f.root()
	if err != nil {
		return nil, "", err
	}
	info, err := root.Stat(name)
	if err == nil && info.Mode().IsRegular() && !isPartial(name) {
		return root, name, nil
	}
	defer root.Close()
	if link, linkErr := root.Lstat(name); linkErr == nil && link.Mode()&fs.ModeSymlink != 0 {
		return nil, "", &OutsideError{path, f.label}
	}
	return nil, "", &MissingError{path, f.label}
}

func (f Folder) root() (*os.Root, error) {
	if _, err := f.Dir(); err != nil {
		return nil, err
	}
	return os.OpenRoot(f.dir)
}

// Discard deletes the folder and all in it.
func (f Folder) Discard() error { return os.RemoveAll(f.dir) }

// OutsideError is a path that leaves its folder.
type OutsideError struct{ Path, Folder string }

func (e *OutsideError) Error() string {
	return fmt.Sprintf("%.200q leads outside %s. Use a name from a listing.", e.Path, e.Folder)
}

// ErrorCode implements errcode.Coded.
func (*OutsideError) ErrorCode() errcode.Code { return errcode.Denied }

// MissingError is a name that is not a file in its folder.
type MissingError struct{ Path, Folder string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("There is no file %.200q in %s. Use a name from a listing.", e.Path, e.Folder)
}

// ErrorCode implements errcode.Coded.
func (*MissingError) ErrorCode() errcode.Code { return errcode.NotFound }
