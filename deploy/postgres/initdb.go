package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/swarmtab/swarmtab/deploy/disk"
)

// NewClusterBytes is the room that an empty cluster takes.
const NewClusterBytes = 48 << 20

// ensureCreated makes the cluster unless it exists. initdb runs in a draft
// folder, so that an interrupted first start leaves no half-made cluster.
func ensureCreated(run launcher, dataDir string, options Options) error {
	if _, err := os.Stat(dataDir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	drafts := filepath.Join(filepath.Dir(dataDir), "drafts")
	defer os.RemoveAll(drafts)
	if err := os.MkdirAll(drafts, 0o755); err != nil {
		return err
	}
	if err := disk.Require(filepath.Dir(dataDir), NewClusterBytes); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return err
	}
	if err := run.own(draft); err != nil {
		return err
	}
	dir, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer dir.Close()

	args := []string{"--username", role, "--auth", "trust", "--encoding", "UTF8", "--locale", "C"}
	if options.Disposable {
		args = append(args, "--no-sync")
	}
	if out, err := run.command("initdb", dir, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, lastLines(out))
	}
	return os.Rename(draft, dataDir)
}

// lastLines is the end of a program's output, where it says why it failed.
func lastLines(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], "; ")
}
