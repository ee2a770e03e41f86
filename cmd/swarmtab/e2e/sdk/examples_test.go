package sdk

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func example(name string) string { return inRepo("examples/integrations/" + name) }

func TestMigrate(t *testing.T) {
	t.Parallel()
	server, pages := rig.Serve(t, "--allow-local"), samplePages(t)
	migrate := func(from, page string) *exec.Cmd {
		return command(server, "node", example("migrate.mjs"), from, pages+page)
	}

	printed := output(t, migrate("browserstation", "/form.html"))
	require.Contains(t, printed, "Tell us who the lamp is for.", "a submitted form would have left this page")
	require.Contains(t, printed, `"Name" = "Ada Lovelace"`)
	require.Contains(t, printed, `"I agree" (checked)`)

	require.JSONEq(t, `{"title": "Brass lamp", "price": 41.5}`, output(t, migrate("stagehand", "/lamp.html")))
	require.Contains(t, complaint(t, migrate("stagehand", "/form.html")), "does not state /price")
	require.Contains(t, complaint(t, migrate("selenium", "/form.html")), "Usage")
	requireNoAgents(t, server)
}

func TestTheCrawlExamplesResumeAfterKills(t *testing.T) {
	t.Parallel()
	for program, interpreter := range map[string]string{"crawl.mjs": "node", "crawl.py": "python3"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			home, _ := rig.NewSharedHome(t)
			server := home.Serve("--allow-local")
			server.Configure(args{"job_retention_mib": 1}) // so that rows have to be released on the way
			shop, barrier := &sitetest.Shop{Pages: 5000}, new(sitetest.Barrier)
			site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if barrier.Pass(w, r) {
					shop.ServeHTTP(w, r)
				}
			})
			url, path := rig.Site(t, site), filepath.Join(t.TempDir(), "rows.jsonl")
			crawl := func() *exec.Cmd {
				return command(server, interpreter, example(program), url, inRepo("examples/shop/product.json"), path)
			}
			written := func() string {
				content, _ := os.ReadFile(path)
				return string(content)
			}
			runUntil := func(rows int) *exec.Cmd {
				barrier.HoldFrom(rows + 500)
				cmd := crawl()
				require.NoError(t, cmd.Start())
				t.Cleanup(func() { _ = cmd.Process.Kill() })
				require.Eventually(t, func() bool { return strings.Count(written(), "\n") >= rows }, rig.Patience, 50*time.Millisecond)
				return cmd
			}

			killed := runUntil(1000)
			require.NoError(t, killed.Process.Kill())
			require.Error(t, killed.Wait())
			require.NoError(t, os.WriteFile(path, []byte(written()+`{"index": 99`), 0o644))

			orphaned := runUntil(3000)
			server.Kill()
			require.Error(t, orphaned.Wait())
			require.Contains(t, orphaned.Stderr.(*strings.Builder).String(), "connection: ")

			server = home.Serve("--allow-local")
			barrier.Lift()
			require.Contains(t, output(t, crawl()), "5000 rows")
			var rows []gjson.Result
			for line := range strings.Lines(written()) {
				require.True(t, gjson.Valid(line), line)
				rows = append(rows, gjson.Parse(line))
			}
			requireWholeShop(t, shop, rows)
			require.NoFileExists(t, path+".resume")
			require.Contains(t, complaint(t, crawl()), "Choose another name")
		})
	}
}

func TestTheFrameworkRecipes(t *testing.T) {
	t.Parallel()
	cmd := command(rig.Serve(t, "--allow-local"), "python3", "testdata/recipes_test.py")
	cmd.Env = append(cmd.Env, "PAGES="+samplePages(t), "PYTHONPATH="+inRepo("sdk/python")+":"+example(""))
	output(t, cmd)
}
