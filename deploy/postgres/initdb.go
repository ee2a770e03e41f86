package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// prepare returns the launcher for the cluster in dataDir, creating the
// cluster if there is none.
func prepare(dataDir string, options Options) (launcher, error) {
	version, err := os.ReadFile(filepath.Join(dataDir, "PG_VERSION"))
	if errors.Is(err, fs.ErrNotExist) {
		return create(dataDir, options)
	}
	if err != nil {
		return launcher{}, err
	}
	installed, err := findMajor(strings.TrimSpace(string(version)))
	if err != nil {
		return launcher{}, err
	}
	return newLauncher(installed.Dir)
}

// create runs initdb beside dataDir and then moves the result into place, so
// that an interrupted first start leaves no half-made cluster.
func create(dataDir string, options Options) (launcher, error) {
	installed, err := Find()
	if err != nil {
		return launcher{}, err
	}
	run, err := newLauncher(installed.Dir)
	if err != nil {
		return launcher{}, err
	}
	drafts := filepath.Join(filepath.Dir(dataDir), "drafts")
	defer os.RemoveAll(drafts)
	if err := os.MkdirAll(drafts, 0o755); err != nil {
		return launcher{}, err
	}
	draft, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return launcher{}, err
	}
	if err := run.own(draft); err != nil {
		return launcher{}, err
	}
	dir, err := os.Open(draft)
	if err != nil {
		return launcher{}, err
	}
	defer dir.Close()

	args := []string{"--username", role, "--auth", "trust", "--encoding", "UTF8", "--locale", "C"}
	if options.Disposable {
		args = append(args, "--no-sync")
	}
	if out, err := run.command("initdb", dir, args...).CombinedOutput(); err != nil {
		return launcher{}, fmt.Errorf("initdb: %w: %s", err, lastLines(out))
	}
	return run, os.Rename(draft, dataDir)
}

// lastLines is the end of a program's output, where it says why it failed.
func lastLines(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], "; ")
}
