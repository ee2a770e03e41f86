package surface

import (
	"strings"

	"github.com/tidwall/gjson"
)

func (v *visit) keptPages() {
	finish := func(started gjson.Result) string {
		v.agent.Wait(started.Get("job").Str)
		return started.Get("job").Str
	}
	v.price.Store(10)
	job := finish(v.agent.Site("batch", args{"urls": []string{v.site + "/offer"}, "schema": productSchema}).Data("@this"))
	finish(v.action("site reextract", args{"job": job, "format": "text"}))
	monitor := v.action("site monitor job", args{"job": job, "every": 3600}).Get("monitor").Str
	v.price.Store(12)
	refreshed := finish(v.action("site refresh", args{"job": job, "only_changes": true}))
	v.action("site status refresh", args{"job": refreshed, "offset": 0})
	v.action("site check", args{"monitor": monitor, "wait": 50})
	v.agent.Site("cancel", args{"monitor": monitor})

	v.owner("GET /owner/jobs/:job/download?format=warc", "/owner/jobs/"+job+"/download?format=warc", nil)
	v.owner("GET /owner/archive", "", nil)
	v.owner("DELETE /owner/archive/:id", "/owner/archive/"+job, nil)
	v.owner("DELETE /owner/archive", "", nil)
}

func (v *visit) keptPageCommands() {
	home := v.server.Home
	home.MustRun("batch", v.site+"/offer", "--space", "kept")
	job := gjson.Get(home.MustRun("jobs", "--json", "--space", "kept"), "job").Str
	monitor := strings.TrimSpace(home.MustRun("monitor", "--job", job, "--every", "3600"))
	v.price.Add(1)
	v.command("reextract", job)
	v.command("refresh", job)
	v.command("check", monitor)
	v.command("monitors", monitor)
	v.command("monitors --json")
	v.command("archive --json")
}
