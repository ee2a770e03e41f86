package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrNotInstalled is wrapped by the errors of Find and FindFull.
var ErrNotInstalled = errors.New("no Chromium was found")

// Find returns the browser to run without a window: preferred if it is not
// empty, else the headless shell, which needs half the memory, else a full
// Chromium or Chrome. A snap comes after all others.
func Find(preferred string) (string, error) {
	if preferred == "" {
		return firstInstalled(slices.Concat(shellNames(), fullNames()))
	}
	path, err := exec.LookPath(preferred)
	if err != nil {
		return "", fmt.Errorf("%w at the path given with --chromium: %w", ErrNotInstalled, err)
	}
	return path, nil
}

// FindFull is like Find, but returns a browser that supports windows and extensions. The headless shell does not.
func FindFull(preferred string) (string, error) {
	if preferred != "" && !slices.Contains(shellNames(), filepath.Base(preferred)) {
		return Find(preferred)
	}
	path, err := firstInstalled(fullNames())
	if err != nil {
		return "", fmt.Errorf("headed mode and extensions need more than the headless shell, and %w", err)
	}
	return path, nil
}

func shellNames() []string {
	return []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}
}

func fullNames() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	if runtime.GOOS != "darwin" {
		return names
	}
	return append([]string{
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}, names...)
}

func firstInstalled(names []string) (string, error) {
	var snaps []string
	for _, name := range names {
		for _, path := range everyOnPath(name) {
			if !IsSnap(path) {
				return path, nil
			}
			snaps = append(snaps, path)
		}
	}
	if len(snaps) > 0 {
		return snaps[0], nil
	}
	return "", fmt.Errorf("%w (looked for %s); install one, or give its path with --chromium", ErrNotInstalled, strings.Join(names, ", "))
}

// everyOnPath is exec.LookPath that goes on after the first match.
func everyOnPath(name string) (found []string) {
	paths := []string{name}
	if !filepath.IsAbs(name) {
		paths = nil
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	for _, path := range paths {
		if _, err := exec.LookPath(path); err == nil && filepath.IsAbs(path) {
			found = append(found, path)
		}
	}
	return found
}
