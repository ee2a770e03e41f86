package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// oldestMajor is the oldest Postgres that River supports.
const oldestMajor = 14

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)(\.?)`)

// Installation is one set of Postgres server binaries.
type Installation struct {
	Dir   string
	Major int
	// prerelease marks a beta, whose data its own release may be unable to open.
	prerelease bool
}

// Plan is what Start does with a folder.
type Plan struct {
	// Current opens the cluster, and Target runs it in the end.
	Current, Target Installation
	// Fresh is true while there is no cluster.
	Fresh bool
}

// Upgrades reports whether the cluster moves to another version.
func (p Plan) Upgrades() bool { return p.Target.Major != p.Current.Major }

// Exists reports whether dir holds a cluster. One that this user may not look at counts.
func Exists(dir string) bool {
	_, err := os.Stat(storedData(dir))
	return !errors.Is(err, fs.ErrNotExist)
}

// Find returns the installations that Start would use for dir, or the reason why it could not start. It changes nothing.
func Find(dir string, options Options) (plan Plan, err error) {
	account, err := serviceAccount()
	if err != nil {
		return plan, err
	}
	var found []Installation
	if options.BinDir != "" {
		chosen, err := inspect(options.BinDir, account)
		if err != nil {
			return plan, fmt.Errorf("--postgres-bin: %s has no Postgres %d or newer%s: %w", options.BinDir, oldestMajor, accessNote(account), err)
		}
		found = append(found, chosen)
	}
	found = append(found, installations(account)...)
	if len(found) > 0 {
		plan.Target = found[0]
	}
	if plan.Fresh = !Exists(dir); plan.Fresh {
		if plan.Current = plan.Target; len(found) == 0 {
			return plan, fmt.Errorf("no Postgres %d or newer%s is installed: run `%s`, or pass --database-url", oldestMajor, accessNote(account), installCommand())
		}
		return plan, nil
	}

	if err := checkOwner(dir, account); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return plan, err
	}
	major, err := storedMajor(dir)
	if err != nil {
		return plan, err
	}
	if options.BinDir != "" && plan.Target.Major < major {
		return plan, fmt.Errorf("the data folder was made by Postgres %d, and --postgres-bin names the older %d: "+
			"to go back to that, use `swarmtab backup`, and `swarmtab restore --postgres-bin` into an empty folder", major, plan.Target.Major)
	}
	at := slices.IndexFunc(found, func(i Installation) bool { return i.Major == major })
	if at < 0 {
		return plan, missingVersion(major, plan.Target.Major, account)
	}
	if plan.Current = found[at]; options.KeepVersion || plan.Target.Major < major {
		plan.Target = plan.Current
	}
	return plan, nil
}

func storedMajor(dir string) (int, error) {
	path := filepath.Join(storedData(dir), "PG_VERSION")
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(content)))
	if err != nil {
		return 0, fmt.Errorf("the private Postgres is incomplete: %s is missing or damaged; copy the data folder again, or restore a backup", path)
	}
	return major, nil
}

func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install postgresql@17"
	}
	return "sudo apt-get install postgresql"
}

func accessNote(account *syscall.Credential) string {
	if account == nil {
		return ""
	}
	return " that a user other than root can run"
}

// missingVersion names sources that keep every major version. A distribution has only one.
func missingVersion(major, newest int, account *syscall.Credential) error {
	packaged := "On Debian or Ubuntu, from the PostgreSQL project's repository: `sudo apt-get install postgresql-common && " +
		"sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh && sudo apt-get install postgresql-%[1]d`."
	if runtime.GOOS == "darwin" {
		packaged = "With Homebrew: `brew install postgresql@%[1]d`."
	}
	prefix := "$HOME"
	if account != nil {
		prefix = "/opt"
	}
	afterwards := "Or run `swarmtab backup` on a machine that has it, and `swarmtab restore` here."
	if newest > major {
		afterwards = fmt.Sprintf("The next start moves the data to Postgres %d, and you can then remove %d.", newest, major)
	}
	return fmt.Errorf("the data folder was made by Postgres %[1]d, and no such version%[2]s is installed. The data is unchanged. "+
		"Install it beside the present one, and start again.\n  "+packaged+"\n  "+
		"On any system, from conda-forge: `micromamba create -y -p %[4]s/postgres%[1]d -c conda-forge postgresql=%[1]d`, "+
		"and then `PATH=$PATH:%[4]s/postgres%[1]d/bin swarmtab serve`.\n%[3]s", major, accessNote(account), afterwards, prefix)
}

// installations lists the usable ones, newest first, and betas last.
func installations(account *syscall.Credential) []Installation {
	var found []Installation
	for _, dir := range searchDirs() {
		if installation, err := inspect(dir, account); err == nil {
			found = append(found, installation)
		}
	}
	rank := func(i Installation) int {
		if i.prerelease {
			return 0
		}
		return i.Major
	}
	slices.SortStableFunc(found, func(a, b Installation) int { return cmp.Compare(rank(b), rank(a)) })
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
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// inspect asks the server in dir for its version, as the account that would run it.
func inspect(dir string, account *syscall.Credential) (Installation, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Installation{}, err
	}
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return Installation{}, err
	}
	out, err := launcher{dir, account}.program(context.Background(), "postgres", "--version").Output()
	if err != nil {
		return Installation{}, err
	}
	if match := versionLine.FindStringSubmatch(string(out)); match != nil {
		if major, _ := strconv.Atoi(match[1]); major >= oldestMajor {
			return Installation{Dir: dir, Major: major, prerelease: match[2] == ""}, nil
		}
	}
	return Installation{}, fmt.Errorf("its version is %.100q", strings.TrimSpace(string(out)))
}
