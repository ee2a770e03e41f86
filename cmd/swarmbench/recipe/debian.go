package recipe

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

var packageName = regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+$`)

// Unpack returns a folder below cache with the files of a Debian package, which it downloads once and never installs.
func Unpack(ctx context.Context, cache, name string) (string, error) {
	if !packageName.MatchString(name) {
		return "", fmt.Errorf("%q is not the name of a Debian package", name)
	}
	root := filepath.Join(cache, name)
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(cache, ".download")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	download := exec.CommandContext(ctx, "sh", "-c", `apt-get download "$0" && dpkg -x ./*.deb files`, name)
	download.Dir = work
	if _, err := output(download); err != nil {
		return "", fmt.Errorf("downloading %s, which needs Debian and an earlier apt-get update: %w", name, err)
	}
	return root, os.Rename(filepath.Join(work, "files"), root)
}

// output runs a command. Its error holds what the command complained of.
func output(command *exec.Cmd) ([]byte, error) {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}
