package surface

import (
	"fmt"
	"path/filepath"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// lampPage has the same price for every lamp, which is a reason to warn, and a second one as an alternative.
func (v *visit) lampPage(path string) string {
	page := fmt.Sprintf("<!doctype html><h1>Lamp %s</h1>", filepath.Base(path))
	if !v.redesigned.Load() {
		page += "<dl><dt>Price<dd>$10</dl><p>Price: $12"
	}
	return page
}

func (v *visit) reviews() {
	home, lamps := v.server.Home, []string{v.site + "/lamps/1", v.site + "/lamps/2", v.site + "/lamps/3"}
	job := v.agent.Site("batch", args{"urls": lamps, "schema": productSchema, "min_confidence": 0.01, "site_evidence": true}).Data("job").Str
	v.agent.Wait(job)
	require.NotEmpty(v.t, v.action("site status warnings", args{"job": job}).Get("warnings").Array())
	v.agent.Wait(v.agent.Site("reextract", args{"job": job, "examples": v.action("site review", args{"job": job}).Get("check").Value()}).Data("job").Str)
	v.owner("GET /owner/jobs/:job/review", "/owner/jobs/"+job+"/review", nil)
	v.consoleJobs(job)
	monitor := v.agent.Site("monitor", args{"job": job, "every": 3600}).Data("monitor").Str

	home.MustRun(append([]string{"batch", "--space", "reviewed", "--schema", v.schemaFile()}, lamps...)...)
	saved := gjson.Get(home.MustRun("jobs", "--json", "--space", "reviewed"), "job").Str
	v.command("review --json", saved)
	v.command("review -o -", saved)
	v.command("rows", saved)
	home.MustRun("export", saved, "-o", filepath.Join(v.t.TempDir(), "lamps.xlsx"))

	v.redesigned.Store(true)
	require.NotEmpty(v.t, v.action("site check redesign", args{"monitor": monitor, "wait": 50}).Get("changes.0.note").Str)
	v.agent.Site("cancel", args{"monitor": monitor})
}
