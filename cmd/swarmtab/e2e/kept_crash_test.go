package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestKill9DuringARefreshOrAReextractGivesTheUndisturbedRows(t *testing.T) {
	t.Parallel()
	for _, action := range []string{"refresh", "reextract"} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			home, _ := rig.NewSharedHome(t)
			server, list := home.Serve(), newPriceList(60)
			first, _ := runJob(t, home, "crawl", rig.Site(t, list), "--fields", fieldsFile(t, `{"price": "b"}`), "--render", "never", "--space", "shop")
			list.set(map[int]int{3: 7, 10: 0, 40: 8, 50: 0})
			if action == "reextract" {
				home.MustRun("archive", "drop", first) // so that it has to fetch
			}
			_, undisturbed := runJob(t, home, action, first)
			require.Contains(t, undisturbed.Stdout, `"price":"8"`)

			letGo, output := list.holdFrom(30), filepath.Join(t.TempDir(), "rows.jsonl")
			command := home.Start(action, first, "--detach", "-o", output)
			command.AwaitLog("saved in the space")
			job := savedJobLine.FindStringSubmatch(command.Log())[1]
			rig.Await(t, "the rows before the held page", func() bool { return strings.Count(contentOf(t, output), "\n") >= 30 })
			server.Kill()
			require.Equal(t, 1, command.Wait())
			require.Contains(t, command.Log(), "swarmtab resume "+job)
			letGo()

			home.Serve()
			_, resumed := runJob(t, home, "resume", job, "-o", output)
			require.Equal(t, undisturbed.Stdout, contentOf(t, output))
			require.Contains(t, resumed.Stderr, "61 pages are kept.")
			require.Contains(t, resumed.Stderr, map[string]string{
				"refresh": "Changes: 0 new, 2 changed, 57 same, 2 removed.", "reextract": "61 pages were no longer kept",
			}[action])
		})
	}
}
