package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// oldestMajor is the oldest Postgres that River supports.
const oldestMajor = 14

// Installation is one set of Postgres server binaries.
type Installation struct {
	Dir   string
	Major int
}

// Find returns the installation that Start would use for dir: the version that
// made the cluster there, or else the newest.
func Find(dir string) (Installation, error) {
	version, err := os.ReadFile(filepath.Join(dir, dataFolder, "PG_VERSION"))
	if err == nil {
		return findMajor(strings.TrimSpace(string(version)))
	}
	found := installations()
	if len(found) == 0 {
		return Installation{}, fmt.Errorf("no Postgres %d or newer is installed: run `%s`, or pass --database-url", oldestMajor, installCommand(""))
	}
	return slices.MaxFunc(found, func(a, b Installation) int { return cmp.Compare(a.Major, b.Major) }), nil
}

// findMajor returns the installation that can open data written by that version.
func findMajor(major string) (Installation, error) {
	for _, found := range installations() {
		if strconv.Itoa(found.Major) == major {
			return found, nil
		}
	}
	return Installation{}, fmt.Errorf("the data folder was made by Postgres %s, which is not installed: run `%s`", major, installCommand(major))
}

func installCommand(major string) string {
	if runtime.GOOS == "darwin" {
		return "brew install postgresql@" + cmp.Or(major, "17")
	}
	if major != "" {
		return "sudo apt-get install postgresql-" + major
	}
	return "sudo apt-get install postgresql"
}

func installations() []Installation {
	var found []Installation
	for _, dir := range searchDirs() {
		if major, err := majorVersion(dir); err == nil && major >= oldestMajor {
			found = append(found, Installation{Dir: dir, Major: major})
		}
	}
	return found
}

// searchDirs adds to PATH the places where packagers keep the server, which
// Debian, Red Hat and Homebrew all leave off it.
func searchDirs() []string {
	var dirs []string
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	} {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		dirs = append(dirs, matches...)
	}
	if path, err := exec.LookPath("initdb"); err == nil {
		dirs = append(dirs, filepath.Dir(path))
	}
	return dirs
}

func majorVersion(dir string) (int, error) {
	out, err := exec.Command(filepath.Join(dir, "postgres"), "--version").Output()
	if err != nil {
		return 0, err
	}
	match := regexp.MustCompile(`\(PostgreSQL\) (\d+)`).FindSubmatch(out)
	if match == nil {
		return 0, errors.New("no version in the output")
	}
	return strconv.Atoi(string(match[1]))
}
