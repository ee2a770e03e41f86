package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	// maxNameBytes leaves room for a counter within file systems' 255 bytes.
	maxNameBytes = 200
	// partialPrefix begins the name of a file that is still being written. No saved file's name begins so.
	partialPrefix = ".partial-"
)

func isPartial(name string) bool { return strings.HasPrefix(name, partialPrefix) }

// Save writes content under a safe form of the suggested name. The file appears only once it is whole, also across a
// crash. It never replaces a file: a name that is taken gains a counter.
func (f Folder) Save(suggested string, content io.Reader) (Entry, error) {
	return f.Write(suggested, copyOf(content))
}

func copyOf(content io.Reader) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := io.Copy(file, content)
		return err
	}
}

// Write is Save for the content that write produces. If write fails, no file is left.
func (f Folder) Write(suggested string, write func(io.Writer) error) (Entry, error) {
	return f.store(write, func(root *os.Root, partial string) (string, error) {
		wanted := safeName(suggested)
		name, extension := wanted, filepath.Ext(wanted)
		for count := 2; ; count++ {
			if err := publish(root, partial, name); !errors.Is(err, fs.ErrExist) {
				return name, err
			}
			name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, extension), count, extension)
		}
	})
}

// store writes a partial file, and has place give it its name once it is whole.
func (f Folder) store(write func(io.Writer) error, place func(root *os.Root, partial string) (name string, err error)) (Entry, error) {
	root, err := f.root()
	if err != nil {
		return Entry{}, err
	}
	defer root.Close()
	partial := partialPrefix + rand.Text()
	file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Entry{}, err
	}
	defer root.Remove(partial) //nolint:errcheck // the next start removes what is left
	if err := write(file); err != nil {
		file.Close()
		return Entry{}, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return Entry{}, err
	}
	name, err := place(root, partial)
	if err != nil {
		return Entry{}, err
	}
	return Entry{name, size}, nil
}

// publish gives a whole file its name, or fails with fs.ErrExist. A hard link does that in one step. A file system
// that has none gets a check and then a rename.
func publish(root *os.Root, partial, name string) error {
	if err := root.Link(partial, name); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if _, err := root.Lstat(name); err == nil {
		return fs.ErrExist
	}
	return root.Rename(partial, name)
}

// removePartials deletes the files that an earlier run did not finish.
func (f Folder) removePartials() error {
	found, err := os.ReadDir(f.dir)
	for _, entry := range found {
		if isPartial(entry.Name()) {
			err = errors.Join(err, os.Remove(f.Path(entry.Name())))
		}
	}
	return err
}

// safeName turns a name that a page chose into a single path element that is not a hidden file.
func safeName(suggested string) string {
	name := strings.Map(func(char rune) rune {
		if char == '/' || char == '\\' || !unicode.IsPrint(char) {
			return '_'
		}
		return char
	}, suggested)
	if len(name) > maxNameBytes { // the end holds the extension
		name = strings.ToValidUTF8(name[len(name)-maxNameBytes:], "")
	}
	if name = strings.TrimLeft(strings.TrimSpace(name), "."); name == "" {
		return "file"
	}
	return name
}
