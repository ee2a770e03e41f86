package saved

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// walk visits the files under a folder in natural order, until visit returns false. It also visits a folder that cannot
// be listed, with the error.
func (s *Set) walk(folder string, visit func(path string, err error) bool) bool {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return visit(folder, err)
	}
	for _, entry := range inNaturalOrder(entries) {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		more := true
		switch {
		case strings.HasPrefix(entry.Name(), "."):
			s.passOver("hidden files and folders")
		case err != nil:
			more = visit(path, err)
		case s.isOutput(path, info):
		case info.Mode().IsRegular():
			more = visit(path, nil)
		case !entry.IsDir():
			s.passOver("links to folders, pipes and devices")
		case holdsRequisites(path):
			s.passOver("_files folders of saved pages")
		default:
			more = s.walk(path, visit)
		}
		if !more {
			return false
		}
	}
	return true
}

// isOutput also knows the files that are written beside the output under a longer name.
func (s *Set) isOutput(path string, info fs.FileInfo) bool {
	if s.Output == "" || !strings.HasPrefix(info.Name(), filepath.Base(s.Output)) {
		return false
	}
	beside, err := os.Stat(s.Output + strings.TrimPrefix(filepath.Base(path), filepath.Base(s.Output)))
	return err == nil && os.SameFile(info, beside)
}

// holdsRequisites reports whether a browser saved the folder beside a page, for its images and frames.
func holdsRequisites(folder string) bool {
	page, named := strings.CutSuffix(folder, "_files")
	return named && slices.ContainsFunc([]string{".html", ".htm"}, func(ending string) bool {
		_, err := os.Stat(page + ending)
		return err == nil
	})
}

var digits = regexp.MustCompile(`[0-9]+`)

// inNaturalOrder puts page2 before page10, and ignores case. Names that tie keep their order.
func inNaturalOrder(entries []fs.DirEntry) []fs.DirEntry {
	keys := make(map[string]string, len(entries))
	for _, entry := range entries {
		keys[entry.Name()] = digits.ReplaceAllStringFunc(strings.ToLower(entry.Name()), func(number string) string {
			number = strings.TrimLeft(number, "0")
			return "0" + string(rune(len(number))) + number // a longer number is a larger one
		})
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(keys[a.Name()], keys[b.Name()]) })
	return entries
}
