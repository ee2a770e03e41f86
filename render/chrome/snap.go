package chrome

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// SnapRemedy is the advice for someone whose only browser is a snap.
const SnapRemedy = "install Google Chrome's .deb, which Swarmtab then uses"

// maxLauncherBytes is far longer than the script that Ubuntu installs as chromium-browser.
const maxLauncherBytes = 64 << 10

var execsSnap = regexp.MustCompile(`(?m)^\s*exec\s+(?:/snap/bin/|snap\s+run\s+)([\w-]+)`)

// IsSnap reports whether the program runs confined as a snap. A snap has its own /tmp, and cannot open the hidden
// folders of the user's home, where the data folder is by default.
func IsSnap(path string) bool { return snapName(path) != "" }

// snapName follows links and launcher scripts to the snap that path runs. It is empty for any other program.
func snapName(path string) string {
	const maxLinks = 16
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if filepath.Base(target) == "snap" { // /snap/bin/NAME.APP is a link to the snap command
			name, _, _ := strings.Cut(filepath.Base(path), ".")
			return name
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	script, _ := io.ReadAll(io.LimitReader(file, maxLauncherBytes))
	if match := execsSnap.FindSubmatch(script); match != nil && string(script[:2]) == "#!" {
		return string(match[1])
	}
	return ""
}

// profileParent is a folder for profiles that the browser is able to use.
func (o Options) profileParent() string {
	home, err := os.UserHomeDir()
	if name := snapName(o.ExecPath); name != "" && err == nil {
		return filepath.Join(home, "snap", name, "common", "swarmtab")
	}
	return o.ProfileDir
}
