package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Exists is the code of a name that is taken. Only the owner's routes give it.
const Exists errcode.Code = "exists"

// maxExactNameBytes is what common file systems allow.
const maxExactNameBytes = 255

// Put is Save for a name that the owner chose, which is kept exactly or refused. A file that has the name is replaced
// only if replace is set.
func (f Folder) Put(name string, content io.Reader, replace bool) (Entry, error) {
	if problem := nameProblem(name); problem != "" {
		return Entry{}, errcode.Errorf(errcode.InvalidArguments, "A file's name %s. Rename it first.", problem)
	}
	return f.store(copyOf(content), func(root *os.Root, partial string) (string, error) {
		if info, err := root.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return "", errcode.Errorf(errcode.InvalidArguments, "A folder or a link in %s has this name. Rename the file first.", f.label)
		}
		if replace {
			return name, root.Rename(partial, name)
		}
		err := publish(root, partial, name)
		if errors.Is(err, fs.ErrExist) {
			return "", errcode.Errorf(Exists, "There is already a file %q in %s.", name, f.label)
		}
		return name, err
	})
}

func nameProblem(name string) string {
	switch {
	case name == "" || name == "." || name == "..":
		return "cannot be empty, or that of a folder"
	case len(name) > maxExactNameBytes:
		return "may have at most 255 bytes"
	case !utf8.ValidString(name):
		return "must be valid UTF-8"
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl):
		return "cannot hold a slash, a backslash or a control character"
	case isPartial(name):
		return "cannot begin with " + partialPrefix + ", which marks files that are still arriving"
	}
	return ""
}
