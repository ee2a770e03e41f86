package saved

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/warc"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Set is the files and folders that a person named. It must be closed.
type Set struct {
	Paths []string
	Input io.Reader
	// Base, if it has a host, is the address of each folder, and of the working directory for the files that are named.
	Base scope.URL
	// Output is the path of a file that is being written, and so is no page of a folder.
	Output string

	// PassedOver counts, by kind, what the last reading of Pages found to be no page.
	PassedOver map[string]int
	// peeked is the only path's file, which Alone opened and a pipe could not give again.
	peeked *file
}

// ReadPage reads a file that holds one page. Its URL is the address that the file states, or else empty.
func ReadPage(path string) (*kept.Page, error) {
	f, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	page, err := f.page()
	return page, naming(path, err)
}

// Alone is ReadPage for a set that is just one such file, and returns nil for any other. It fails if a path is missing.
func (s *Set) Alone() (page *kept.Page, err error) {
	for _, path := range s.Paths {
		if _, err := os.Stat(path); err != nil && path != Stdin {
			return nil, err
		}
	}
	if len(s.Paths) != 1 || isFolder(s.Paths[0]) {
		return nil, nil
	}
	if s.peeked, err = s.open(s.Paths[0]); err != nil || s.peeked.kind == archiveKind {
		return nil, err
	}
	page, err = s.peeked.page()
	return page, naming(s.Paths[0], err)
}

// Close closes a file that Alone left open.
func (s *Set) Close() {
	if s.peeked != nil {
		s.peeked.Close()
	}
}

// Pages yields every page in order. A file that cannot be read is a page with a Failure, but a damaged archive ends
// the pages with an error. A page with no address has its path as its URL.
func (s *Set) Pages() iter.Seq2[*kept.Page, error] {
	return func(yield func(*kept.Page, error) bool) {
		s.PassedOver = map[string]int{}
		for _, path := range s.Paths {
			var more bool
			if isFolder(path) {
				more = s.walk(path, func(found string, err error) bool {
					relative, _ := filepath.Rel(path, found) // found is under path
					return s.read(place{found, s.addressOf(found, relative), true}, err, yield)
				})
			} else {
				more = s.read(place{path, s.addressOf(path, path), false}, nil, yield)
			}
			if !more {
				return
			}
		}
	}
}

// Find reads the pages up to the one that was asked for or found at an address, which may be a path.
func (s *Set) Find(address string) (*kept.Page, error) {
	for _, path := range s.Paths {
		if info, err := os.Stat(path); path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, errors.New("pages that come through a pipe cannot be read twice: save them to a file first")
		}
	}
	wanted := spelling(address)
	for page, err := range s.Pages() {
		if err != nil || spelling(page.URL) == wanted || spelling(page.FinalURL) == wanted {
			return page, err
		}
	}
	return nil, fmt.Errorf("%s is not among the pages", address)
}

func spelling(address string) string {
	if u, isWeb := scope.Resolve("", address); isWeb {
		return u.String()
	}
	return filepath.Clean(address)
}

// A place is where a file is, and the address that it has unless it states one.
type place struct {
	path, address string
	inFolder      bool
}

// read yields the pages of one file, or the error that came of finding it. It reports whether to go on.
func (s *Set) read(at place, err error, yield func(*kept.Page, error) bool) bool {
	var f *file
	if err == nil {
		f, err = s.open(at.path)
	}
	if err != nil {
		return yield(&kept.Page{URL: at.address, Failure: &errcode.Error{Code: errcode.Unreadable, Message: err.Error()}}, nil)
	}
	defer f.Close()
	switch {
	case f.kind == archiveKind:
		for page, err := range warc.Read(f.content, s.passOver) {
			if !yield(page, naming(at.path, err)) || err != nil {
				return false
			}
		}
	case at.inFolder && f.kind == imageKind:
		s.passOver("images")
	case at.inFolder && f.kind == mediaKind:
		s.passOver("fonts, audio and video")
	case at.inFolder && f.kind == textKind && !looksLikePage(at.path, f.start):
		s.passOver("text files that are not HTML")
	default:
		page, err := f.page()
		if err != nil {
			page = &kept.Page{Failure: errcode.Describe(err)}
		}
		page.URL = cmp.Or(page.URL, at.address)
		page.FinalURL = page.URL
		return yield(page, nil)
	}
	return true
}

func (s *Set) open(path string) (f *file, err error) {
	if f, s.peeked = s.peeked, nil; f != nil {
		return f, nil
	}
	if path == Stdin {
		return identify(io.NopCloser(s.Input), ""), nil
	}
	return openFile(path)
}

// addressOf puts a relative path under Base. Of a path that leads elsewhere it takes the file's name.
func (s *Set) addressOf(path, relative string) string {
	if s.Base.Host == "" || path == Stdin {
		return path
	}
	if !filepath.IsLocal(relative) {
		relative = filepath.Base(relative)
	}
	escaped := (&url.URL{Path: filepath.ToSlash(filepath.Clean(relative))}).EscapedPath()
	return s.Base.Origin() + strings.TrimSuffix(s.Base.Path, "/") + "/" + escaped
}

func (s *Set) passOver(kind string) { s.PassedOver[kind]++ }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
}

// naming puts the file's name before an error, if there is one.
func naming(path string, err error) error {
	if err == nil {
		return nil
	}
	if path == Stdin {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}
