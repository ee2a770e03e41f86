package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/surface"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/search"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/journal"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/content"
)

const (
	releasedFile   = "surface/released.txt"
	releasedHeader = "# What programs written against a release rely on. Never edit this file: `make freeze` adds to it.\n"
	repository     = "../.."
)

var freeze = flag.Bool("freeze", false, "add today's surface to "+releasedFile)

func TestMain(m *testing.M) { rig.Main(m) }

func TestTheReleasedSurfaceOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(releasedFile)
	require.NoError(t, err)
	released, today := surface.Surface{}, surface.Surface{}
	released.AddText(string(text))

	today.AddTools(new(catalog.Catalog).Tools())
	today.AddCommand(newRootCommand())
	addVariables(t, today, newRootCommand())
	addTypes(today)
	addLibraries(t, today)
	surface.Tour(t, today)
	assertTheSDKsHaveEveryField(t, today)

	if breaks := today.Breaks(released); len(breaks) > 0 {
		t.Fatalf("Programs written against a release would break:\n%s", strings.Join(breaks, "\n"))
	}
	if *freeze {
		require.NoError(t, os.WriteFile(releasedFile, []byte(releasedHeader+today.String()), 0o644))
	}
}

// addVariables finds, by setting each one, the variables that stand in for a command's flags.
func addVariables(t *testing.T, s surface.Surface, root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if cmd.PreRunE == nil {
			continue
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			name := variableOf(flag.Name)
			t.Setenv(name, "1")
			if refused := cmd.PreRunE(cmd, nil); flag.Changed || refused != nil {
				s.AddText("variable " + name + ": " + cmd.Name() + " --" + flag.Name)
			}
			require.NoError(t, os.Unsetenv(name))
		})
	}
}

// addTypes covers the fields that the tour's replies happen not to have.
func addTypes(s surface.Surface) {
	surface.AddType[queue.RowPage](s, "job")
	surface.AddType[queue.JobList](s, "jobs")
	surface.AddType[queue.Review](s, "review")
	surface.AddType[queue.MonitorList](s, "monitors")
	surface.AddType[queue.ChangePage](s, "changes")
	surface.AddType[queue.PageUsage](s, "kept pages")
	surface.AddType[query.Result](s, "records")
	surface.AddType[catalog.Exported](s, "export")
	surface.AddType[crawl.Row](s, "row")
	surface.AddType[crawl.Link](s, "map link")
	surface.AddType[search.Result](s, "search result")
	surface.AddType[schema.Envelope](s, "envelope")
	surface.AddType[content.Link](s, "link")
	surface.AddType[content.Metadata](s, "seo")
	surface.AddType[browse.Receipt](s, "receipt")
	surface.AddType[browse.Picture](s, "screenshot")
	surface.AddType[browse.View](s, "view")
	surface.AddType[control.Control](s, "control")
	surface.AddType[control.Storage](s, "storage")
	surface.AddType[journal.Message](s, "console entry")
	surface.AddType[journal.Request](s, "network entry")
	surface.AddType[files.Entry](s, "file")
	surface.AddType[policy.Approval](s, "approval")
	surface.AddType[session.PastReplay](s, "past replay")
	surface.AddType[live.Input](s, "input event")
	surface.AddType[settings.Settings](s, "settings")
	surface.AddType[space.Config](s, "space config")
}

// addLibraries adds the error codes, and what the three SDKs export and read from the environment.
func addLibraries(t *testing.T, s surface.Surface) {
	read := func(pattern string) map[string]string {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		require.NotEmpty(t, paths, pattern)
		sources := map[string]string{}
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			sources[path] = string(source)
		}
		return sources
	}
	addMatches := func(prefix, pattern, files string) {
		for _, source := range read(files) {
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(source, -1) {
				s.AddText(prefix + match[1])
			}
		}
	}
	addMatches("error ", `Code = "(\w+)"`, "schema/errcode/errcode.go")
	addMatches("go variable ", `Getenv\("(\w+)"`, "sdk/go/*.go")
	addMatches("node variable ", `process\.env\.(\w+)`, "sdk/node/*.mjs")
	addMatches("python variable ", `environ\.get\("(\w+)"`, "sdk/python/swarmtab/*.py")

	for path := range read("sdk/go/*.go") {
		require.NoError(t, s.AddGoFile("go", path))
	}
	for _, declarations := range read("sdk/node/*.d.mts") {
		s.AddTypeScript("node", declarations)
	}
	for _, cmd := range []*exec.Cmd{exec.Command("python3", "-B", "surface/python.py"), exec.Command("node", "surface/node.mjs")} {
		cmd.Env, cmd.Stderr = append(os.Environ(), "PYTHONPATH="+filepath.Join(repository, "sdk/python")), t.Output()
		out, err := cmd.Output()
		require.NoError(t, err)
		s.AddText(string(out))
	}
}
