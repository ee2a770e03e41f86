package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// wholeFile is an output that is replaced whole or not at all.
type wholeFile struct {
	// path is what -o named, and target the file that it leads to through any links.
	path, target string
}

// openWholeFile makes sure, before a job takes hours, that path can be replaced.
func openWholeFile(path string) (wholeFile, error) {
	f := wholeFile{path, path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		f.target = target
	}
	if info, err := os.Stat(f.target); err == nil && info.IsDir() {
		return f, fmt.Errorf("-o: %s is not a regular file", path)
	}
	if f.isStream() {
		return f, nil
	}
	draft, err := f.createDraft()
	if err != nil {
		return f, err
	}
	return f, errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// isStream reports a pipe or a device, which is written to and never replaced.
func (f wholeFile) isStream() bool {
	info, err := os.Stat(f.target)
	return err == nil && !info.Mode().IsRegular()
}

// createDraft does without os.CreateTemp, whose files only their owner can read.
func (f wholeFile) createDraft() (*os.File, error) {
	draft, err := os.OpenFile(f.target+"."+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("-o: cannot write %s: %w", f.path, errors.Unwrap(err))
	}
	if earlier, err := os.Stat(f.target); err == nil {
		_ = draft.Chmod(earlier.Mode().Perm()) // some file systems have no modes
	}
	return draft, nil
}

func (f wholeFile) replace(write func(io.Writer) error) error {
	if f.isStream() {
		stream, err := os.OpenFile(f.target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(stream), stream.Close())
	}
	draft, err := f.createDraft()
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.target)
}
