package sdk

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// The manual's own programs run on the installed packages, away from the checkout.
func TestThePackagesInstallAndCrawl(t *testing.T) {
	t.Parallel()
	server, shop, dir := rig.Serve(t, "--allow-local"), &sitetest.Shop{Pages: 30}, t.TempDir()
	site := rig.Site(t, shop)
	run := func(words ...string) string {
		t.Helper()
		cmd := command(server, words...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "PYTHONPATH="+filepath.Join(dir, "installed"))
		return output(t, cmd)
	}
	build := exec.Command("make", "-C", inRepo("."), "sdk", "PACKAGES="+dir)
	log, err := build.CombinedOutput()
	require.NoError(t, err, "%s", log)

	manual, err := os.ReadFile(inRepo("docs/sdks.md"))
	require.NoError(t, err)
	inManual := func(pattern string) string {
		found := regexp.MustCompile(pattern).FindSubmatch(manual)
		require.NotNil(t, found, pattern)
		return strings.ReplaceAll(string(found[1]), "https://shop.example", site)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o644))
	run("npm", "install", "--offline", "--no-audit", "--no-fund", "./"+inManual("npm install dist/(\\S+tgz)"))
	run("python3", "-m", "pip", "install", "--quiet", "--no-index", "--target", "installed", inManual("pip install dist/(\\S+whl)"))
	require.FileExists(t, filepath.Join(dir, "installed/swarmtab/py.typed"))
	require.FileExists(t, filepath.Join(dir, "node_modules/swarmtab/arguments.d.mts"))

	for _, rows := range []string{
		run("node", "--input-type=module", "--eval", inManual("(?s)```js\n(.*?)```")),
		run("python3", "-c", inManual("(?s)```python\n(.*?)```")),
	} {
		require.Equal(t, shop.Products(), strings.Count(rows, "price"), rows)
		require.Contains(t, rows, shop.Product(shop.Products()-1).Title)
	}
	requireNoAgents(t, server)
}
